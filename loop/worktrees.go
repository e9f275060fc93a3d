package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/plan"
)

// worktrees are where parallel tasks work. They lie in the user's cache, where no tool that walks the project finds them.
type worktrees struct {
	mu    sync.Mutex
	free  []string
	setUp map[string]string // by folder: the commit that its set-up was run at
}

func worktreeDir(run string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "ralph", "worktrees", run), err
}

func (r *Run) takeWorktree() (string, error) {
	r.worktrees.mu.Lock()
	defer r.worktrees.mu.Unlock()
	if n := len(r.worktrees.free); n > 0 {
		dir := r.worktrees.free[n-1]
		r.worktrees.free = r.worktrees.free[:n-1]
		return dir, nil
	}
	parent, err := worktreeDir(r.stored.ID)
	if err = errors.Join(err, os.MkdirAll(parent, 0o700)); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "")
}

// enterWorktree fills a worktree with the run as it stands, or with the attempt's last checkpoint.
func (a *attempt) enterWorktree(ctx context.Context) error {
	dir, err := a.takeWorktree()
	if err != nil {
		return err
	}
	release, err := a.takeTurn(ctx)
	if err != nil {
		return err
	}
	now, t := a.current(), a.task(a.id)
	a.base, a.tip = now.Commit, now.Tip
	if c := a.checkpoint(t.Latest); c.Worktree && !c.Undone && (t.Attempt == a.number || t.Attempt == 0) {
		a.base, a.tip, a.last = c.Head, c.Tip, c.Commit
	}
	a.space, err = a.home.Worktree(dir, a.base)
	if release(); err != nil {
		return err
	}
	a.space.Always = a.book.Load().inside
	was, err := a.space.Snapshot()
	if err != nil {
		return err
	}
	if _, err := a.space.Restore(was.Tree, cmp.Or(a.last, a.base)); err != nil {
		return err
	}
	if a.last != "" {
		a.conflicted, err = a.repo.Differing(a.base, a.last) // an earlier process may have left markers in any
	}
	return cmp.Or(err, a.space.Settle(a.base, ""))
}

// dependencyFiles are those whose change calls for the set-up again.
var dependencyFiles = []string{"package.json", "*.lock", "*-lock.*", "*.lockb", "pyproject.toml", "requirements*.txt", "Gemfile"}

// setUp installs what the project needs in a worktree that lacks it.
func (a *attempt) setUp(ctx context.Context) error {
	dir := a.space.Root
	a.worktrees.mu.Lock()
	at := a.worktrees.setUp[dir]
	a.worktrees.mu.Unlock()
	command := cmp.Or(a.settings.Setup, check.Setup(filepath.Join(dir, a.options.Dir)))
	if changed, _ := a.repo.Differing(cmp.Or(at, a.base), a.base); command == "" ||
		at != "" && !slices.ContainsFunc(changed, func(file string) bool { return check.Matches(dependencyFiles, file) }) {
		return nil
	}
	before, err := a.space.Snapshot()
	if err != nil {
		return err
	}
	c := check.Check{Check: config.Check{Name: "setup", Command: command}, Dir: a.options.Dir}
	// Its result is the folder's, not the tree's, so it is never reused.
	result, err := a.runCheck(ctx, a.id, c, a.space, dir+a.base)
	if err != nil {
		return err
	}
	if a.emit(a.id, result.CheckFinished); !result.OK() {
		return fmt.Errorf("`%s` failed in a new worktree: name a command that works with --setup\n%s", command, result.Output)
	}
	a.worktrees.mu.Lock()
	if a.worktrees.setUp == nil {
		a.worktrees.setUp = map[string]string{}
	}
	a.worktrees.setUp[dir] = a.base
	a.worktrees.mu.Unlock()
	_, err = a.space.Disown(before)
	return err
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
	a.worktrees.free = append(a.worktrees.free, a.space.Root)
}

// keptSuffix names the file beside a worktree that keeps it from being removed.
const keptSuffix = ".kept"

func (r *Run) holdsUnsaved(w *gitops.Workspace, now gitops.Snapshot) bool {
	var files []string
	for _, x := range now.LeftOut {
		if !gitops.Regenerated(x.Path, true) {
			files = append(files, x.Path)
		}
	}
	if len(files) > 0 {
		r.warn("", fmt.Sprintf("The worktree %s is kept, since no commit may hold its %s.", w.Root, guard.List(files)))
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
	r.worktrees.free, r.worktrees.setUp = nil, nil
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
	w, err := r.home.Worktree(t.Worktree, t.Base)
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

// revertPlan takes back what the agent wrote into a worktree's copy of the plan, which would only conflict.
// A mark on its own task is a claim.
func (a *attempt) revertPlan(w guard.Work) (claimed, wrote bool, err error) {
	b := a.book.Load()
	var paths []string
	for _, c := range w.Changes {
		if b.inside[c.Path] || b.inside[c.From] {
			paths = append(paths, c.Path, cmp.Or(c.From, c.Path))
		}
	}
	if len(paths) == 0 {
		return false, false, nil
	}
	src := b.src
	src.Root = a.space.Root
	if p, err := plan.Load(src); err == nil {
		claimed = slices.ContainsFunc(p.Tasks, func(t plan.Task) bool { return t.ID == a.id && t.Done })
	}
	kept, err := a.keepTree(w.Tree, "with a change to the plan", a.base)
	if err != nil {
		return false, false, err
	}
	a.found(a.id, event.Repaired, fmt.Sprintf("in a parallel run only Ralph writes %s; the change is taken back, and kept as commit %.12s", paths[0], kept))
	return claimed, true, a.space.Checkout(a.base, slices.Compact(paths))
}
