package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// Pool makes a run's worktrees, hands them from one task to the next, and removes them. They lie in
// the user's cache folder, where no tool that walks the project finds them. It is safe for concurrent use.
type Pool struct {
	run      string
	checkout *gitops.WorkTree
	timeline *checkpoint.Timeline
	recorder *recorder.Recorder

	adding sync.Mutex // git trips over a worktree that another git is adding

	mu   sync.Mutex
	free []folder
}

// folder is a worktree's place, and what it has been used for.
type folder struct {
	dir      string
	filledAt string // the commit that its last task started from
	setUpAt  string // the commit that its dependencies were installed for
}

// NewPool returns the pool of the run with that id.
func NewPool(run string, checkout *gitops.WorkTree, timeline *checkpoint.Timeline) *Pool {
	return &Pool{run: run, checkout: checkout, timeline: timeline, recorder: timeline.Recorder}
}

func (p *Pool) parentDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "ralph", "worktrees", p.run), err
}

func isWorktree(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

func (p *Pool) takeFolder() (folder, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.free) - 1; last >= 0 {
		taken := p.free[last]
		p.free = p.free[:last]
		return taken, nil
	}
	parent, err := p.parentDir()
	if err != nil {
		return folder{}, err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return folder{}, err
	}
	dir, err := os.MkdirTemp(parent, "")
	return folder{dir: dir}, err
}

// open opens the worktree in a folder, and makes it at the commit if it is not there. It goes by the
// stored list of the user's untracked files, and so need not wait for a task that is using the checkout.
func (p *Pool) open(dir, commit string) (*gitops.WorkTree, error) {
	model := gitops.NewWorkTree(p.checkout.Repo, "", p.checkout.Vault)
	model.IsSecret = p.checkout.IsSecret
	model.IsPlanFile = p.checkout.IsPlanFile
	if err := model.LoadUntracked(); err != nil {
		return nil, err
	}
	p.adding.Lock()
	defer p.adding.Unlock()
	return model.Worktree(dir, commit)
}

// instructionFiles are those that an agent reads when it makes a session.
var instructionFiles = []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github", ".claude", ".agents"}

// lease is a worktree while one task has it.
type lease struct {
	pool   *Pool
	folder folder
	files  *gitops.WorkTree
	// hasNewInstructions says that a session which was prepared for this folder may have read other instruction files.
	hasNewInstructions bool
}

// lease returns a worktree with HEAD at base, and the files of a commit that builds on it.
func (p *Pool) lease(base, commit string) (*lease, error) {
	taken, err := p.takeFolder()
	if err != nil {
		return nil, err
	}
	files, err := p.open(taken.dir, base)
	if err != nil {
		return nil, err
	}
	leased := &lease{pool: p, folder: taken, files: files}
	if err := leased.fill(base, commit); err != nil {
		files.Close()
		return nil, err
	}
	return leased, nil
}

func (l *lease) fill(base, commit string) error {
	was, err := l.files.Snapshot()
	if err != nil {
		return err
	}
	if before := l.folder.filledAt; before != "" {
		repo := l.files.Repo
		l.hasNewInstructions = differIn(repo, before, commit, instructionFiles) || differIn(repo, was.Tree, commit, instructionFiles)
	}
	l.folder.filledAt = base
	wanted, err := l.files.ReadCommit(commit)
	if err != nil || was.Head == base && was.Tree == wanted.Tree {
		return err
	}
	saved, err := l.pool.timeline.Keep(was.Tree, "a worktree before its next task", base)
	if err != nil {
		return err
	}
	if _, err := l.files.Restore(saved, commit); err != nil {
		return err
	}
	return l.files.ResetHead(base, "")
}

// release gives the worktree to the next task, unless it holds work that no checkpoint has.
func (l *lease) release(saved bool) {
	defer l.files.Close()
	if !saved {
		return
	}
	now, err := l.files.Snapshot()
	if err != nil || l.pool.keepIfNeeded(l.files.Root, now) {
		return
	}
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	l.pool.free = append(l.pool.free, l.folder)
}

// keptSuffix names the file beside a worktree that keeps it from being removed.
const keptSuffix = ".kept"

// keepIfNeeded keeps a worktree for good if it has files that no commit may hold, such as a secret, and reports whether it has.
func (p *Pool) keepIfNeeded(dir string, now gitops.Snapshot) bool {
	var unsaved []string
	for _, leftOut := range now.LeftOut {
		if !gitops.Regenerated(leftOut.Path, true) {
			unsaved = append(unsaved, leftOut.Path)
		}
	}
	if len(unsaved) == 0 {
		return false
	}
	p.recorder.Warn("", fmt.Sprintf("The worktree %s is kept, since no commit may hold its %s.", dir, phrase.List(unsaved)))
	_ = os.WriteFile(dir+keptSuffix, nil, 0o600) // without it the next removal finds the same files, and says so again
	return true
}

// RemoveAll removes the run's worktrees, also those that a crash left, unless they hold work that is not saved. No task may be at work.
func (p *Pool) RemoveAll() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = nil
	parent, _ := p.parentDir() // without a cache folder there are none
	entries, _ := os.ReadDir(parent)
	cutShort := p.recorder.Running()
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		_, notKept := os.Stat(dir + keptSuffix)
		awaitsRecovery := slices.ContainsFunc(cutShort, func(t event.Task) bool { return filepath.Base(t.Worktree) == entry.Name() })
		if !entry.IsDir() || notKept == nil || awaitsRecovery {
			continue
		}
		if err := p.remove(dir); err != nil {
			p.recorder.Warn("", fmt.Sprintf("The worktree %s stays: %v", dir, err))
		}
	}
	_ = os.Remove(parent) // it goes only if it is empty
}

func (p *Pool) remove(dir string) error {
	if strings.HasSuffix(dir, gitops.RemovedSuffix) {
		return p.checkout.FinishRemoval(dir)
	}
	if !isWorktree(dir) {
		return os.Remove(dir) // git never got to it, so it is empty
	}
	files, err := p.open(dir, "")
	if err != nil {
		return err
	}
	now, err := files.Snapshot()
	files.Close()
	if err != nil || p.keepIfNeeded(dir, now) {
		return err
	}
	saved, err := p.timeline.Keep(now.Tree, "a worktree before its removal", now.Head)
	if err != nil {
		return err
	}
	return p.checkout.RemoveWorktree(saved, dir)
}
