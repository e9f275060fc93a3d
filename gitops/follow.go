package gitops

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
)

// InTheWay is the error of a move that would have overwritten something of the user's. Nothing has been changed.
type InTheWay struct{ What string }

func (e *InTheWay) Error() string { return e.What }

// Move takes a checkout that someone is using from one state of a run to the next.
type Move struct {
	Branch string
	// From is the commit that the branch is at, and To the one that it goes to. They may be the same.
	From, To string
	// Carried are files that move whether a commit has them or not, such as a plan that is not tracked yet.
	// They become as they are in Want. They are overwritten only while they are as in Known.
	Carried []string
	Known   Saved
	Want    string
}

// Mover moves a checkout that someone is using, and its branch. Where that would lose anything it refuses, with an *InTheWay.
type Mover struct{ repo *Repo }

// NewMover returns the mover of a checkout.
func NewMover(repo *Repo) Mover { return Mover{repo: repo} }

// Follow moves the checkout, which is on the branch, and loses nothing. It uses git's two-way merge, which keeps edits to all
// other files and refuses if one of them is in the way. Unlike `git merge` that never moves whichever branch is checked out,
// so it is safe even if the user switches at that moment. It can be repeated after a crash.
func (m Mover) Follow(move Move) error {
	if err := move.Known.check(); err != nil {
		return err
	}
	onDisk, err := m.repo.Observe(move.Known.tree, move.Carried)
	if err != nil {
		return err
	}
	edited, err := m.repo.changedAmong(move.Known.tree, onDisk, move.Carried)
	if err != nil {
		return err
	}
	stale, err := m.repo.changedAmong(onDisk, move.Want, move.Carried)
	if err != nil {
		return err
	}
	for _, file := range stale {
		if slices.Contains(edited, file) && m.repo.Has(onDisk, file) || m.isBlocked(file, move.Known.tree) {
			return &InTheWay{What: "your edit to " + file + " is in the way"}
		}
	}
	if move.From != move.To {
		stale, err = m.followCommits(move, onDisk, stale)
		if err != nil {
			return err
		}
	}
	return m.writeFrom(move.Want, stale)
}

// followCommits moves the branch, the index and the files that are clean. It returns the carried files that are still to be written.
func (m Mover) followCommits(move Move, onDisk string, stale []string) ([]string, error) {
	moving, err := m.repo.ChangedPaths(move.From, move.To)
	if err != nil {
		return nil, err
	}
	uncommitted, err := m.repo.changedAmong(move.From, onDisk, move.Carried)
	if err != nil {
		return nil, err
	}
	// Git would refuse to touch these, so they are left out of its merge.
	byHand := slices.DeleteFunc(slices.Clone(uncommitted), func(file string) bool { return !slices.Contains(moving, file) })
	if err := m.checkRoomFor(move, moving, byHand); err != nil {
		return nil, err
	}
	if err := m.moveFilesAndBranch(move, byHand); err != nil {
		return nil, err
	}
	beyondCommit, err := m.repo.changedAmong(move.To, move.Want, move.Carried)
	isStillStale := func(file string) bool { return slices.Contains(uncommitted, file) || !slices.Contains(moving, file) }
	stale = slices.DeleteFunc(stale, func(file string) bool { return !isStillStale(file) })
	return slices.Concat(stale, beyondCommit), err
}

// moveFilesAndBranch only stages the files that are moved by hand.
func (m Mover) moveFilesAndBranch(move Move, byHand []string) error {
	from, err := m.repo.Overlay(move.From, move.To, byHand)
	if err != nil {
		return err
	}
	if err := m.stageFrom(move.To, byHand); err != nil {
		return err
	}
	if err := m.mergeTwoWay(from, move.To); err != nil {
		return errors.Join(err, m.stageFrom(move.From, byHand))
	}
	err = m.moveBranch(move.Branch, move.From, move.To)
	if _, overtaken := errors.AsType[*InTheWay](err); overtaken {
		// The user has committed at this very moment. If git refuses the way back, the files are only staged changes.
		_ = m.takeBack(move, from, byHand)
	}
	return err
}

// takeBack reverses a merge from a tree, except in the files that the user's commit has taken in.
func (m Mover) takeBack(move Move, from string, byHand []string) error {
	committed, err := m.repo.ChangedPaths(move.From, "HEAD")
	if err != nil {
		return err
	}
	back, err := m.repo.Overlay(from, move.To, committed)
	if err != nil {
		return err
	}
	if err := m.mergeTwoWay(move.To, back); err != nil {
		return err
	}
	return m.stageFrom("HEAD", byHand)
}

