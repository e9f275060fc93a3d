package checkpoint

import (
	"cmp"
	"fmt"
	"slices"

	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
)

// importCommits builds on whatever the user has made of the branch: commits of their own, a pull, even a reset.
func (f *Follower) importCommits() error {
	at := f.checkout()
	tip := f.repo.Tip(f.branch)
	if tip == at.Head || tip == "" {
		return nil
	}
	runsTree := f.recorder.Current().Commit
	if head := f.recorder.Head(); at.Head != head && !f.hasFollowed(at.Head, head, tip) {
		f.recorder.Emit("", event.Diverged{})
		f.recorder.Notice("", "You have moved the branch while it was behind the run. Your commits stay, and the tasks since then land on top of them.")
		runsTree = at.Files
		if f.commits {
			var err error
			runsTree, err = f.repo.Overlay(at.Head, at.Files, f.plans.Files().InGit())
			if err != nil {
				return err
			}
		}
	}
	committed, err := f.repo.ChangedPaths(f.recorder.Head(), tip)
	if err != nil {
		return err
	}
	if tip != f.recorder.Head() {
		if err := f.addCommits(tip, runsTree, committed); err != nil {
			return err
		}
	}
	known, err := f.repo.Overlay(at.Files, tip, committed)
	if err != nil {
		return err
	}
	return f.record(event.Checkout{Checkpoint: f.recorder.Current().N, Head: tip, Files: known})
}

// hasFollowed reports whether the branch did go from one commit to another, just before a crash kept that from being recorded.
func (f *Follower) hasFollowed(from, to, tip string) bool {
	if !f.repo.IsAncestor(to, tip) {
		return false
	}
	// After a rollback, every commit of the user's has the new head in its history, whether the branch had gone back or not.
	wentBack := f.repo.IsAncestor(to, from)
	return !wentBack || !f.repo.IsAncestor(from, tip)
}

func (f *Follower) addCommits(tip, runsTree string, committed []string) error {
	tree, err := f.repo.Overlay(runsTree, tip, committed)
	if err != nil {
		return err
	}
	tree, err = f.withUntrackedPlan(tree, tip)
	if err != nil {
		return err
	}
	commits := event.Checkpoint{Kind: event.AtEdits, Head: tip, Tip: tip, Ahead: true, Subject: f.timeline.Messages.Subject("your commits")}
	if tipTree, _ := f.repo.TreeOf(tip); tree != tipTree {
		_, _, err = f.timeline.saveAhead(commits, tree)
		return err
	}
	commits.Commit = tip
	_, _, err = f.timeline.add(commits, f.recorder.Current().Commit)
	return err
}

// withUntrackedPlan gives a tree the plan's files that were untracked when the branch was last at a commit.
// A task has committed them since, so a reset to that commit would take the user's plan away with the task.
func (f *Follower) withUntrackedPlan(tree, tip string) (string, error) {
	then := recorder.Read(f.recorder, func(s *event.State) string {
		for _, c := range slices.Backward(s.Checkpoints) {
			if c.Head == tip && !c.Worktree {
				return c.Commit
			}
		}
		return tip
	})
	gone := slices.DeleteFunc(f.plans.Files().InGit(), func(path string) bool { return f.repo.Has(tree, path) })
	return f.repo.Overlay(tree, then, gone)
}

// leaveEditsOut takes uncommitted edits of the user's out of the run's tree, where a time of work in place may have left them.
// The next task's commit would take them in.
func (f *Follower) leaveEditsOut() error {
	if !f.commits {
		return nil
	}
	head := f.recorder.Head()
	current := f.recorder.Current().Commit
	uncommitted, err := f.repo.ChangedPaths(head, current)
	uncommitted = slices.DeleteFunc(uncommitted, f.plans.Files().Has)
	if err != nil || len(uncommitted) == 0 {
		return err
	}
	tree, err := f.repo.Overlay(current, head, uncommitted)
	if err != nil {
		return err
	}
	_, _, err = f.timeline.saveAhead(event.Checkpoint{Kind: event.AtSave, Subject: f.timeline.Messages.Subject("without uncommitted edits")}, tree)
	return err
}

// importEdits takes the user's edits to the plan into the run's tree. read is nil if the plan cannot be read, and then only its logs count.
func (f *Follower) importEdits(read *planstore.Plan) error {
	at := f.checkout()
	current := f.recorder.Current().Commit
	planPaths := f.plans.Files().InGit()
	isSound := func(path string) bool { return planstore.IsLog(path) || !f.plans.Files().Has(path) }
	if read != nil {
		planPaths = append(planPaths, read.Files.InGit()...)
		isSound = func(string) bool { return true }
	}
	seen, err := f.observe(at.Files, planPaths)
	if err != nil {
		return err
	}
	edited, err := f.repo.ChangedPaths(at.Files, seen)
	if err != nil || len(edited) == 0 {
		return err
	}
	onTheirWay, err := f.repo.ChangedPaths(at.Files, current)
	if err != nil {
		return err
	}
	// An edit to the code that meets a change of the run's stays in the way.
	edited = slices.DeleteFunc(edited, func(path string) bool {
		return !isSound(path) || slices.Contains(onTheirWay, path) && !slices.Contains(planPaths, path)
	})
	if err := f.mergeEdits(cmp.Or(read, f.plans.Current()), planstore.Versions{Common: at.Files, Users: seen}, edited); err != nil {
		return err
	}
	at.Files, err = f.repo.Overlay(at.Files, seen, edited)
	if err != nil {
		return err
	}
	return f.record(at)
}

// mergeEdits makes a checkpoint of the run's tree with the user's edits to some files, if those change it.
func (f *Follower) mergeEdits(of *planstore.Plan, versions planstore.Versions, edited []string) error {
	versions.Runs = f.recorder.Current().Commit
	tree, err := f.plans.Merge(of, versions, edited)
	if err != nil {
		return fmt.Errorf("take in your edits to the plan: %w", err)
	}
	if before, _ := f.repo.TreeOf(versions.Runs); tree == before {
		return nil
	}
	_, _, err = f.timeline.saveAhead(event.Checkpoint{Kind: event.AtEdits, Subject: f.timeline.Messages.Subject("your edits")}, tree)
	return err
}
