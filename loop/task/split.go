package task

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/planner"
	"ralph/loop/planstore"
	"ralph/loop/question"
	"ralph/loop/recorder"
	"ralph/plan"
)

// reviewsBeforeSplit is how many failed reviews say that a task is too large.
const reviewsBeforeSplit = 3

// splitter has the planner propose smaller steps for a task that keeps failing its review.
type splitter struct {
	task     string
	planner  planner.Planner
	yes      bool
	user     *question.Desk
	log      *progressLog
	recorder *recorder.Recorder
	plans    *planstore.Store
}

func (r *Runner) splitterFor(id string, space Workspace, log *progressLog) *splitter {
	root := space.Inspector().Guard().Work.Root
	return &splitter{
		task:     id,
		planner:  planner.Planner{Agent: r.Agent, Root: root, Settings: r.Settings},
		yes:      r.Yes,
		user:     r.User,
		log:      log,
		recorder: r.Recorder,
		plans:    r.Plans,
	}
}

// isDue is true at most once for a task, never for a step or a follow-up, and only if someone can agree to the split.
func (s *splitter) isDue(t event.Task) bool {
	if len(s.log.failedReviews) < reviewsBeforeSplit || !t.IsInPlan() || !s.user.Attended() && !s.yes {
		return false
	}
	wasSplit := recorder.Read(s.recorder, func(state *event.State) bool { return len(state.Steps[s.task]) > 0 })
	return !wasSplit && s.recorder.FirstTime("split "+s.task)
}

// splits reports whether the task has been split just now. The error is a limit of the run's.
func (s *splitter) splits(ctx context.Context) (bool, error) {
	t := s.recorder.Task(s.task)
	if !s.isDue(t) {
		return false, nil
	}
	draft, err := s.draft(ctx, t)
	if _, isCapped := errors.AsType[*event.Halt](err); isCapped {
		return false, err
	}
	if err != nil {
		s.recorder.Warn(s.task, "The task stays whole: "+err.Error())
		return false, nil
	}
	var steps []event.TaskSpec
	var titles []string
	for i, story := range draft.UserStories {
		steps = append(steps, stepOf(s.task, i+1, story))
		titles = append(titles, fmt.Sprintf("%d. %s", i+1, story.Title))
	}
	if !s.yes && !s.user.Confirm(ctx, s.task, "Split this task into smaller steps?", strings.Join(titles, "\n")) {
		return false, nil
	}
	s.recorder.Emit(s.task, event.TaskSplit{Steps: steps})
	return true, nil
}

// draft asks the planner for the steps, within the run's limits on spending.
func (s *splitter) draft(ctx context.Context, t event.Task) (plan.Draft, error) {
	if halt := spendingCap(s.recorder, false); halt != nil {
		return plan.Draft{}, halt
	}
	s.recorder.Notice(s.task, "Three reviews have failed, so the planner is asked to split the task.")
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	capped := s.planner
	capped.Emit = func(body event.Body) {
		s.recorder.Emit(s.task, body)
		if halt := spendingCap(s.recorder, true); halt != nil {
			stop(halt)
		}
	}
	title, body := s.plans.Current().Wording(t)
	return capped.Draft(ctx, planner.Brief{Goal: title + "\n\n" + body, Lessons: s.log.failedReviews})
}

func stepOf(task string, number int, story plan.Story) event.TaskSpec {
	return event.TaskSpec{
		ID:       fmt.Sprintf("%s.%d", task, number),
		Title:    story.Title,
		Body:     story.Description + "\n\nAcceptance criteria:\n- " + strings.Join(story.AcceptanceCriteria, "\n- "),
		Criteria: story.AcceptanceCriteria,
		StepOf:   task,
	}
}
