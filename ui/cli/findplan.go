package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
	"ralph/ui"
)

var errNoPlan = errors.New("no plan was found: name one with --file, give a task with --task, or have one written with `ralph plan GOAL`")

var somethingNew = ui.Option{Title: "Something new", Detail: "describe a goal, and have a plan written"}

// planFinder gets from what the user typed to the plan that is to run, and asks them where there is a choice.
type planFinder struct {
	session *session
	// force is --force, which runs finished prose and specs again.
	force bool
	// isBare says that the user typed `ralph` alone, and so expects to be offered plans.
	isBare bool
	// typedRun says that the user typed `run`. They want to hear that the plan is done, and not to be asked for another.
	typedRun bool
	// feedback is what --pr has found on the current branch's pull request.
	feedback loop.FoundFeedback
}

// run works through the named plan, or through one that is found or made if that is nil.
func (f *planFinder) run(ctx context.Context, named *journal.Source) error {
	source, err := f.planToRun(ctx, named)
	if err != nil {
		return err
	}
	return f.session.runToEnd(ctx, source)
}

// planToRun is the named plan, or one that is found or made if that is nil. A prose file is split into specs first.
func (f *planFinder) planToRun(ctx context.Context, named *journal.Source) (journal.Source, error) {
	if f.session.hostsRun() {
		f.session.agent.start()
	}
	if f.session.options.Run != "" {
		return *named, nil
	}
	named, err := f.orFeedback(ctx, named)
	if err != nil {
		return journal.Source{}, err
	}
	for _, notice := range f.feedback.Notices {
		f.session.display.emit(event.Notice{Text: notice})
	}
	if named != nil {
		return f.prepare(ctx, *named)
	}
	source, err := f.find(ctx)
	if f.offersNewPlan(err) {
		source, err = f.writeNew(ctx)
	}
	if err != nil {
		return journal.Source{}, err
	}
	return f.prepare(ctx, source)
}

// offersNewPlan reports whether the user is asked for a goal, after the search for a plan has ended with this error.
func (f *planFinder) offersNewPlan(err error) bool {
	if f.session.display.screen == nil {
		return false
	}
	_, allDone := errors.AsType[*loop.Finished](err)
	return errors.Is(err, errNoPlan) || allDone && !f.typedRun
}

func (f *planFinder) writeNew(ctx context.Context) (journal.Source, error) {
	writer := planWriter{session: f.session}
	written, err := writer.fromGoal(ctx, "", plan.Format(f.session.options.Settings.Format))
	if err != nil {
		return journal.Source{}, err
	}
	return f.session.sourceOf(written), nil
}

// find is the plan of an unfinished run, or else an open plan in the project.
func (f *planFinder) find(ctx context.Context) (journal.Source, error) {
	s := f.session
	if !s.options.Redo {
		if source, ok := loop.Unfinished(s.project.repo); ok {
			return source, nil
		}
	}
	all, err := f.discover(ctx)
	if err != nil {
		return journal.Source{}, err
	}
	if len(all) == 0 && f.feedback.Settled != nil {
		return journal.Source{}, f.feedback.Settled
	}
	if len(all) == 0 {
		return journal.Source{}, errNoPlan
	}
	open := slices.DeleteFunc(slices.Clone(all), f.hasNothingToRun)
	if len(open) == 0 {
		// A plan that only seems to be done must not end as "nothing to do".
		isDoubted := func(found plan.Found) bool { return f.isInDoubt(ctx, s.sourceOf(found.Source), found.Plan) }
		if i := slices.IndexFunc(all, isDoubted); i >= 0 && (s.display.screen == nil || f.typedRun) {
			return s.sourceOf(all[i].Source), nil
		}
		// The run says what was left out of Beads, and tells it what an outage has kept from it.
		if all[0].Plan.Format == plan.Beads && s.display.screen == nil {
			return s.sourceOf(all[0].Source), nil
		}
		name := s.project.fromHere(all[0].Source)
		return journal.Source{}, &loop.Finished{Message: "every task of " + name + " is done: add tasks to it, or pass --redo to run them again"}
	}
	expectsChoice := s.display.screen != nil && f.isBare && open[0].Err == nil
	if len(open) == 1 && !expectsChoice {
		return s.sourceOf(open[0].Source), open[0].Err
	}
	return f.choose(ctx, open)
}

// hasNothingToRun is true of a finished plan, and of prose whose specs run in its place.
func (f *planFinder) hasNothingToRun(found plan.Found) bool {
	if found.Err != nil {
		return false
	}
	_, isSplit := f.specsOf(found.Plan)
	return isSplit || !f.session.options.Redo && found.Plan.OpenTasks() == 0
}

// choose asks the user which plan is to run. With no screen, its error lists the plans.
func (f *planFinder) choose(ctx context.Context, plans []plan.Found) (journal.Source, error) {
	var options []ui.Option
	for _, found := range plans {
		options = append(options, f.optionFor(found))
	}
	screen := f.session.display.screen
	if screen == nil {
		return journal.Source{}, severalPlansError(options)
	}
	options = append(options, somethingNew)
	chosen, err := screen.Choose(ctx, "Which plan?", options)
	if err != nil {
		return journal.Source{}, err
	}
	if chosen == len(plans) {
		return journal.Source{}, errNoPlan
	}
	return f.session.sourceOf(plans[chosen].Source), nil
}

func (f *planFinder) optionFor(found plan.Found) ui.Option {
	title := f.session.project.fromHere(found.Source)
	if found.Err != nil {
		return ui.Option{Title: title, Problem: found.Err.Error()}
	}
	total := len(found.Plan.Tasks)
	return ui.Option{Title: title, Detail: string(found.Plan.Format), Done: total - found.Plan.OpenTasks(), Total: total}
}

func severalPlansError(options []ui.Option) error {
	var list strings.Builder
	for _, option := range options {
		progress := fmt.Sprintf("%d of %d done", option.Done, option.Total)
		fmt.Fprintf(&list, "\n  %s  %s", option.Title, cmp.Or(option.Problem, progress))
	}
	return errors.New("there are several unfinished plans: name one with --file" + list.String())
}
