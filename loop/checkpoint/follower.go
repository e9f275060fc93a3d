package checkpoint

import (
	"errors"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
)

// Follower keeps the user's checkout and the run in step while tasks work elsewhere. It takes in the user's commits and their
// edits to the plan, and moves the checkout after the run where that loses nothing. Their other edits are none of its business.
// The run never waits for the checkout: if that cannot follow, the run goes on under refs/ralph, and it is tried again later.
// One goroutine uses it at a time.
type Follower struct {
	repo     *gitops.Repo
	branch   string
	timeline *Timeline
	recorder *recorder.Recorder
	plans    *planstore.Store
	// commits is false with --no-commit. Then finished work is carried into the checkout as uncommitted changes.
	commits bool
}

// NewFollower returns the follower of a run's branch.
func NewFollower(timeline *Timeline, branch string, commits bool) *Follower {
	return &Follower{repo: timeline.Repo, branch: branch, timeline: timeline, recorder: timeline.Recorder, plans: timeline.Plans, commits: commits}
}

func (f *Follower) checkout() event.Checkout {
	return recorder.Read(f.recorder, func(s *event.State) event.Checkout { return s.Checkout })
}

// record notes where the checkout stands. Its files are given as a tree or a commit.
func (f *Follower) record(at event.Checkout) error {
	if _, err := f.repo.ReadCommit(at.Files); err != nil {
		saved, err := f.timeline.Keep(at.Files, "the plan in your checkout", at.Head)
		if err != nil {
			return err
		}
		at.Files = saved.Commit()
	}
	if at != f.checkout() {
		f.recorder.Emit("", event.Followed{Checkout: at})
	}
	return nil
}

// Start makes a run's first checkpoint: the branch as it is, with the plan as the user has it.
func (f *Follower) Start() error {
	head := f.repo.Tip(f.branch)
	onBranch := f.repo.CurrentBranch() == f.branch
	observe := f.observe
	if !onBranch {
		observe = f.observeUncommitted
	}
	tree, err := observe(head, f.plans.Files().InGit())
	if err != nil {
		return err
	}
	start := event.Checkpoint{Kind: event.AtStart, Subject: f.timeline.Messages.Subject("start"), Head: head, Tip: head}
	if _, _, err := f.timeline.save(start, tree, head); err != nil {
		return err
	}
	if onBranch {
		return f.plans.Reload()
	}
	if err := f.noteHome(); err != nil {
		return err
	}
	return f.adoptPlan(nil, false)
}

// observe is a tree with the user's edits to the plan. With --no-commit it has their edits to all its files, since
// Ralph's own work is among those, and nothing that they contain can reach a commit on the branch.
func (f *Follower) observe(tree string, planPaths []string) (string, error) {
	if f.commits {
		return f.repo.Observe(tree, planPaths)
	}
	status, err := f.repo.Status()
	if err != nil {
		return "", err
	}
	// A file that git finds unchanged may be one whose uncommitted change has been taken back.
	paths, err := f.repo.ChangedPaths(status.Head, tree)
	if err != nil {
		return "", err
	}
	for _, entry := range status.Entries {
		if !entry.New && !entry.Nested {
			paths = append(paths, entry.Path)
		}
	}
	return f.repo.Observe(tree, slices.Concat(paths, planPaths))
}

// UnreadablePlan is the error of a Sync that has done all else. The run can go on with the plan as it last read it.
type UnreadablePlan struct{ Cause error }

func (e *UnreadablePlan) Error() string { return e.Cause.Error() }

func (e *UnreadablePlan) Unwrap() error { return e.Cause }

// Sync takes in what the user has done, has the checkout follow, and makes the plan as it then stands the run's.
func (f *Follower) Sync() error {
	if err := f.plans.Locate(); err != nil {
		return err
	}
	before := f.recorder.Current()
	// In the middle of a merge or a rebase, neither the branch nor the files are as the user means them.
	settled := f.repo.OperationInProgress() == ""
	if settled {
		if err := f.importCommits(); err != nil {
			return err
		}
	}
	if err := f.leaveEditsOut(); err != nil {
		return err
	}
	onBranch := settled && f.repo.CurrentBranch() == f.branch
	var read *planstore.Plan
	if onBranch {
		read, _ = f.plans.Read() // adoptPlan tries again, and says why that fails.
		if err := f.importEdits(read); err != nil {
			return err
		}
	}
	if settled && !onBranch {
		if err := f.importEditsFromHome(); err != nil {
			return err
		}
	}
	if f.planDiffers() {
		read = nil
	}
	if err := f.follow(onBranch, nil); err != nil {
		return err
	}
	if err := f.adoptPlan(read, onBranch); err != nil {
		return err
	}
	return f.warnOfMissingWork(before)
}

// SyncAnyway is Sync for a run that goes on whether the plan can be read or not.
func (f *Follower) SyncAnyway() error {
	err := f.Sync()
	if _, unreadable := errors.AsType[*UnreadablePlan](err); !unreadable {
		return err
	}
	// A stored run that is only rolled back has no issues to read.
	if !f.plans.Source().IsTracked() && f.recorder.FirstTime(err.Error()) {
		f.recorder.Warn("", "Your plan cannot be read just now, so the run goes on with it as it was: "+err.Error())
	}
	return nil
}

// planDiffers reports whether the plan's files in the checkout are other than the run's.
func (f *Follower) planDiffers() bool {
	changed, err := f.repo.ChangedPaths(f.checkout().Files, f.recorder.Current().Commit)
	return err != nil || slices.ContainsFunc(changed, f.plans.Files().Has)
}

// adoptPlan goes by the checkout's plan if that is the run's, and otherwise by the run's own tree. read is the former, if it has been read.
func (f *Follower) adoptPlan(read *planstore.Plan, onBranch bool) error {
	var err error
	switch {
	case read != nil:
	case onBranch && !f.planDiffers():
		read, err = f.plans.Read()
	default:
		read, err = f.plans.ReadFrom(f.recorder.Current().Commit)
	}
	if err != nil {
		return &UnreadablePlan{Cause: err}
	}
	f.plans.Adopt(read, "")
	return nil
}
