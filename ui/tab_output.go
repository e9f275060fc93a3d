package ui

import (
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/transcript"
)

// minLaneHeight is the least that a running task needs: its name, its gauges and some output.
const minLaneHeight = 4

// outputTab shows a task's transcript, or a lane for each running task.
type outputTab struct {
	theme      *look.Theme
	readEvents func(task string) ([]event.Event, error)
	warn       func(text string)

	logs         map[string]*transcript.Log // of the run, the running tasks and the selected one
	zoomSwitched bool                       // between lanes and one task alone, the user wants what the run does not show by itself
	reading      bool
	olderWanted  bool
	seeking      int // the iteration that is yet to be scrolled to, or 0
}

func newOutputTab(theme *look.Theme, readEvents func(task string) ([]event.Event, error), warn func(text string)) *outputTab {
	return &outputTab{theme: theme, readEvents: readEvents, warn: warn, logs: map[string]*transcript.Log{}}
}

func (o *outputTab) toggleZoom() { o.zoomSwitched = !o.zoomSwitched }

// requestOlder has earlier output read from disk although the user has not scrolled to it.
func (o *outputTab) requestOlder() { o.olderWanted = true }

// seekIteration scrolls to an iteration as soon as that is in memory. Zero gives up on one.
func (o *outputTab) seekIteration(n int) { o.seeking = n }

// log is a task's transcript, or for "" the run's own, as far as it is in memory.
func (o *outputTab) log(run *runState, task string) *transcript.Log {
	log := o.logs[task]
	if log == nil {
		log = transcript.New(o.theme)
		log.Partial = hasOutputOnDisk(run, task)
		o.logs[task] = log
	}
	return log
}

func hasOutputOnDisk(run *runState, id string) bool {
	if id == "" {
		return run.Run.Run != ""
	}
	task := run.Task(id)
	return task != nil && (task.Iteration > 0 || task.Ending.Status != "")
}

// dropIdleLogs frees the transcripts that neither grow nor are shown. They can be read from disk again.
func (o *outputTab) dropIdleLogs(run *runState, selected string) {
	for id := range o.logs {
		task := run.Task(id)
		running := task != nil && task.Status == event.Running
		if id != "" && id != selected && !running {
			delete(o.logs, id)
		}
	}
}

// fetch reads earlier output from disk once the user reaches the start of what is in memory.
func (o *outputTab) fetch(run *runState, task string) tea.Cmd {
	if o.reading {
		return nil
	}
	log := o.log(run, task)
	found := log.ShowIteration(o.seeking)
	if found || !log.Partial {
		o.seeking = 0
	}
	wanted := log.Partial && (o.olderWanted || o.seeking > 0 || log.AtStart())
	o.olderWanted = false
	if !wanted {
		return nil
	}

	o.reading = true
	before := log.Since()
	read := func() (*transcript.Log, error) {
		events, err := o.readEvents(task)
		return transcript.Read(o.theme, events, before), err
	}
	return inBackground(read, func(older *transcript.Log, err error) {
		o.reading = false
		log.Prepend(older)
		if err != nil {
			log.Partial = false // Otherwise the read would be tried again at once, for ever.
			o.warn(aboutTask(run, task, "Cannot read the earlier output: "+event.Printable(err.Error())))
		}
	})
}

func (o *outputTab) emptyText(run *runState, task string) string {
	if o.log(run, task).Partial {
		return "Reading…"
	}
	return "No output yet."
}

// showsLanes reports whether the running tasks share the area.
func (o *outputTab) showsLanes(area image.Rectangle, run *runState, selected string) bool {
	severalFit := len(run.running) > 1 && area.Dy() >= 2*minLaneHeight
	// With one worker a second task runs only while a claim is verified. Lanes would split and join the pane at every task.
	wantsLanes := (run.Run.Parallel > 1) != o.zoomSwitched
	return severalFit && wantsLanes && slices.Contains(run.running, run.Task(selected))
}

// drawLanes gives each running task a part of the area, or as many as fit around the selected one.
func (o *outputTab) drawLanes(cv *canvas, area image.Rectangle, run *runState, selected string, onClick func(task string)) []string {
	selectedLane := slices.Index(run.running, run.Task(selected))
	from, to := rangeAround(selectedLane, len(run.running), area.Dy()/minLaneHeight)
	var lines []string
	for lane := from; lane < to; lane++ {
		task := run.running[lane]
		id := task.ID
		height := (area.Dy() - len(lines)) / (to - lane)
		heading := drawLaneHeading(cv, run, task, lane == selectedLane, area.Dx()-2)
		lines = append(lines, heading...)

		outputArea := rect(area.Min.X, area.Min.Y+len(lines), area.Dx(), height-len(heading))
		output := cv.pagerLines(o.log(run, id).Pager, outputArea, func() { onClick(id) })
		padding := make([]string, outputArea.Dy()-len(output))
		lines = slices.Concat(lines, output, padding)
	}
	return lines
}

func drawLaneHeading(cv *canvas, run *runState, task *event.Task, selected bool, width int) []string {
	theme := cv.theme
	name := theme.Bold.On("▷ " + taskName(task))
	if selected {
		name = theme.Title.On("▶ " + taskName(task))
	}
	phase := theme.Dim.On(look.Join(" · ", run.aheadOf(task), string(task.Phase), roughSpan(cv.now.Sub(task.Since))))
	rule := theme.Rule(name, width-look.Width(phase)-1)
	return []string{
		" " + look.Spread(rule, phase, width),
		"   " + taskGauges(theme, task, run.Run.Limits, width-2),
	}
}
