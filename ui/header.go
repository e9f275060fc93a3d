package ui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ralph/loop/event"
	"ralph/ui/look"
)

// standing is the run's state in a mark and a word.
func (c *cockpit) standing() (mark, word string, ink look.Ink) {
	s, t := &c.state, c.t
	switch {
	case c.stopping:
		return "■", "stopping", t.Warn
	case s.End != nil && s.End.Exit == event.ExitDone:
		return "✓", "finished", t.Good
	case s.End != nil && s.End.Exit == event.ExitLimit:
		return "■", "at a limit", t.Warn
	case s.End != nil && s.End.Exit == event.ExitInterrupted:
		return "■", "stopped", t.Warn
	case s.End != nil:
		return "✗", "unfinished", t.Bad
	case len(s.Questions) > 0 || c.awaiting() != nil:
		return "?", "needs you", t.Warn
	case s.Hold != nil:
		return "‖", "paused", t.Warn
	case s.Wait != nil:
		return "◌", "waiting", t.Warn
	case s.Pausing:
		return "●", "pausing", t.Warn
	case s.Run.Run == "":
		return "◌", "starting", t.Dim
	}
	return "●", "running", t.Good
}

func (c *cockpit) header() string {
	s, t := &c.state, c.t
	dot, forecast, unverified := t.Faint.On(" · "), "", 0
	if left, _, ok := s.Forecast(); ok && s.End == nil {
		forecast = "~" + rough(left) + " left"
	}
	for i := range s.Tasks {
		if isUnverified(&s.Tasks[i]) {
			unverified++
		}
	}
	labels := when(c.setup.ReadOnly, t.Alert.On(" watching "))
	room := c.width - 4 - look.Width(c.badge()+labels)
	mark, word, ink := c.standing()
	right := look.Within(max(room*3/5, min(room, 24)), dot, ink.On(mark+" "+word), c.tally(),
		when(unverified > 0, t.Warn.On(fmt.Sprintf("%d unverified", unverified))), t.Dim.On(rough(s.Elapsed(c.now))), t.Dim.On(forecast))

	model := s.Run.Model
	if task := c.atWork(); task != nil {
		model = cmp.Or(model, task.Model)
	}
	room -= look.Width(right) + 1
	about := look.Within(room, dot, t.Bold.On(s.Run.Plan), t.Dim.On(s.Run.Branch), t.Dim.On(when(!c.scripted, model)))
	return c.masthead(look.Join(" ", labels, when(room >= 6, about)), right)
}

// rough is a length of time to the minute, or below that to the second.
func rough(d time.Duration) string {
	if d >= time.Minute {
		return look.Span(d.Truncate(time.Minute))
	}
	return look.Span(d.Truncate(time.Second))
}

// notice is something that the run has told the user, which stays on the screen whatever is selected.
type notice struct {
	event.Notice
	at time.Time
}

const (
	noticesKept = 20
	// noticeRead is how long a notice is shown before the start of another task may clear it.
	noticeRead = 30 * time.Second
)

func (c *cockpit) notice(n event.Notice, task string) {
	if t := c.state.Task(task); t != nil {
		n.Text = fmt.Sprintf("Task %d: %s", t.Number, n.Text)
	}
	c.notices = slices.DeleteFunc(c.notices, func(old notice) bool { return old.Notice == n })
	c.notices = append(c.notices[max(len(c.notices)-noticesKept+1, 0):], notice{n, c.now})
}

// ageNotices clears what is no longer news. A warning stays until the user clears it.
func (c *cockpit) ageNotices() {
	c.notices = slices.DeleteFunc(c.notices, func(n notice) bool { return !n.Warning && c.now.Sub(n.at) > noticeRead })
}

// banners are the lines under the panes: why a key did nothing, what the run waits for, and the latest notices.
func (c *cockpit) banners() (lines []string) {
	s, t, room := &c.state, c.t, clamp(c.height/8, 2, 5)
	add := func(mark string, ink look.Ink, text string) {
		lines = append(lines, look.Hang(" "+ink.On(mark)+" ", ink, text, c.width-1)...)
	}
	if c.refusal != "" {
		add("!", t.Warn, c.refusal)
	}
	if c.stopping {
		add("■", t.Warn, "Stopping: saving the work so far. q again stops at once.")
	}
	if s.Wait != nil {
		add("◌", t.Warn, look.Join(": ", "Going on in "+c.until(s.Wait.Until), s.Wait.Reason))
	}
	if _, shown := c.dialog.(*question); len(s.Questions) > 0 && !shown {
		add("?", t.Warn, look.Join(" · ", s.Questions[0].Title, c.countdown(s.Questions[0])))
	}
	unseen := 0
	for i, n := range slices.Backward(c.notices) {
		switch {
		case c.task == "" && c.tab == outputTab && (c.focus == mainPane || !c.narrow()):
			// The main pane shows them all.
		case len(lines) >= room:
			unseen = max(unseen, i+1)
		case n.Warning:
			add("!", t.Warn, n.Text)
		default:
			add("•", t.Info, n.Text)
		}
	}
	if len(lines) > room || unseen > 0 {
		lines = lines[:room]
		lines[room-1] = look.Spread(lines[room-1], t.Dim.On(when(len(c.notices) > 0, "0 shows all")), c.width-1)
	}
	return lines
}
