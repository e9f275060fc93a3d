package loop

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
)

// storedRun is an earlier run, as the decision to resume it sees it.
type storedRun struct {
	stored journal.Run
	state  event.State
}

func readStoredRun(stored journal.Run) (*storedRun, error) {
	state, err := stored.State()
	return &storedRun{stored: stored, state: state}, err
}

// place is where a run's work is, seen from the user's checkout.
type place int

const (
	elsewhere   place = iota // on a branch that the user has not come from
	here                     // on the branch that is checked out
	offThisBase              // on a branch that was made from the one that is checked out
	merged                   // in the history of what is checked out
	gone                     // nowhere: its branch is deleted, or it never had a checkpoint
	diedAtStart              // nowhere yet, and the checkout is as the run found it
)

func (r *storedRun) placeFrom(repo *gitops.Repo, status gitops.Status) place {
	started := r.state.Run
	tip := repo.Tip(r.stored.Branch)
	onItsBranch := status.Branch == r.stored.Branch
	// A detached HEAD has no name to go by, so it has to be at the very commit.
	onItsBase := status.Branch == started.BaseBranch && (status.Branch != "" || status.Head == started.Base)
	hasNoCheckpoint := len(r.state.Checkpoints) == 0
	switch {
	case hasNoCheckpoint && (onItsBranch || onItsBase && (status.Head == started.Base || status.Head == "")):
		return diedAtStart
	case hasNoCheckpoint, tip == "":
		return gone
	case onItsBranch:
		return here
	case tip != started.Base && checkpoint.Contains(repo, status.Head, tip):
		return merged
	case onItsBase:
		return offThisBase
	}
	return elsewhere
}

// goesOn reports whether a run whose work is at that place is resumed. A finished one is not looked for from its base.
func (r *storedRun) goesOn(where place) bool {
	return where == here || where == diedAtStart || where == offThisBase && !r.isDone()
}

func (r *storedRun) isDone() bool { return r.state.IsDone() }

// has reports whether an entry of the plan is one of the run's tasks. A title with a secret in it is stored masked.
func (r *storedRun) has(entry plan.Task) bool {
	known := r.state.Task(entry.ID)
	return known != nil && (known.Title == entry.Title || strings.Contains(known.Title, "***"))
}

// isOf is false when the run's file now holds another plan altogether.
func (r *storedRun) isOf(current *plan.Plan) bool {
	// After a crash the file may be as the agent left it.
	if current.Path == "" || len(r.state.Tasks) == 0 || r.state.Count(event.Running) > 0 {
		return true
	}
	if current.Branch != "" && r.stored.Named != "" && current.Branch != r.stored.Named {
		return false
	}
	changedByAgent := func(t event.Task) bool { return t.Edited != "" || t.Vanished }
	return slices.ContainsFunc(current.Tasks, r.has) || slices.ContainsFunc(r.state.Tasks, changedByAgent)
}

// hasNothingLeft reports whether the run was done, and the plan has gained no work since.
func (r *storedRun) hasNothingLeft(current *plan.Plan) bool {
	isNewWork := func(entry plan.Task) bool {
		if !entry.Open() {
			return false
		}
		// An issue stays open until its work is merged. In a file, an open task that was done has been reopened.
		return !r.has(entry) || !current.Format.IsTracked() && r.state.Task(entry.ID).Status == event.Done
	}
	return r.isDone() && !slices.ContainsFunc(current.Tasks, isNewWork)
}

var errMergeFirst = errors.New("the tasks added since can run once it is merged")

// isFinishedElsewhere reports whether an error is one of finishedElsewhere's.
func isFinishedElsewhere(err error) bool {
	_, finished := errors.AsType[*Finished](err)
	return finished || errors.Is(err, errMergeFirst)
}

// finishedElsewhere keeps work that waits on an unmerged branch from being done twice, or built on.
// It returns nil if the plan, as it is at head, has none of that work to do.
func (r *storedRun) finishedElsewhere(repo *gitops.Repo, head string, current *plan.Plan) error {
	message := fmt.Sprintf("this plan was finished on the branch %s, which is not merged here: merge it, or pass --redo to start again on a new branch", r.stored.Branch)
	if current == nil {
		return &Finished{message}
	}
	// Where the work is absent, marks say nothing: those of an ignored plan do not leave with the branch.
	absent := r.isAbsentFrom(repo, head)
	repeats := slices.ContainsFunc(current.Tasks, func(entry plan.Task) bool { return r.has(entry) && (entry.Open() || absent) })
	adds := slices.ContainsFunc(current.Tasks, func(entry plan.Task) bool { return !r.has(entry) && entry.Open() })
	switch {
	case repeats && adds && r.readsPlanFrom(repo.CurrentBranch()):
		return fmt.Errorf("%s; %w, or now with %s", message, errMergeFirst, commandFor("run", &r.state))
	case repeats && adds:
		return fmt.Errorf("%s; %w", message, errMergeFirst)
	case repeats:
		return &Finished{message}
	}
	return nil
}

// readsPlanFrom reports whether the user's edits to the plan on a branch reach the run.
func (r *storedRun) readsPlanFrom(branch string) bool {
	return branch != "" && branch == r.state.Home.Branch
}

// isAbsentFrom reports whether a commit has none of the run's work, not even squashed.
func (r *storedRun) isAbsentFrom(repo *gitops.Repo, commit string) bool {
	base := r.state.BuildsOn()
	work, workErr := repo.ChangedPaths(base, repo.Tip(r.stored.Branch))
	there, thereErr := repo.ChangedPaths(base, commit)
	isThere := func(path string) bool {
		_, found := slices.BinarySearch(there, path)
		return found
	}
	return workErr == nil && thereErr == nil && len(work) > 0 && !slices.ContainsFunc(work, isThere)
}
