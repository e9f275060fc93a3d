package loop

import (
	"fmt"
	"slices"

	"ralph/loop/journal"
	"ralph/plan"
)

// base is the branch that a new run builds on, and its tip. The zero value stands for whatever is checked out.
type base struct{ branch, commit string }

// chooseBase keeps a new plan from building on the unmerged work of another, which a run leaves checked out.
// runsBranch is the new run's own. The notice says what the user would not expect.
func chooseBase(o Options, p *plan.Plan, runsBranch string) (chosen base, notice string, err error) {
	current := o.Repo.CurrentBranch()
	switch {
	case o.Base == "HEAD", o.Base != "" && o.Base == current:
		return base{}, "", nil
	case o.Base != "":
		return namedBase(o, p)
	case o.Repo.Tip(runsBranch) != "":
		return base{}, "", nil
	}
	runs, err := Store(o.Repo).Runs()
	if err != nil {
		return base{}, "", err
	}
	trunk := trunkOf(runs, current)
	tip := o.Repo.Tip(trunk)
	switch {
	case trunk == current, tip == "":
		return base{}, "", nil
	case hasOlderPlan(o.Repo, trunk, p):
		return base{}, fmt.Sprintf("The run builds on %s, another run's branch, since %s lacks the plan as it is here.", current, trunk), nil
	}
	return base{branch: trunk, commit: tip}, fmt.Sprintf("The run starts from %s, and not from %s, another run's branch. To build on that, pass --base HEAD.", trunk, current), nil
}

func namedBase(o Options, p *plan.Plan) (base, string, error) {
	switch {
	case o.Repo.CheckBranchName(o.Base) != nil, o.Repo.Tip(o.Base) == "":
		return base{}, "", fmt.Errorf("there is no branch %q to build on: give --base a local branch, or HEAD", o.Base)
	case hasOlderPlan(o.Repo, o.Base, p):
		return base{}, "", fmt.Errorf("the branch %s lacks the plan as it is here: switch to it and put the plan there, or leave --base out", o.Base)
	}
	return base{branch: o.Base, commit: o.Repo.Tip(o.Base)}, "", nil
}

// trunkOf follows a run's branch back to the first branch that no run has made.
func trunkOf(runs []journal.Run, branch string) string {
	// Each run is used once, so branches that were made from one another end the search too.
	runs = slices.Clone(runs)
	for {
		i := slices.IndexFunc(runs, func(run journal.Run) bool { return run.Branch == branch })
		if i < 0 {
			return branch
		}
		state, _ := runs[i].State() // A run that cannot be read names no base.
		if state.Run.BaseBranch != "" {
			branch = state.Run.BaseBranch
		}
		runs = slices.Delete(runs, i, i+1)
	}
}
