package ui

import (
	"fmt"
	"slices"
	"strings"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// cardKey is what a card was built from.
type cardKey struct {
	task  string
	tab   tab
	diff  int
	fresh bool
}

// cardPager is the Task or the Checks tab, built again only when what it shows has changed.
func (c *cockpit) cardPager() *pager.Pager {
	key := cardKey{c.task, c.tab, c.diff.version, true}
	if key == c.cardOf {
		return c.card
	}
	if c.card == nil || key.task != c.cardOf.task || key.tab != c.cardOf.tab {
		c.card = pager.New(c.t, false)
	}
	p := &page{t: c.t}
	switch t := c.selected(); {
	case c.tab == checksTab:
		c.checksCard(p, t)
	case t == nil:
		c.runCard(p)
	default:
		c.taskCard(p, t)
	}
	c.card.Set(p.blocks)
	c.cardOf = key
	return c.card
}

// taskCard is all that is known of a task. When the run waits for the user's word on it, it is the review.
func (c *cockpit) taskCard(p *page, task *event.Task) {
	t, review := c.t, c.underReview(task)
	mark, ink := t.Status(task.Status)
	p.line(ink.On(mark)+" ", t.Title, named(task))
	if review {
		p.facts("", c.proof(task)...)
	}
	p.facts(t.Dim, c.taskFacts(task)...)
	if isUnverified(task) {
		p.line(t.Warn.On("! "), t.Warn, "Unverified: no check ran, and no reviewer looked.")
	}
	if task.Status != event.Running && task.Status != event.Done {
		p.line("  ", ink, capital(task.Ending.Reason))
	}
	p.line("  ", "", task.Summary)
	if review {
		c.next(p)
	}

	// Findings come first, so that a small window cannot hide them from someone about to approve.
	p.heading("Guard")
	for _, f := range task.Findings {
		p.line(t.Warn.On("  ! "), "", capital(string(f.Kind))+": "+f.Text)
	}
	p.heading("Criteria")
	criteria(p, task)
	p.heading("Checks")
	for _, check := range task.Checks {
		p.check(check, false)
	}
	if v := task.Verdict; v != nil {
		mark := map[bool]string{true: t.Good.On("✓"), false: t.Bad.On("✗")}[v.Pass]
		p.line("  "+mark+" ", "", look.Join(": ", "Review", v.Notes))
	}
	p.heading("Your notes")
	for _, note := range task.Notes {
		p.line(t.Info.On("  ❯ "), "", note)
	}
	p.heading("Earlier tries")
	for _, try := range task.Tries {
		p.line(t.Warn.On("  ↻ "), "", try)
	}
	if !review {
		p.heading("In the plan")
		p.markdown(task.Body)
	} else if c.diff.key == (event.Scope{Task: task.ID}) {
		p.blocks = append(p.blocks, c.diff.text.Blocks()...)
	}
}

// proof is a review at a glance, since a small window shows only the top of the card.
func (c *cockpit) proof(task *event.Task) []string {
	t, red := c.t, 0
	for _, check := range task.Checks {
		if !check.OK() {
			red++
		}
	}
	return []string{
		when(len(task.Checks) > red, t.Good.On("✓ "+look.Plural(len(task.Checks)-red, "check"))),
		when(red > 0, t.Bad.On("✗ "+look.Plural(red, "red check"))),
		when(task.Verdict != nil && task.Verdict.Pass, t.Good.On("✓ review")),
		when(len(task.Findings) > 0, t.Warn.On("! "+look.Plural(len(task.Findings), "finding"))),
		when(len(task.ForPerson()) > 0, t.Warn.On(fmt.Sprintf("? %d to judge", len(task.ForPerson())))),
	}
}

func (c *cockpit) taskFacts(task *event.Task) []string {
	facts := []string{string(task.Status)}
	if task.Phase == event.PhaseApproval {
		facts[0] = "verified, and lands when you approve"
	} else if task.Status == event.Running {
		facts[0] = string(task.Phase)
	}
	if task.Iteration > 0 {
		facts = append(facts, look.Plural(task.Iteration, "iteration"), when(task.Took > 0, look.Span(task.Took)),
			look.Count(task.Tokens.Counted())+" tokens", spentBeside(task.Tokens))
	}
	var after []string
	for _, id := range task.DependsOn {
		if needed := c.state.Task(id); needed != nil && task.Status != event.Done {
			after = append(after, fmt.Sprintf("%d (%s)", needed.Number, needed.Status))
		}
	}
	return append(facts, when(after != nil, "after "+strings.Join(after, ", ")))
}

// criteria lists the reviewer's answers, or before there are any the plan's own criteria.
func criteria(p *page, task *event.Task) {
	if task.Verdict != nil && len(task.Verdict.Criteria) > 0 {
		for _, j := range task.Verdict.Criteria {
			p.judgement(j)
		}
		return
	}
	for _, criterion := range task.Criteria {
		p.judgement(event.Judgement{Criterion: criterion})
	}
}

// next names what a held run would do on approval.
func (c *cockpit) next(p *page) {
	if c.state.Hold == nil {
		return
	}
	if next := c.state.Task(c.state.Hold.Next); next != nil {
		p.line(c.t.Accent.On("→ "), c.t.Accent, "Next: "+named(next))
	}
}

// runCard is the run as a whole, and at its end the summary.
func (c *cockpit) runCard(p *page) {
	s, t := &c.state, c.t
	mark, word, ink := c.standing()
	reason := ""
	if s.End != nil {
		reason = s.End.Reason
	} else if s.Hold != nil {
		reason = s.Hold.Reason
	}
	p.line(ink.On(mark)+" ", ink+t.Bold, look.Join(": ", capital(word), when(!strings.EqualFold(reason, word), reason)))
	p.facts(t.Dim, c.tally(), look.Span(s.Worked), look.Count(s.Tokens.Counted())+" tokens", spentBeside(s.Tokens))
	c.next(p)
	c.looseEnds(p)
	p.heading("Checks")
	for _, check := range s.Checks {
		p.check(check, false)
	}
	p.heading("The work")
	p.line("  ", "", when(s.Run.Branch != "", "On "+look.Join(", from ", s.Run.Branch, s.Run.BaseBranch)+when(s.Run.NoCommit, ", not committed")))
	p.line("  ", t.Info, s.Published.PullRequest)
	if s.End != nil && !c.setup.ReadOnly {
		p.line("  ", t.Dim, "D shows all of it, r rolls back"+when(c.approveHint() != "", ", a goes on")+".")
	}
}

// looseEnds lists what the user should know before they take the run's word.
func (c *cockpit) looseEnds(p *page) {
	t, tasks := c.t, c.state.Tasks
	p.heading("Not done")
	for i := range tasks {
		if task := &tasks[i]; slices.Contains([]event.Status{event.Failed, event.Blocked, event.Skipped}, task.Status) {
			mark, ink := t.Status(task.Status)
			p.line("  "+ink.On(mark)+" ", "", named(task))
			p.line("    ", t.Dim, look.Join(": ", string(task.Status), task.Ending.Reason))
		}
	}
	p.heading("Unverified")
	for i := range tasks {
		if isUnverified(&tasks[i]) {
			p.line(t.Warn.On("  ! "), "", named(&tasks[i]))
		}
	}
	p.heading("For you to judge")
	for i := range tasks {
		for _, criterion := range tasks[i].ForPerson() {
			p.line(t.Warn.On("  ? "), "", when(tasks[i].Status == event.Done, fmt.Sprintf("Task %d: %s", tasks[i].Number, criterion)))
		}
	}
}

func (c *cockpit) checksCard(p *page, task *event.Task) {
	if task != nil {
		p.heading("Task " + named(task))
		for _, check := range task.Checks {
			p.check(check, true)
		}
	}
	p.heading("On the branch")
	for _, check := range c.state.Checks {
		p.check(check, true)
	}
	if p.blocks == nil {
		p.blocks = remark(c.t.Dim, "No check has run yet.")
	}
}
