package transcript

import (
	"fmt"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
)

func iterationTitle(n int) string { return fmt.Sprintf("Iteration %d", n) }

// speaks marks where the reviewer or the planner takes over from the agent, and hands back.
func (l *Log) speaks(role event.Role) {
	if l.role != "" && role != "" && role != l.role {
		l.heading(map[event.Role]string{event.Executor: "Agent", event.Reviewer: "Reviewer", event.Planner: "Planner"}[role], "")
	}
	l.role = role
}

func (l *Log) heading(title, note string) {
	t := l.theme
	l.append(&pager.Block{Text: title, Gap: true, Draw: func(width int) []string {
		return []string{t.Rule(look.Join(" ", t.Title.On(title), t.Dim.On(note)), width)}
	}})
}

// remark adds what Ralph, the guard, the reviewer or the user said.
func (l *Log) remark(body event.Body) {
	t := l.theme
	switch b := body.(type) {
	case event.Notice:
		if b.Warning {
			l.say(t.Warn, "!", t.Warn, b.Text)
		} else {
			l.say(t.Info, "•", t.Dim, b.Text)
		}
	case event.Claimed:
		l.say(t.Accent, "◆", "", look.Join(": ", "Claims done", b.Summary))
	case event.Found:
		l.say(t.Warn, "!", t.Warn, fmt.Sprintf("Guard, %s: %s", b.Kind, b.Text))
	case event.Reviewed:
		l.verdict(b.Verdict)
	case event.Noted:
		l.say(t.Info, "❯", t.Info, "Your note: "+b.Note)
	case event.IterationEnded:
		l.say(t.Warn, "↻", "", b.Outcome)
	case event.TaskSplit:
		text := "Split into " + look.Plural(len(b.Steps), "step")
		for i, step := range b.Steps {
			text += fmt.Sprintf("\n%d. %s", i+1, step.Title)
		}
		l.say(t.Accent, "◆", "", text)
	case event.TaskEnded:
		mark, ink := t.Status(b.Status)
		text := "Task " + string(b.Status)
		if b.Unverified {
			text, ink = text+", unverified", t.Warn
		}
		l.say(ink, mark, ink, look.Join(": ", text, b.Reason))
	case event.Checkpointed:
		name := "Checkpoint "
		if b.Checkpoint.Kind == event.AtTask {
			name = "Commit "
		}
		l.say(t.Dim, "●", t.Dim, name+b.Checkpoint.Short())
	case event.RolledBack:
		l.say(t.Warn, "↶", t.Warn, map[bool]string{false: "Rolled back", true: "Rollback undone"}[b.Undo])
	case event.Asked:
		l.say(t.Warn, "?", "", look.Join("\n", b.Question.Title, b.Question.Detail))
	case event.Answered:
		if b.Unattended {
			l.say(t.Warn, "❯", t.Warn, "Nobody answered, so: "+b.Answer)
		} else {
			l.say(t.Info, "❯", t.Info, "Your answer: "+b.Answer)
		}
	case event.Waiting:
		l.say(t.Warn, "!", t.Warn, b.Reason)
	case event.Published:
		l.say(t.Info, "↑", t.Info, b.PullRequest)
	}
}

func (l *Log) say(markInk look.Ink, mark string, ink look.Ink, text string) {
	if text != "" {
		l.append(&pager.Block{Text: text, Gap: !l.inRemarks, Draw: func(width int) []string {
			return look.Hang(markInk.On(mark)+" ", ink, text, width)
		}})
		l.inRemarks = true
	}
}

func (l *Log) verdict(v event.Verdict) {
	t := l.theme
	if v.Pass {
		l.say(t.Good, "✓", "", look.Join(": ", "Review passed", v.Notes))
	} else {
		l.say(t.Bad, "✗", "", look.Join(": ", "Review failed", v.Notes))
	}
	for _, j := range v.Criteria {
		l.append(&pager.Block{Text: j.Criterion + "\n" + j.Evidence, Draw: func(width int) []string { return t.Judgement(j, width) }})
	}
}
