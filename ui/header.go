package ui

import (
	"cmp"
	"fmt"
	"time"

	"ralph/loop/event"
	"ralph/ui/look"
)

// standing is the run's state in a mark and a word.
type standing struct {
	mark, word string
	ink        look.Ink
}

func standingOf(theme *look.Theme, run *runState) standing {
	needsUser := standing{"?", "needs you", theme.Warn}
	switch {
	case run.stopping:
		return standing{"■", "stopping", theme.Warn}
	case run.endedForYes():
		return needsUser
	case run.End != nil:
		return standingAtEnd(theme, run.End.Exit)
	case len(run.Questions) > 0 || run.awaitingApproval("") != nil:
		return needsUser
	case run.Hold != nil:
		return standing{"‖", "paused", theme.Warn}
	case run.Wait != nil:
		return standing{"◌", "waiting", theme.Warn}
	case run.Pausing:
		return standing{"●", "pausing", theme.Warn}
	case run.Run.Run == "":
		return standing{"◌", "starting", theme.Dim}
	}
	return standing{"●", "running", theme.Good}
}

func standingAtEnd(theme *look.Theme, exit event.Exit) standing {
	switch exit {
	case event.ExitDone:
		return standing{"✓", "finished", theme.Good}
	case event.ExitLimit:
		return standing{"■", "at a limit", theme.Warn}
	case event.ExitInterrupted:
		return standing{"■", "stopped", theme.Warn}
	default:
		return standing{"✗", "unfinished", theme.Bad}
	}
}

// drawRunHeader is the cockpit's first line: which run this is at the left, and how it stands at the right.
func drawRunHeader(cv *canvas, run *runState, selectedTask string) string {
	theme := cv.theme
	room := cv.size.width - 4 - look.Width(cv.badge())

	rightRoom := max(room*3/5, min(room, 24))
	right := look.Within(rightRoom, separator(theme), progressFacts(theme, run, cv.now)...)
	room -= look.Width(right) + 1

	model := run.Run.Model
	if task := run.atWork(selectedTask); task != nil {
		model = cmp.Or(task.OwnModel, model, task.Model)
	}
	left := look.Within(room, separator(theme),
		theme.Bold.On(run.Run.Plan),
		theme.Dim.On(run.Run.Branch),
		textIf(!cv.scripted, theme.Dim.On(model)),
	)
	return cv.header(textIf(room >= 6, left), right)
}

// lookAheadFact names the first task that has started ahead of another, or is "".
func lookAheadFact(run *runState) string {
	for _, task := range run.running {
		if ahead := run.aheadOf(task); ahead != "" {
			return fmt.Sprintf("%d %s", task.Number, ahead)
		}
	}
	return ""
}

// progressFacts are in the order in which a narrow window keeps them.
func progressFacts(theme *look.Theme, run *runState, now time.Time) []string {
	unverified := 0
	for i := range run.Tasks {
		if isUnverified(&run.Tasks[i]) {
			unverified++
		}
	}
	s := standingOf(theme, run)
	waiting := run.Count(event.WaitsForYes)
	left, _, forecast := run.Forecast()
	return []string{
		s.ink.On(s.mark + " " + s.word),
		run.tally(),
		theme.Info.On(lookAheadFact(run)),
		textIf(waiting > 0, theme.Warn.On(fmt.Sprintf("%d waiting", waiting))),
		textIf(run.Checkout.Obstacle != "", theme.Warn.On("branch behind")),
		textIf(unverified > 0, theme.Warn.On(fmt.Sprintf("%d unverified", unverified))),
		theme.Dim.On(roughSpan(run.Elapsed(now))),
		textIf(forecast && run.End == nil, theme.Dim.On("~"+roughSpan(left)+" left")),
	}
}
