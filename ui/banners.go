package ui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"ralph/loop/event"
	"ralph/ui/look"
)

const (
	maxNotices = 20
	// noticeLifetime is how long a notice is shown before the start of another task may clear it.
	noticeLifetime = 30 * time.Second
)

// banners are the lines under the panes, which stay whatever is selected: why a key did
// nothing, what the run waits for, and its latest notices.
type banners struct {
	refusal string
	// deed confirms what the user has changed by hand, until the next key.
	deed    string
	notices []datedNotice // oldest first
}

type datedNotice struct {
	notice event.Notice
	at     time.Time
}

// bannerOmissions says what is on the screen elsewhere, and so needs no banner.
type bannerOmissions struct{ question, notices bool }

// refuse says why a key did nothing, until the next key.
func (b *banners) refuse(reason string) { b.refusal = reason }

// clearForKey takes away what was said of the key before.
func (b *banners) clearForKey() {
	b.refusal = ""
	b.deed = ""
}

func (b *banners) clearNotices() { b.notices = nil }

func (b *banners) warn(text string) { b.add(event.Notice{Warning: true, Text: text}, time.Time{}) }

func (b *banners) add(notice event.Notice, at time.Time) {
	// A notice that only has newer figures, as of a copy's progress, takes the older one's place.
	b.notices = slices.DeleteFunc(b.notices, func(old datedNotice) bool {
		return old.notice == notice || !notice.Warning && withoutFigures(old.notice) == withoutFigures(notice)
	})
	b.notices = append(b.notices, datedNotice{notice: notice, at: at})
	if len(b.notices) > maxNotices {
		b.notices = b.notices[1:]
	}
}

var figures = regexp.MustCompile(`\d[\d,]*`)

func withoutFigures(notice event.Notice) event.Notice {
	notice.Text = figures.ReplaceAllString(notice.Text, "")
	return notice
}

func (b *banners) observe(e event.Event, run *runState, sel selection) {
	switch body := e.Body.(type) {
	case event.Notice:
		// A task's notice is in its transcript, so it needs a banner only as a warning that is out of sight.
		inSight := e.Task == sel.task && sel.tab == tabOutput
		if e.Task == "" || body.Warning && !inSight {
			body.Text = aboutTask(run, e.Task, body.Text)
			b.add(body, e.Time)
		}
	case event.Amended:
		b.deed = capitalize(body.Amendment.Deed()) + "." + textIf(!body.Amendment.Undoes, " "+run.key("undo")+" undoes that.")
	case event.Followed:
		// Once the branch has caught up, the warning that it stays behind is no longer true.
		if obstacle := run.Checkout.Obstacle; obstacle != "" && body.Checkout.Obstacle == "" {
			b.notices = slices.DeleteFunc(b.notices, func(old datedNotice) bool { return strings.Contains(old.notice.Text, obstacle) })
		}
	case event.TaskStarted:
		// A warning stays until the user clears it.
		b.notices = slices.DeleteFunc(b.notices, func(old datedNotice) bool {
			return !old.notice.Warning && e.Time.Sub(old.at) > noticeLifetime
		})
	}
}

// aboutTask puts a task's number before a text, if there is such a task.
func aboutTask(run *runState, id, text string) string {
	if task := run.Task(id); task != nil {
		return fmt.Sprintf("Task %d: %s", task.Number, text)
	}
	return text
}

func (b *banners) draw(cv *canvas, run *runState, omit bannerOmissions) []string {
	room := cv.size.maxBannerLines()
	lines := b.drawUrgent(cv, run, omit)
	if !omit.notices {
		for _, dated := range slices.Backward(b.notices) {
			if len(lines) > room {
				break
			}
			lines = append(lines, drawNotice(cv, dated.notice)...)
		}
	}
	if len(lines) <= room {
		return lines
	}
	lines = lines[:room]
	more := textIf(len(b.notices) > 0, cv.theme.Dim.On(run.key("runOutput")+" shows all"))
	lines[room-1] = look.Spread(lines[room-1], more, cv.size.width-1)
	return lines
}

// drawUrgent draws the banners that go before any notice.
func (b *banners) drawUrgent(cv *canvas, run *runState, omit bannerOmissions) []string {
	var lines []string
	add := func(mark, text string) {
		lines = append(lines, drawBanner(cv, mark, cv.theme.Warn, text)...)
	}
	if b.refusal != "" {
		add("!", b.refusal)
	}
	if b.deed != "" {
		lines = append(lines, drawBanner(cv, "✎", cv.theme.Info, b.deed)...)
	}
	if run.stopping {
		add("■", "Stopping: saving the work so far. "+run.key("quit")+" again stops at once.")
	}
	if wait := run.Wait; wait != nil {
		add("◌", look.Join(": ", "Going on in "+timeLeft(wait.Until, cv.now), wait.Reason))
	}
	if len(run.Questions) > 0 && !omit.question {
		question := run.Questions[0]
		add("?", look.Join(" · ", question.Title, countdown(question, cv.now)))
	}
	return lines
}

func drawNotice(cv *canvas, notice event.Notice) []string {
	if notice.Warning {
		return drawBanner(cv, "!", cv.theme.Warn, notice.Text)
	}
	return drawBanner(cv, "•", cv.theme.Info, notice.Text)
}

func drawBanner(cv *canvas, mark string, ink look.Ink, text string) []string {
	return look.Hang(" "+ink.On(mark)+" ", ink, text, cv.size.width-1)
}
