package look

import (
	"time"

	"ralph/loop/event"
)

// Spinner is the spinner's frame at a moment.
func (t *Theme) Spinner(now time.Time) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return t.Accent.On(string(frames[now.Nanosecond()/1e8]))
}

// Outcome is the mark of a check's outcome.
func (t *Theme) Outcome(o event.Outcome) string {
	switch o {
	case event.CheckPassed:
		return t.Good.On("✓")
	case event.CheckFailed:
		return t.Bad.On("✗")
	case event.CheckFlaky:
		return t.Warn.On("~")
	case event.CheckRedBefore:
		return t.Warn.On("!")
	}
	return " "
}

// Proof is the mark of a proof's result.
func (t *Theme) Proof(p event.Proof) string {
	switch {
	case p.Result == event.Proven && !p.DoesNotCompile:
		return t.Good.On("✓")
	case p.WasTried():
		return t.Warn.On("~")
	}
	return t.Dim.On("·")
}

// CheckNote is what is worth saying beside a check's mark.
func (t *Theme) CheckNote(c event.CheckFinished) string {
	switch {
	case c.Outcome == event.CheckFlaky:
		return t.Warn.On("flaky ") + t.Dim.On(Span(c.Took))
	case c.CutShort:
		return t.Warn.On("cut short after " + Span(c.Took))
	case c.Shown() == event.CheckRedBefore:
		return t.Warn.On(string(event.CheckRedBefore))
	case c.Reused:
		return t.Dim.On("unchanged")
	}
	return t.Dim.On(Span(c.Took))
}

// Status is the mark and the ink of a task's status.
func (t *Theme) Status(s event.Status) (string, Ink) {
	switch s {
	case event.Done:
		return "✓", t.Good
	case event.Running:
		return "▶", t.Accent
	case event.Failed:
		return "✗", t.Bad
	case event.Blocked:
		return "⊘", t.Warn
	case event.WaitsForYes:
		return "?", t.Warn
	case event.Skipped:
		return "»", t.Dim
	default:
		return "·", t.Dim
	}
}

// Judgement shows the reviewer's answer on a criterion, with its evidence.
func (t *Theme) Judgement(j event.Judgement, width int) []string {
	text := j.Criterion
	switch j.Result {
	case event.NeedsPerson:
		text = "For you to judge: " + text
	case event.NotJudged:
		text = "Not judged: " + text
	default:
	}
	lines := Hang("  "+t.Result(j.Result)+" ", "", text, width)
	if j.Evidence != "" {
		lines = append(lines, Hang("    ", t.Dim, j.Evidence, width)...)
	}
	return lines
}

// Result is the mark of the reviewer's answer on a criterion.
func (t *Theme) Result(result event.Result) string {
	switch result {
	case event.Met:
		return t.Good.On("✓")
	case event.Unmet:
		return t.Bad.On("✗")
	case event.NeedsPerson:
		return t.Warn.On("?")
	default:
		return t.Dim.On("·")
	}
}
