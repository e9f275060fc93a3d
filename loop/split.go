package loop

import (
	"context"
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/planner"
)

// reviewsBeforeSplit is how many failed reviews say that a task is too large.
const reviewsBeforeSplit = 3

// splits has the planner propose smaller steps for a task that keeps failing its review, and reports whether the user took them.
// A task is split once, and a step never.
func (a *attempt) splits(ctx context.Context) bool {
	t := a.task(a.id)
	if len(a.rejections) != reviewsBeforeSplit || t.StepOf != "" || !a.attended() && !a.options.Yes ||
		peek(a.Run, func(s *event.State) bool { return len(s.Steps[a.id]) > 0 }) || !a.first("split "+a.id) {
		return false
	}
	a.say(a.id, "Three reviews have failed, so the planner is asked to split the task.")
	entry := a.book.Load().entry(t)
	p := planner.Planner{Runtime: a.runtime, Root: a.space.Root, Settings: a.settings, Emit: func(body event.Body) { a.emit(a.id, body) }}
	draft, err := p.Draft(ctx, planner.Brief{Goal: entry.Title + "\n\n" + entry.Body, Lessons: a.rejections})
	if err != nil {
		a.warn(a.id, "The task stays whole: "+err.Error())
		return false
	}
	var steps []event.TaskSpec
	var titles []string
	for i, story := range draft.UserStories {
		body := story.Description + "\n\nAcceptance criteria:\n- " + strings.Join(story.AcceptanceCriteria, "\n- ")
		steps = append(steps, event.TaskSpec{ID: fmt.Sprintf("%s.%d", a.id, i+1), Title: story.Title, Body: body, Criteria: story.AcceptanceCriteria, StepOf: a.id})
		titles = append(titles, fmt.Sprintf("%d. %s", i+1, story.Title))
	}
	if !a.options.Yes && !a.confirm(ctx, a.id, "Split this task into smaller steps?", strings.Join(titles, "\n")) {
		return false
	}
	a.emit(a.id, event.TaskSplit{Steps: steps})
	return true
}