// checkRoomFor finds what git would not protect: an ignored file where a new one goes, and a staged version of a carried file.
func (m Mover) checkRoomFor(move Move, moving, byHand []string) error {
	var occupied []string
	for _, file := range moving {
		if !slices.Contains(byHand, file) && m.repo.Has(move.To, file) {
			occupied = append(occupied, m.untrackedAt(file, move.From)...)
		}
	}
	ignored, err := m.repo.Ignored(occupied)
	if err != nil {
		return err
	}
	if len(ignored) > 0 {
		return &InTheWay{What: "your ignored file " + ignored[0] + " is in the way"}
	}
	if len(byHand) == 0 {
		return nil
	}
	status, err := m.repo.Status()
	for _, entry := range status.Entries {
		if entry.Staged && entry.Unstaged && slices.Contains(byHand, entry.Path) && !m.isStagedAs(move.To, entry.Path) {
			return &InTheWay{What: "the version of " + entry.Path + " that you have staged is in the way"}
		}
	}
	return err
}

func (m Mover) isStagedAs(commit, file string) bool {
	_, err := m.repo.git("diff-index", "--cached", "--quiet", commit, "--", file)
	return err == nil
}

// untrackedAt lists what is on disk, and not in a tree, that a file at the path would replace:
// a file there, the files of a folder there, or a file where one of its folders belongs.
func (m Mover) untrackedAt(file, tree string) []string {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(m.repo.Abs(dir)); err == nil && !info.IsDir() {
			file = dir
		}
	}
	if m.repo.HasFile(tree, file) {
		return nil
	}
	var found []string
	_ = filepath.WalkDir(m.repo.Abs(file), func(name string, entry fs.DirEntry, err error) error {
		if rel, _ := m.repo.Rel(name); err == nil && !entry.IsDir() && !m.repo.Has(tree, rel) {
			found = append(found, rel)
		}
		return nil // What cannot be read is for git to report.
	})
	return found
}

// isBlocked reports whether writing a file would replace a folder, or a file above it, that a tree does not have.
func (m Mover) isBlocked(file, tree string) bool {
	return slices.ContainsFunc(m.untrackedAt(file, tree), func(other string) bool { return other != file })
}

func (m Mover) stageFrom(commit string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := m.repo.run(call{args: []string{"reset", "--quiet", commit, "--pathspec-from-file=-", "--pathspec-file-nul"}, stdin: joinNUL(paths)})
	return err
}

// refusedPath finds the file in git's refusal to merge.
var refusedPath = regexp.MustCompile(`(?m)^error: (?:Entry|Untracked working tree file|Updating) '(.*)' `)

func (m Mover) mergeTwoWay(from, to string) error {
	merge := call{args: []string{"read-tree", "-m", "-u", "--no-recurse-submodules", from, to}}
	if _, err := m.repo.run(merge); err == nil {
		return nil
	}
	// A file that has only been touched looks edited until the index is refreshed.
	m.repo.refresh()
	_, err := m.repo.run(merge)
	failure, failed := errors.AsType[*Error](err)
	if !failed {
		return err
	}
	if match := refusedPath.FindStringSubmatch(failure.Output); match != nil {
		return &InTheWay{What: "your edit to " + match[1] + " is in the way"}
	}
	return &InTheWay{What: failure.Output}
}

// moveBranch moves a branch only if it is still at from.
func (m Mover) moveBranch(branch, from, to string) error {
	_, err := m.repo.git("update-ref", "-m", "ralph", heads+branch, to, from)
	if err != nil && m.repo.Tip(branch) != from {
		return &InTheWay{What: "the branch has moved just now"}
	}
	return err
}

// MoveIdleBranch moves a branch from one commit to another, unless some work tree has it checked out. from is "" for one that is gone.
func (m Mover) MoveIdleBranch(branch, from, to string) error {
	where, err := CheckoutOf(m.repo, branch)
	if err != nil {
		return err
	}
	if where != "" {
		return &InTheWay{What: "the branch is checked out in " + where}
	}
	return m.moveBranch(branch, from, to)
}

// writeFrom makes files what they are in a tree, or removes them, and leaves the index alone.
func (m Mover) writeFrom(tree string, paths []string) error {
	var present []string
	for _, file := range paths {
		if m.repo.HasFile(tree, file) {
			present = append(present, file)
		} else if err := m.removeWithEmptyFolders(file); err != nil {
			return fmt.Errorf("remove %s: %w", file, err)
		}
	}
	if len(present) == 0 {
		return nil
	}
	_, err := m.repo.run(call{
		args:   []string{"restore", "--source", tree, "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul"},
		config: []string{"core.hooksPath=" + os.DevNull},
		stdin:  joinNUL(present),
	})
	return err
}

func (m Mover) removeWithEmptyFolders(file string) error {
	if err := removeIfThere(m.repo.Abs(file)); err != nil {
		return err
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if os.Remove(m.repo.Abs(dir)) != nil {
			break // It is not empty.
		}
	}
	return nil
}
