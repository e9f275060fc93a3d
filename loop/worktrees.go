package loop

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// worktrees are where parallel tasks work. They lie in the user's cache, where no tool that walks the project finds them.
type worktrees struct {
	adding sync.Mutex // git trips over a worktree that another git is adding

	mu   sync.Mutex
	free []worktree
}

// worktree is one of them, and what it has been used for.
type worktree struct {
	dir     string
	filled  string // the commit that its last task started from
	readyAt string // the commit that its set-up was run at
}

func worktreeDir(run string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "ralph", "worktrees", run), err
}

func (r *Run) takeWorktree() (w worktree, err error) {
	r.worktrees.mu.Lock()
	defer r.worktrees.mu.Unlock()
	if n := len(r.worktrees.free); n > 0 {
		w, r.worktrees.free = r.worktrees.free[n-1], r.worktrees.free[:n-1]
		return w, nil
	}
	parent, err := worktreeDir(r.stored.ID)
	if err = errors.Join(err, os.MkdirAll(parent, 0o700)); err == nil {
		w.dir, err = os.MkdirTemp(parent, "")
	}
	return w, err
}

// openWorktree goes by the stored list of loose files, and so need not wait for a task that is landing.
func (r *Run) openWorktree(dir, commit string) (*gitops.WorkTree, error) {
	home := gitops.NewWorkTree(r.repo, "", r.home.Vault)
	home.IsSecret = r.secrets.In
	if err := home.LoadUntracked(); err != nil {
		return nil, err
	}
	r.worktrees.adding.Lock()
	defer r.worktrees.adding.Unlock()
	return home.Worktree(dir, commit)
}

// leave gives the worktree to the next task, unless it holds work that no checkpoint has.
func (a *attempt) leave() {
	if a.atHome {
		return
	}
	defer a.space.Close()
	now, err := a.space.Snapshot()
	if !a.saved && a.task(a.id).Status != event.Done || err != nil || a.holdsUnsaved(a.space, now) {
		return
	}
	a.worktrees.mu.Lock()
	defer a.worktrees.mu.Unlock()
	a.worktrees.free = append(a.worktrees.free, a.worktree)
}

// keptSuffix names the file beside a worktree that keeps it from being removed.
const keptSuffix = ".kept"

func (r *Run) holdsUnsaved(w *gitops.WorkTree, now gitops.Snapshot) bool {
	var files []string
	for _, x := range now.LeftOut {
		if !gitops.Regenerated(x.Path, true) {
			files = append(files, x.Path)
		}
	}
	if len(files) > 0 {
		r.warn("", fmt.Sprintf("The worktree %s is kept, since no commit may hold its %s.", w.Root, phrase.List(files)))
		r.complain(os.WriteFile(w.Root+keptSuffix, nil, 0o600))
	}
	return len(files) > 0
}

// removeWorktrees removes all of the run's, also those that a crash left, unless they hold work that no checkpoint has.
func (r *Run) removeWorktrees() {
	parent, _ := worktreeDir(r.stored.ID) // without a cache folder there are none
	entries, _ := os.ReadDir(parent)
	unsaved := peek(r, running)
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if _, err := os.Stat(dir + keptSuffix); entry.IsDir() && err != nil &&
			!slices.ContainsFunc(unsaved, func(t event.Task) bool { return filepath.Base(t.Worktree) == entry.Name() }) {
			r.complain(r.repo.RemoveWorktree(dir))
		}
	}
	r.worktrees.free = nil
}

// saveWorktree makes a checkpoint of a worktree, whose Head is the commit that the work builds on.
func (r *Run) saveWorktree(c event.Checkpoint, tree, base, tip, parent string) (event.Checkpoint, error) {
	c.Worktree, c.Head, c.Tip = true, base, tip
	if err := r.commitPrivately(&c, tree, parent); err != nil {
		return c, err
	}
	return r.place(c, parent)
}

// recoverWorktree saves what a crash left in a task's worktree.
func (r *Run) recoverWorktree(t event.Task, c event.Checkpoint) error {
	if _, err := os.Stat(filepath.Join(t.Worktree, ".git")); err != nil || t.Phase == event.PhaseLanding {
		return nil //nolint:nilerr // its last checkpoint is all that there is
	}
	w, err := r.openWorktree(t.Worktree, t.Base)
	if err != nil {
		return err
	}
	defer w.Close()
	now, err := w.Snapshot()
	if err != nil {
		return err
	}
	tip := peek(r, func(s *event.State) string {
		i := slices.IndexFunc(s.Checkpoints, func(c event.Checkpoint) bool { return c.Commit == t.Base })
		return s.Checkpoints[max(i, 0)].Tip
	})
	r.holdsUnsaved(w, now)
	_, err = r.saveWorktree(c, now.Tree, t.Base, tip, t.Base)
	return err
}
