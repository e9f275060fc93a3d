package transcript

import (
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// remark is a line on what Ralph, the guard, the reviewer or the user said. One without text is not shown.
type remark struct {
	mark string // painted
	ink  look.Ink
	text string
}

// inked is a remark whose mark and text have one colour.
func inked(ink look.Ink, mark, text string) remark {
	return remark{mark: ink.On(mark), ink: ink, text: text}
}

func (l *Log) addRemark(r remark) {
	if r.text == "" {
		return
	}
	draw := func(width int) []string { return look.Hang(r.mark+" ", r.ink, r.text, width) }
	l.addBlock(remarkBlock, &pager.Block{Text: r.text, Gap: l.lastKind != remarkBlock, Draw: draw})
}

// addClaim renders the summary as Markdown, which is what a model writes.
func (l *Log) addClaim(summary string) {
	theme := l.theme
	// A summary of several lines may start with a heading or a list, which needs a line of its own.
	separator := ": "
	if strings.Contains(summary, "\n") {
		separator = ":\n\n"
	}
	text := look.Join(separator, "Claims done", summary)
	draw := func(width int) []string {
		lines := look.Indent("  ", theme.Markdown(text, max(width-2, 2)))
		lines[0] = theme.Accent.On("◆") + lines[0][1:]
		return lines
	}
	l.addBlock(remarkBlock, &pager.Block{Text: text, Gap: l.lastKind != remarkBlock, Draw: draw})
}

func (l *Log) addVerdict(verdict event.Verdict) {
	theme := l.theme
	if verdict.Pass {
		l.addRemark(remark{mark: theme.Good.On("✓"), text: look.Join(": ", "Review passed", verdict.Notes)})
	} else {
		l.addRemark(remark{mark: theme.Bad.On("✗"), text: look.Join(": ", "Review failed", verdict.Notes)})
	}
	for _, judgement := range verdict.Criteria {
		draw := func(width int) []string { return theme.Judgement(judgement, width) }
		l.addBlock(otherBlock, &pager.Block{Text: judgement.Criterion + "\n" + judgement.Evidence, Draw: draw})
	}
}

// remarkOn has no text for an event that means nothing to a reader.
func remarkOn(theme *look.Theme, body event.Body) remark {
	switch body := body.(type) {
	case event.Notice:
		if body.Warning {
			return inked(theme.Warn, "!", body.Text)
		}
		return remark{mark: theme.Info.On("•"), ink: theme.Dim, text: body.Text}
	case event.Noted, event.Amended, event.DeletionsAllowed:
		return remarkOnUser(theme, body)
	case event.TaskReopened:
		if body.Retry.ByUser {
			return inked(theme.Info, "↻", "Task retried "+phrase.Retry(body.Retry))
		}
		return inked(theme.Info, "↻", "Task reopened")
	case event.BudgetRaised:
		return inked(theme.Info, "+", budgetText(body.Limit))
	case event.IterationEnded:
		return remark{mark: theme.Warn.On("↻"), text: body.Outcome}
	case event.TaskSplit:
		return remark{mark: theme.Accent.On("◆"), text: splitText(body)}
	case event.TaskStarted:
		if body.After != "" {
			return inked(theme.Dim, "»", "Starts ahead, on work that is still being verified")
		}
	case event.TaskEnded:
		return remarkOnEnding(theme, body)
	case event.Checkpointed:
		return inked(theme.Dim, "●", checkpointText(body.Checkpoint))
	case event.RolledBack:
		if body.Undo {
			return inked(theme.Warn, "↶", "Rollback undone")
		}
		return inked(theme.Warn, "↶", "Rolled back")
	case event.Asked:
		return remark{mark: theme.Warn.On("?"), text: look.Join("\n", body.Question.Title, body.Question.Detail)}
	case event.Answered:
		if body.Unattended {
			return inked(theme.Warn, "❯", "Nobody answered, so: "+body.Answer)
		}
		return inked(theme.Info, "❯", "Your answer: "+body.Answer)
	case event.Waiting:
		return inked(theme.Warn, "!", body.Reason)
	case event.Published:
		return inked(theme.Info, "↑", body.PullRequest)
	}
	return remarkOnClaim(theme, body)
}

// remarkOnUser is remarkOn for what the user has said about a task, or done to it.
func remarkOnUser(theme *look.Theme, body event.Body) remark {
	switch body := body.(type) {
	case event.Noted:
		return inked(theme.Info, "❯", notedText(body))
	case event.Amended:
		return inked(theme.Info, "✎", "Your change: "+strings.TrimPrefix(body.Amendment.Deed(), "you "))
	case event.DeletionsAllowed:
		return inked(theme.Info, "❯", "You let it delete "+event.Printable(phrase.List(body.Paths)))
	}
	return remark{}
}

// remarkOnClaim is remarkOn for what Ralph finds out about a claim.
func remarkOnClaim(theme *look.Theme, body event.Body) remark {
	switch body := body.(type) {
	case event.Found:
		return inked(theme.Warn, "!", fmt.Sprintf("Guard, %s: %s", body.Kind, body.Text))
	case event.Proved:
		if body.WasTried() {
			return remark{mark: theme.Proof(body.Proof), text: "The change is " + phrase.Proof(body.Proof)}
		}
	case event.BranchReviewed:
		return remark{mark: theme.Accent.On("◆"), text: look.Join("\n", "The whole branch is reviewed", phrase.BranchReview(body))}
	}
	return remark{}
}

func remarkOnEnding(theme *look.Theme, ended event.TaskEnded) remark {
	mark, ink := theme.Status(ended.Status)
	text := "Task " + string(ended.Status)
	if ended.Unverified {
		text += ", unverified"
		ink = theme.Warn
	}
	return inked(ink, mark, look.Join(": ", text, ended.Reason))
}

func notedText(noted event.Noted) string {
	var lines []string
	if noted.Note != "" {
		lines = append(lines, "Your note: "+noted.Note)
	}
	for _, comment := range noted.Comments {
		lines = append(lines, fmt.Sprintf("Your comment %d, on %s: %s", comment.ID, comment.Place(), comment.Text))
	}
	return strings.Join(lines, "\n")
}

func budgetText(limit event.Budget) string {
	var raised []string
	if limit.Iterations > 0 {
		raised = append(raised, phrase.Count(limit.Iterations, "iteration"))
	}
	if limit.Tokens > 0 {
		raised = append(raised, look.Count(limit.Tokens)+" tokens")
	}
	if raised == nil {
		return ""
	}
	return "This task may now use " + look.Join(" and ", raised...)
}

func splitText(split event.TaskSplit) string {
	lines := []string{"Split into " + phrase.Count(len(split.Steps), "step")}
	for i, step := range split.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, step.Title))
	}
	return look.Join("\n", lines...)
}

func checkpointText(checkpoint event.Checkpoint) string {
	if checkpoint.Kind == event.AtTask {
		return "Commit " + checkpoint.Short()
	}
	return "Checkpoint " + checkpoint.Short()
}
