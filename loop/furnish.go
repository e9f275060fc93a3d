package loop

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"ralph/config"
	"ralph/loop/check"
)

// enterWorktree fills a worktree with the run as it stands, or with the attempt's last checkpoint.
func (a *attempt) enterWorktree() (err error) {
	if a.worktree, err = a.takeWorktree(); err != nil {
		return err
	}
	now, t := a.current(), a.task(a.id)
	a.base, a.tip = now.Commit, now.Tip
	if c := a.checkpoint(t.Latest); c.Worktree && !c.Undone && (t.Attempt == a.number || t.Attempt == 0) {
		a.base, a.tip, a.last = c.Head, c.Tip, c.Commit
	}
	if a.space, err = a.openWorktree(a.worktree.dir, a.base); err != nil {
		return err
	}
	a.space.Always = a.book.Load().inside
	was, err := a.space.Snapshot()
	if err != nil {
		return err
	}
	a.dropStale(was.Tree)
	if fresh, _ := a.repo.ReadCommit(a.base); a.last == "" && was.Head == a.base && was.Tree == fresh.Tree {
		return nil
	}
	if _, err := a.space.Restore(was.Tree, cmp.Or(a.last, a.base)); err != nil {
		return err
	}
	if a.last != "" {
		a.conflicted, err = a.repo.ChangedPaths(a.base, a.last) // an earlier process may have left markers in any
	}
	return cmp.Or(err, a.space.ResetHead(a.base, ""))
}

// instructionFiles are those that Copilot reads when it makes a session.
var instructionFiles = []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github", ".claude", ".agents"}

// dropStale drops the prepared sessions if the one for this worktree may have read other instructions than it is to hold now.
func (a *attempt) dropStale(left string) {
	if before := a.worktree.filled; before != "" && (a.differs(before, instructionFiles) || a.differs(left, instructionFiles)) {
		a.runtime.Forget()
	}
	a.worktree.filled = a.base
}

// differs reports whether one of the files is otherwise in the tree than where the attempt starts.
func (a *attempt) differs(tree string, globs []string) bool {
	changed, err := a.repo.ChangedPaths(tree, cmp.Or(a.last, a.base))
	return err != nil || slices.ContainsFunc(changed, func(file string) bool { return check.Matches(globs, file) })
}

// dependencyFiles are those whose change calls for the set-up again.
var dependencyFiles = []string{"package.json", "*.lock", "*-lock.*", "*.lockb", "pyproject.toml", "requirements*.txt", "Gemfile"}

// setUp installs what the project needs in a worktree that lacks it.
func (a *attempt) setUp(ctx context.Context) error {
	dir, at := a.space.Root, a.worktree.readyAt
	command := cmp.Or(a.settings.Setup, check.Setup(filepath.Join(dir, a.options.Dir)))
	if command == "" || at != "" && !a.differs(at, dependencyFiles) {
		return nil
	}
	before, err := a.space.Snapshot()
	if err != nil {
		return err
	}
	c := check.Check{Check: config.Check{Name: "setup", Command: command}, Dir: a.options.Dir}
	// Its result is the folder's, not the tree's, so it is never reused.
	result, err := a.runCheck(ctx, a.id, c, a.space, dir+at+a.base)
	if err != nil {
		return err
	}
	if a.emit(a.id, result.CheckFinished); !result.OK() {
		return fmt.Errorf("`%s` failed in a new worktree: name a command that works with --setup\n%s", command, result.Output)
	}
	a.worktree.readyAt = cmp.Or(a.last, a.base)
	_, err = a.space.IgnoreByproducts(before)
	return err
}
