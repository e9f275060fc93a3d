package ui

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/pager"
	"ralph/ui/transcript"
)

type pane int

const (
	planPane pane = iota
	timelinePane
	mainPane
	panes
)

// cockpit is the scene that supervises a run.
type cockpit struct {
	*stage
	exit
	ctx   context.Context
	run   Run
	setup View
	keys  keyTable[*cockpit]

	state    event.State
	changed  bool          // since what follows from the state was last worked out
	running  []*event.Task // in the plan's order
	timeline []int         // the checkpoints that are listed, newest first
	notices  []notice
	stopping bool

	selection
	focus                      pane
	planWindow, timelineWindow window
	zoomed                     bool

	logs           map[string]*transcript.Log // of the run, the running tasks and the selected one
	reading, older bool                       // a transcript is being read from disk; one is wanted
	diff           document[event.Scope]
	progress       document[struct{}]
	card           *pager.Pager // the Task or the Checks tab
	cardOf         cardKey

	dialog   dialog
	putAside map[int]bool // questions that were answered, or left for later
	search   *field       // while a search is typed
	query    string       // of the last search in the plan
	refusal  string       // why the last key did nothing
}

func newCockpit(ctx context.Context, s *stage, run Run, v View) *cockpit {
	c := &cockpit{
		stage: s, exit: newExit(), ctx: ctx, run: run, setup: v, keys: runKeys(),
		state: v.State.Clone(), focus: mainPane, selection: selection{following: true},
		logs: map[string]*transcript.Log{}, putAside: map[int]bool{},
	}
	c.setup.State = event.State{}
	c.diff.reset(s.t, event.Scope{})
	c.progress.reset(s.t, struct{}{})
	c.log("")
	c.derive()
	c.follow()
	if v.Timeline {
		c.focusOn(timelinePane)
	}
	return c
}

// take folds in the run's next events.
func (c *cockpit) take(events []event.Event) {
	for _, e := range events {
		c.log(e.Task).Add(e)
		c.react(e)
		c.state.Apply(e)
		c.changed = c.changed || e.ChangesState()
	}
}

// react does what an event asks of the screen, beyond its place in the state and in a transcript.
func (c *cockpit) react(e event.Event) {
	switch b := e.Body.(type) {
	case event.Notice:
		// A task's own notice is in its transcript, but that may be out of sight.
		if e.Task == "" || b.Warning && (e.Task != c.task || c.tab != outputTab) {
			c.notice(b, e.Task)
		}
	case event.ToolFinished:
		c.diff.stale = c.diff.stale || c.diff.key == event.Scope{Task: e.Task}
	case event.Checkpointed:
		c.diff.stale, c.progress.stale = c.diff.stale || c.diff.key.Checkpoint == 0, true
	case event.RolledBack:
		c.diff.stale, c.progress.stale, c.checkpoint = true, true, 0
	case event.TaskEnded:
		c.diff.stale, c.progress.stale = c.diff.stale || c.diff.key.Task == e.Task, true
	case event.TaskStarted:
		c.ageNotices()
	case event.CheckStarted:
		if e.Task == "" && c.following && c.tab == outputTab && c.state.Count(event.Running) == 0 {
			c.task = ""
		}
	case event.PhaseChanged:
		if b.Phase == event.PhaseApproval {
			c.alert = "A task waits for your approval"
		}
	case event.Held:
		if c.state.Hold == nil {
			c.alert = "The run is paused and waits for you"
		}
	case event.Asked:
		delete(c.putAside, b.Question.ID)
		c.alert = "Ralph has a question for you"
	case event.RunEnded:
		if c.progress.stale = true; !c.stopping && b.Exit != event.ExitInterrupted {
			c.alert = "The run has ended: " + c.tally()
		}
	}
}

// derive works out, once for a batch of events, what every frame needs.
func (c *cockpit) derive() {
	c.changed, c.cardOf.fresh, c.running, c.timeline = false, false, c.running[:0], c.timeline[:0]
	for i := range c.state.Tasks {
		if t := &c.state.Tasks[i]; t.Status == event.Running {
			c.running = append(c.running, t)
		}
	}
	for n := len(c.state.Checkpoints); n > 0; n-- {
		if !c.state.Checkpoint(n).Folded || n == c.state.Current {
			c.timeline = append(c.timeline, n)
		}
	}
	if c.state.Task(c.task) == nil {
		c.task = ""
	}
}

func (c *cockpit) settle() tea.Cmd {
	if c.changed {
		c.derive()
	}
	c.scripted = c.scripted || c.state.Run.Scripted
	c.follow()
	c.raiseQuestion()
	for id := range c.logs {
		if t := c.state.Task(id); id != "" && id != c.task && (t == nil || t.Status != event.Running) {
			delete(c.logs, id)
		}
	}
	return tea.Batch(c.fetchDiff(), c.fetchProgress(), c.fetchTranscript(), c.fetchPreview())
}

func (c *cockpit) press(k tea.KeyMsg) (cmd tea.Cmd) {
	_, asked := c.dialog.(*question)
	switch c.refusal = ""; {
	case k.Type == tea.KeyCtrlC:
		c.dialog, c.search = nil, nil
		c.quit()
	case c.search != nil:
		c.typeSearch(k)
	case c.dialog == nil, asked && k.String() == "q" && c.dialog.(*question).field == nil:
		cmd, c.refusal = c.keys.press(c, k.String())
	case c.dialog.press(k):
		c.dialog = nil
	}
	return cmd
}

func (c *cockpit) pulse() time.Duration {
	if c.state.Working() || c.state.Wait != nil || slices.ContainsFunc(c.state.Questions, hasDeadline) {
		return time.Second
	}
	return 0
}

func (c *cockpit) title() string {
	_, word, _ := c.standing()
	return fmt.Sprintf("ralph · %s · %s", c.tally(), word)
}

// tally is how far the plan has come.
func (c *cockpit) tally() string {
	return fmt.Sprintf("%d/%d done", c.state.Count(event.Done), len(c.state.Tasks))
}
