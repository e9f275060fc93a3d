package workspace

import (
	"os"
	"path/filepath"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

// salvagePrivate saves what a crash has left in a task's workspace.
func (p *Provider) salvagePrivate(t event.Task, c event.Checkpoint) error {
	// A workspace that was landing may be half merged, or have the plan marked. Its last checkpoint has all its work.
	if t.Phase == event.PhaseLanding {
		return nil
	}
	found, exists := slotAt(p.Checkout.Files().Root, t.Worktree)
	if !exists {
		return p.salvageLinkedWorktree(t, c)
	}
	if found.read(busyFile) != p.Pool.owner(t.ID) {
		return nil // It had been released, so its work is saved.
	}
	if err := found.hiddenFiles().putBack(); err != nil {
		return err
	}
	clone := p.Pool.open(found)
	defer clone.Close()
	now, err := clone.Files.Snapshot()
	if err != nil {
		return err
	}
	if t.Phase == event.PhaseChecking {
		// The task's mark was there only for the checks to see.
		now.Tree, err = clone.Files.Overlay(now.Tree, t.Base, p.Plans.Files().InGit())
		if err != nil {
			return err
		}
	}
	if err := p.saveSalvaged(t, c, now); err != nil {
		return err
	}
	return p.Pool.free(found, now)
}

func (p *Provider) saveSalvaged(t event.Task, c event.Checkpoint, now gitops.Snapshot) error {
	if latest := p.Recorder.Checkpoint(t.Latest); latest.Worktree {
		if saved, err := p.Timeline.Repo.TreeOf(latest.Commit); err != nil || saved == now.Tree {
			return err
		}
	}
	c.Head = t.Base
	c.After = t.After
	c.Tip = recorder.Read(p.Recorder, func(s *event.State) string {
		if t.After != "" {
			return s.Checkpoint(s.Current).Tip
		}
		base := slices.IndexFunc(s.Checkpoints, func(c event.Checkpoint) bool { return c.Commit == t.Base })
		return s.Checkpoints[max(base, 0)].Tip
	})
	_, err := p.Timeline.SaveWorktree(c, now.Tree, t.Base)
	return err
}

// salvageLinkedWorktree is salvagePrivate for a run that the first release has stored, whose parallel tasks worked in git's linked worktrees.
func (p *Provider) salvageLinkedWorktree(t event.Task, c event.Checkpoint) error {
	// A linked worktree has a file of that name, where a workspace has a folder.
	if info, err := os.Stat(filepath.Join(t.Worktree, ".git")); err != nil || info.IsDir() {
		return nil // It is gone, so its last checkpoint is all that there is.
	}
	repo, err := gitops.Open(t.Worktree)
	if err != nil {
		return err
	}
	defer repo.Close()
	files := gitops.NewWorkTree(repo, "", p.Timeline.Vault)
	files.IsSecret = p.Checkout.Files().IsSecret
	if err := files.LoadUntracked(); err != nil {
		return err
	}
	now, err := files.Snapshot()
	if err != nil {
		return err
	}
	if err := p.saveSalvaged(t, c, now); err != nil {
		return err
	}
	if slices.ContainsFunc(now.LeftOut, func(x gitops.Exclusion) bool { return !gitops.Regenerated(x.Path, true) }) {
		p.Recorder.Warn("", "The worktree "+t.Worktree+" is kept, since it has files that no commit may hold.")
		return nil
	}
	saved, err := p.Timeline.Keep(now.Tree, "a worktree before its removal", t.Base)
	if err != nil {
		return err
	}
	return p.Timeline.Repo.RemoveLinkedWorktree(saved, t.Worktree)
}
