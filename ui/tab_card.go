package ui

import (
	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// cardTab is the Checks tab and the Task tab. Both are built from the run's state, and
// built again only when what they show has changed.
type cardTab struct {
	theme     *look.Theme
	pager     *pager.Pager
	builtFrom cardSource
	summary   *pager.Block // of a review; it is kept, so that it stays open when the card is built again
}

// cardSource is all that a card's content depends on.
type cardSource struct {
	task                    string
	tab                     tabID
	runVersion, diffVersion int
	// rejected tells one review of a task from the next, which is read from its top.
	rejected int
}

// pagerFor takes the diff that goes under the card if that is a review.
func (c *cardTab) pagerFor(run *runState, sel selection, diff *diffTab) *pager.Pager {
	source := cardSource{task: sel.task, tab: sel.tab, runVersion: run.version, diffVersion: diff.document.version}
	if task := run.Task(sel.task); task != nil {
		source.rejected = task.Rejected
	}
	if source == c.builtFrom {
		return c.pager
	}
	// The same card keeps its scroll position when its content changes.
	if source.task != c.builtFrom.task || source.tab != c.builtFrom.tab || source.rejected != c.builtFrom.rejected {
		c.pager = pager.New(c.theme, false)
	}
	c.builtFrom = source

	switch task := run.Task(sel.task); {
	case sel.tab == tabChecks:
		c.pager.Set(checksCard(c.theme, run, task))
	case task == nil:
		c.pager.Set(runCard(c.theme, run))
	case run.underReview(task):
		if c.summary == nil || c.summary.Text != task.Summary {
			c.summary = foldedSummary(c.theme, task.Summary, run.key("open"))
		}
		c.pager.Set(reviewCard(c.theme, run, task, c.summary, diff))
	default:
		c.pager.Set(taskCard(c.theme, run, task))
	}
	return c.pager
}

// checksCard is each check's latest result, with the output of a failure. The task may be nil.
func checksCard(theme *look.Theme, run *runState, task *event.Task) []*pager.Block {
	p := &page{theme: theme}
	if task != nil {
		p.heading("Task " + taskName(task))
		p.checksWithOutput(task.Checks)
	}
	p.heading("On the branch")
	p.checksWithOutput(run.Checks)
	if len(p.blocks) == 0 {
		return messageBlocks(theme.Dim, "No check has run yet.")
	}
	return p.blocks
}
