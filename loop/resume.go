package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
)

// Finished is the error for a plan that has nothing left to run. It is no fault.
type Finished struct{ Message string }

func (f *Finished) Error() string { return f.Message }

const addOrRedo = "add tasks to it, or pass --redo to run them again"

// choice is the run that a command line stands for.
type choice struct {
	stored journal.Run
	state  event.State
	// resumes is false for a new run, of which nothing is stored yet.
	resumes bool
	// plan is nil if it cannot be read here. An untracked plan leaves the work tree with its branch.
	plan *plan.Plan
	base base
	// notices say why a new run's branch, or its base, is not the one that the user may expect.
	notices []string
	// finished is set if the run has nothing to do.
	finished *Finished
}

// chooseRun is the one decision between a new run and a resumed one, for a real run and a dry one alike. It writes nothing.
// If the plan could be read, the choice has it even with an error.
func chooseRun(ctx context.Context, o Options) (choice, error) {
	status, err := o.Repo.Status()
	if err != nil {
		return choice{}, err
	}
	current, loadErr := loadPlan(ctx, o, o.Source)
	if loadErr != nil && o.Source.IsTracked() {
		return choice{}, loadErr
	}
	earlier, err := findRunToResume(o, status, current)
	switch {
	case err != nil:
		return choice{plan: current}, err
	case earlier == nil && loadErr != nil:
		return choice{}, loadErr
	case earlier == nil:
		return chooseNewRun(o, current)
	case loadErr != nil:
		// A task may have moved the plan. If not, start-up says what is wrong once it is on the run's branch.
		current, _ = LoadPlan(o, earlier.stored.Source)
	}
	chosen := choice{stored: earlier.stored, state: earlier.state, resumes: true, plan: current}
	if current != nil && earlier.hasNothingLeft(current) {
		chosen.finished = &Finished{"every task of this plan is done, on the branch " + earlier.stored.Branch + ": " + addOrRedo}
	}
	return chosen, nil
}

func chooseNewRun(o Options, current *plan.Plan) (choice, error) {
	chosen := choice{plan: current}
	switch {
	case current.OpenTasks() > 0:
	case current.Format.IsTracked():
		chosen.finished = &Finished{strings.Join(slices.Concat(current.Notices, []string{"no open issue is left to work on"}), "\n")}
	case !o.Redo:
		chosen.finished = &Finished{"every task of this plan is done: " + addOrRedo}
	}
	branch, notice, err := chooseBranch(o, current)
	if err != nil && chosen.finished == nil {
		return chosen, err
	}
	base, baseNotice, err := chooseBase(o, current, branch)
	if err != nil {
		return chosen, err
	}
	source := o.Source
	// What a task writes into the plan must not change how it is read.
	if !source.IsTracked() {
		source.Format = string(current.Format)
	}
	chosen.stored = Store(o.Repo).New(branch, o.Dir, source)
	chosen.stored.Named = current.Branch
	chosen.stored.Redo = o.Redo
	chosen.base = base
	chosen.notices = slices.DeleteFunc([]string{notice, baseNotice}, func(text string) bool { return text == "" })
	return chosen, nil
}

// resuming returns the options with which a stored run goes on, and the flags that it keeps from its last start.
func (o Options) resuming(stored journal.Run) (resumed Options, kept []string, err error) {
	o.Source = stored.Source
	o.Dir = stored.Dir
	o.listed = listedChecks(stored)
	if o.Inherit == nil || len(stored.Args) == 0 {
		return o, nil, nil
	}
	inherited, err := o.Inherit(stored.Args)
	if err != nil {
		return o, nil, fmt.Errorf("%w; to go on without the run's earlier flags, pass --forget-flags", err)
	}
	o.Settings = inherited.Settings
	o.Args = inherited.Args
	o.Credentials = slices.Concat(o.Credentials, inherited.Credentials)
	return o, inherited.Kept, nil
}

// findRunToResume returns the stored run of this plan that goes on from here, or nil if a new one starts.
func findRunToResume(o Options, status gitops.Status, current *plan.Plan) (*storedRun, error) {
	runs, err := Store(o.Repo).Runs()
	if err != nil {
		return nil, err
	}
	for _, stored := range runs {
		if o.Run != "" && stored.ID == o.Run {
			return readStoredRun(stored)
		}
		if o.Run != "" || !stored.Source.Same(o.Source) || o.Settings.Branch != "" && o.Settings.Branch != stored.Branch {
			continue
		}
		run, err := readStoredRun(stored)
		if err != nil {
			return nil, err
		}
		where := run.placeFrom(o.Repo, status)
		switch {
		case where == diedAtStart:
			return run, nil
		case where == gone:
		case o.Redo && (run.isDone() || !stored.Redo):
			return nil, nil
		case current != nil && !run.isOf(current):
		case run.goesOn(where):
			return run, nil
		case run.isDone() && where != merged:
			if err := run.finishedElsewhere(o.Repo, status.Head, current); err != nil {
				return nil, err
			}
		}
	}
	return nil, nil
}

// Unfinished is the plan of the last run, if that is unfinished and goes on from here. It is what runs when no plan is named.
func Unfinished(repo *gitops.Repo) (journal.Source, bool) {
	last, err := Find(repo, "")
	if err != nil {
		return journal.Source{}, false
	}
	status, err := repo.Status()
	run := storedRun{stored: last.Run, state: last.State}
	return last.Source, err == nil && !run.isDone() && run.goesOn(run.placeFrom(repo, status))
}

// EarlierSource finds what an earlier start with this very prose ran: the prose as a whole,
// or specs that it was split into, which are on that run's branch and not here.
func EarlierSource(o Options, source journal.Source, prose plan.Task) (journal.Source, bool) {
	runs, _ := Runs(o.Repo) // with none, there was no such start
	for _, run := range runs {
		tip := o.Repo.Tip(run.Branch)
		if tip == "" || len(run.Source.Paths) == 0 {
			continue
		}
		if run.Source.Same(source) {
			if state, err := run.State(); err == nil && state.Task(prose.ID) != nil {
				return run.Source, true
			}
			continue
		}
		origin, _ := o.Repo.File(tip, run.Source.Paths[0]+"/"+plan.OriginFile) // only split specs have one
		if !plan.SplitFrom(origin, prose.Body) {
			continue
		}
		if _, err := LoadPlan(o, run.Source); err != nil {
			return run.Source, true
		}
	}
	return source, false
}
