package ui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"ralph/loop/event"
	"ralph/plan"
	"ralph/ui/look"
	"ralph/ui/pager"
)

func (r *draftReview) view() []string {
	t, stories := r.t, r.draft.UserStories
	var problem []string
	if r.problem != "" {
		problem = look.Hang(t.Warn.On(" ! "), t.Warn, r.problem, r.width-1)
		problem = look.Fill(problem, r.width, min(len(problem), r.height/4))
	}
	height := r.height - 2 - len(problem)
	list := rect(0, 1, min(r.width*2/5, 60), height)
	text := image.Rect(list.Max.X, 1, r.width, 1+height)
	if r.narrow() {
		list = rect(0, 1, r.width, min(len(stories)+2, max(height/2, 3)))
		text = image.Rect(0, list.Max.Y, r.width, 1+height)
	}
	body := r.listBox(listing{
		title: "Proposed plan", rows: len(stories), selected: r.selected, focused: true, window: &r.window,
		choose: r.choose,
		row: func(i, _ int) string {
			return t.Dim.On(fmt.Sprintf("%*d ", digits(len(stories)), i+1)) + event.Printable(stories[i].Title)
		},
	}, list)
	detail := r.pagerBox(look.Box{Title: t.Dim.On("Task")}, r.text, text, func() {})
	if r.narrow() {
		body = append(body, detail...)
	} else {
		body = look.Beside(body, detail)
	}
	body = append(body, problem...)

	about := look.Join(t.Faint.On(" · "), t.Bold.On(event.Printable(r.draft.ProjectName)), t.Dim.On(event.Printable(r.draft.BranchName)))
	head := []string{r.masthead(about, t.Dim.On(look.Plural(len(stories), "task")))}
	if r.dialog != nil {
		return append(head, r.overlay(r.dialog, body, r.press)...)
	}
	return slices.Concat(head, body, []string{r.footer(r.keys.hints(r), 2, r.press)})
}

func storyBlocks(t *look.Theme, s plan.Story) []*pager.Block {
	p := page{t: t}
	p.line("", t.Title, event.Printable(s.Title))
	p.line("", t.Dim, event.Printable(look.Join(" · after ", s.ID, strings.Join(s.DependsOn, ", "))))
	p.markdown(s.Description)
	p.heading("Done when")
	for _, criterion := range s.AcceptanceCriteria {
		p.judgement(event.Judgement{Criterion: event.Printable(criterion)})
	}
	p.heading("Notes")
	p.markdown(s.Notes)
	return p.blocks
}
