package ui

import (
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/diff"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// taskCard is all that is known of a task.
func taskCard(theme *look.Theme, run *runState, task *event.Task) []*pager.Block {
	p := &page{theme: theme}
	addTaskTitle(p, task)
	addTaskStanding(p, run, task)
	p.add(func(width int) []string { return drawSummary(theme, task.Summary, width) })
	addFindings(p, task)
	addTaskEvidence(p, task, nil)
	addUsersWords(p, task, task.Comments)
	if task.Status == event.Running {
		p.heading("Workspace")
		p.line("  ", theme.Dim, task.Worktree)
	}
	p.heading("In the plan")
	p.markdown(task.Body)
	return p.blocks
}

// reviewCard is the card of a task for which the run waits for the user's word. It ends with the task's diff,
// except that after a rejection what has changed since comes before the evidence.
func reviewCard(theme *look.Theme, run *runState, task *event.Task, summary *pager.Block, tab *diffTab) []*pager.Block {
	p := &page{theme: theme}
	addTaskTitle(p, task)
	p.facts("", reviewAtAGlance(theme, task)...)
	addTaskStanding(p, run, task)
	p.blocks = append(p.blocks, summary)
	addNextTask(p, run)
	addDeletions(p, task)
	addFindings(p, task)
	changes := tab.document.pager.Blocks()
	if tab.subject.scope.SinceRejection {
		p.blocks = append(p.blocks, changes...)
		changes = nil
	}
	addTaskEvidence(p, task, tab.view)
	// All other comments are in the diff.
	addUsersWords(p, task, task.CommentsAt(event.Superseded))
	return append(p.blocks, changes...)
}

func addTaskTitle(p *page, task *event.Task) {
	mark, ink := p.theme.Status(task.Status)
	p.line(ink.On(mark)+" ", p.theme.Title, taskName(task))
}

func addTaskStanding(p *page, run *runState, task *event.Task) {
	theme := p.theme
	p.facts(theme.Dim, taskFacts(run, task)...)
	if isUnverified(task) {
		p.line(theme.Warn.On("! "), theme.Warn, "Unverified: no check ran, and no reviewer looked.")
	}
	if leader := run.Leader(task); leader != nil {
		const text = "It has started ahead, on the work of task %d, which is being verified. It goes on to its checks once that has landed."
		p.line(theme.Info.On("» "), theme.Dim, fmt.Sprintf(text, leader.Number))
	}
	if task.Status != event.Running && task.Status != event.Done {
		_, ink := theme.Status(task.Status)
		p.line("  ", ink, capitalize(task.Ending.Reason))
	}
}

// addNextTask names what a paused run would do on approval.
func addNextTask(p *page, run *runState) {
	if next := run.heldBefore(); next != nil {
		p.line(p.theme.Accent.On("→ "), p.theme.Accent, "Next: "+taskName(next))
	}
}

// addDeletions lists the files that a task needs the user's yes for.
func addDeletions(p *page, task *event.Task) {
	if !waitsForYes(task) {
		return
	}
	p.heading("Deletes, if you approve")
	for _, path := range task.Ending.Deletes {
		p.line(p.theme.Bad.On("  − "), "", event.Printable(path))
	}
}

// addFindings comes before all other evidence, so that a small window cannot hide them from someone about to approve.
func addFindings(p *page, task *event.Task) {
	p.heading("Guard")
	for _, finding := range task.Findings {
		p.line(p.theme.Warn.On("  ! "), "", capitalize(string(finding.Kind))+": "+finding.Text)
	}
}

// addTaskEvidence leads from each criterion to its evidence in a diff, which may be nil.
func addTaskEvidence(p *page, task *event.Task, view *diff.View) {
	theme := p.theme
	p.heading("Criteria")
	for _, judgement := range task.Judgements() {
		p.judgement(judgement, evidenceFor(judgement, view))
	}
	p.heading("Checks")
	p.checks(task.Checks)
	if task.Proof.WasTried() || task.Proof.ChangesCode {
		p.line("  "+theme.Proof(task.Proof)+" ", "", "Proof, "+phrase.Proof(task.Proof))
	}
	if verdict := task.Verdict; verdict != nil {
		mark := theme.Bad.On("✗")
		if verdict.Pass {
			mark = theme.Good.On("✓")
		}
		p.line("  "+mark+" ", "", look.Join(": ", "Review", verdict.Notes))
	}
}

func addUsersWords(p *page, task *event.Task, comments []event.Comment) {
	theme := p.theme
	p.heading("Your changes")
	for _, amendment := range task.Amendments {
		p.line(theme.Info.On("  ✎ "), "", capitalize(amendment.Deed()))
	}
	p.heading("Your notes")
	for _, note := range task.Notes {
		p.line(theme.Info.On("  ❯ "), "", note)
	}
	for _, comment := range comments {
		p.line(theme.Info.On("  ❯ "), "", commentHeading(comment)+": "+comment.Text)
		p.line(theme.Accent.On("    ◆ "), theme.Accent, answerTo(comment, task))
	}
	p.heading("Earlier tries")
	for _, try := range task.Tries {
		p.line(theme.Warn.On("  ↻ "), "", try)
	}
}

// reviewAtAGlance sums a review up, since a small window shows only the top of the card.
func reviewAtAGlance(theme *look.Theme, task *event.Task) []string {
	outcomes := map[event.Outcome]int{}
	for _, check := range task.Checks {
		outcomes[check.Shown()]++
	}
	green := outcomes[event.CheckPassed] + outcomes[event.CheckFlaky]
	red := outcomes[event.CheckFailed]
	redBefore := outcomes[event.CheckRedBefore]
	unjudged := len(task.Unjudged())
	findings := len(task.Findings)
	toJudge := len(task.ForPerson())
	return []string{
		textIf(green > 0, theme.Good.On("✓ "+phrase.Count(green, "check"))),
		textIf(red > 0, theme.Bad.On("✗ "+phrase.Count(red, "red check"))),
		textIf(redBefore > 0, theme.Warn.On(fmt.Sprintf("! %d %s", redBefore, event.CheckRedBefore))),
		textIf(task.Proof.WasTried(), theme.Proof(task.Proof)+" "+proofWord(theme, task.Proof)),
		textIf(task.Verdict != nil && task.Verdict.Pass, theme.Good.On("✓ review")),
		textIf(task.LastAmendment() != nil, theme.Info.On("✎ changed by you since the review")),
		textIf(findings > 0, theme.Warn.On("! "+phrase.Count(findings, "finding"))),
		textIf(toJudge > 0, theme.Warn.On(fmt.Sprintf("? %d to judge", toJudge))),
		textIf(unjudged > 0, theme.Warn.On(fmt.Sprintf("· %d %s", unjudged, event.NotJudged))),
	}
}

// proofWord is the result of a proof that was tried.
func proofWord(theme *look.Theme, proof event.Proof) string {
	switch {
	case proof.DoesNotCompile:
		return theme.Dim.On("compile only")
	case proof.Result == event.Proven:
		return theme.Good.On(string(proof.Result))
	}
	return theme.Warn.On(string(proof.Result))
}

func taskFacts(run *runState, task *event.Task) []string {
	state := string(task.Status)
	if awaitsApproval(task) {
		state = "verified, and lands when you approve"
	} else if task.Status == event.Running {
		state = phrase.Phase(task.Phase)
	}
	facts := []string{state, textIf(task.OwnModel != "", "with "+task.OwnModel)}
	if task.Iteration > 0 {
		facts = append(facts,
			iterationCount(task),
			textIf(task.Took > 0, look.Span(task.Took)),
			look.Tokens(task.Tokens)+" tokens",
			uncountedSpend(task.Tokens),
		)
	}
	var dependencies []string
	for _, id := range task.DependsOn {
		if needed := run.Task(id); needed != nil {
			dependencies = append(dependencies, fmt.Sprintf("%d (%s)", needed.Number, needed.Status))
		}
	}
	if len(dependencies) > 0 && task.Status != event.Done {
		facts = append(facts, "after "+strings.Join(dependencies, ", "))
	}
	return facts
}

// iterationCount leads with the figure of the gauge, which starts again when a task is rejected or retried.
func iterationCount(task *event.Task) string {
	counted := phrase.Count(task.Budget.Iterations, "iteration")
	if task.Budget.Iterations == task.Iteration {
		return counted
	}
	return fmt.Sprintf("%s (%d in all)", counted, task.Iteration)
}
