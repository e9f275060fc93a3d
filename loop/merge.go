package loop

import (
	"context"
	"errors"
	"fmt"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/workspace"
)

// CanMerge says why a run's branch may not go into its base, or is nil. It is nil too for one that is merged already.
func CanMerge(repo *gitops.Repo, state *event.State, drift Drift) error {
	if err := requireBranches(repo, state, drift); err != nil || drift.Merged {
		return err
	}
	tip := repo.Tip(state.Run.Branch)
	goOn := commandFor("run", state)
	switch {
	case state.End == nil:
		return fmt.Errorf("the run has not ended: %s waits for that, and %s shows what it needs", commandFor("wait", state), commandFor("status", state))
	case state.End.Exit != event.ExitDone:
		return fmt.Errorf("the run is not done (%s): %s goes on with it", state.End.Reason, goOn)
	case state.Checkout.Obstacle != "":
		return fmt.Errorf("the branch is behind the run, since %s: once that is out of the way, %s brings it up to date", state.Checkout.Obstacle, goOn)
	case drift.HasMoved():
		return fmt.Errorf("%s, so no check has seen the two together: run %s first", drift, commandFor("sync", state))
	case !state.IsDoneAt(tip):
		return fmt.Errorf("%s has changed since the run was verified: %s checks it again", state.Run.Branch, goOn)
	case tip == drift.Tip:
		return fmt.Errorf("the run has made no commit, so there is nothing to merge: %s shows its tasks", commandFor("status", state))
	}
	return nil
}

// MergeOptions say how a run's branch goes into its base.
type MergeOptions struct {
	Squash bool
	// Message is the squashed commit's. With "" Ralph writes one.
	Message string
}

// Merged is what a merge has done to the base branch.
type Merged struct {
	// From is where the branch was, and To where it is.
	From string `json:"from"`
	To   string `json:"to"`
	checkpoint.Delivery
}

// Merge takes a run's verified branch into its base, which has to be where the drift has found it. The run itself does not
// change, so another process may hold it. The base is in the branch's history, so it gets the very tree that was verified.
func Merge(ctx context.Context, o Options, found *Found, drift Drift, how MergeOptions) (Merged, error) {
	state := &found.State
	if err := CanMerge(o.Repo, state, drift); err != nil {
		return Merged{}, err
	}
	o.Repo.Hidden = o.Credentials
	// No journal is opened, so what these parts record goes nowhere.
	made, err := assemble(o, found.Run, state.Clone(), nil, nil)
	if err != nil {
		return Merged{}, err
	}
	spaces := made.jobs.spaces
	defer spaces.Pool.Close()
	merged := Merged{From: drift.Tip, To: state.Head}
	if how.Squash {
		merged.To, err = squash(ctx, spaces, state, drift.Tip, how.Message)
		if err != nil {
			return Merged{}, fmt.Errorf("nothing is merged: %w", err)
		}
	}
	merged.Delivery, err = spaces.Timeline.Deliver(drift.Branch, merged.From, merged.To)
	if inTheWay, blocked := errors.AsType[*gitops.InTheWay](err); blocked {
		const advice = "put what is uncommitted there aside, as with `git stash --include-untracked`, and type %s again"
		return Merged{}, fmt.Errorf("nothing is merged into %s, since %w: "+advice, drift.Branch, inTheWay, commandFor("merge", state))
	}
	return merged, err
}

// squash returns one commit with all of the run's work.
func squash(ctx context.Context, spaces *workspace.Provider, state *event.State, parent, written string) (string, error) {
	repo := spaces.Timeline.Repo
	if err := repo.Ready(); err != nil {
		return "", err
	}
	commit, err := spaces.Squash(ctx, state.Head, parent, spaces.Timeline.Messages.ForSquash(state, written))
	if _, refused := errors.AsType[*gitops.Refusal](err); refused {
		return "", fmt.Errorf("%w\nGive it another message with --message, or leave --squash out", err)
	}
	if err != nil {
		return "", err
	}
	changed, err := repo.ChangedPaths(state.Head, commit.ID)
	if len(changed) > 0 {
		return "", fmt.Errorf("a git hook changed %s in the squashed commit, and no check has seen that: leave --squash out", phrase.List(changed))
	}
	return commit.ID, err
}
