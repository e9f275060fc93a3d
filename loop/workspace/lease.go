package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ralph/gitops"
	"ralph/loop/workspace/equip"
)

// slotHistory is what this process knows of a slot's last use.
type slotHistory struct {
	filledAt string // the commit that its last task started from
	heldTree string // the files that its last task left
	setUpAt  string // the commit that the user's set-up command last ran for
}

// lease is a workspace while one task or job has it.
type lease struct {
	pool     *Pool
	slot     slot
	history  *slotHistory
	clone    *gitops.Clone
	template *gitops.CloneTemplate
	// hasNewInstructions says that a session which was prepared for this folder may have read other instruction files.
	hasNewInstructions bool
}

func (l *lease) fill(from origin) error {
	base, commit := from.base, from.latest
	files := l.clone.Files
	_, rootErr := os.Stat(files.Root)
	if !l.slot.has(readyFile) || rootErr != nil {
		if err := l.create(commit); err != nil {
			return err
		}
	} else if err := l.refill(base, commit); err != nil {
		return err
	}
	l.history.filledAt = base
	if err := l.clone.MeasureFrom(base); err != nil {
		return err
	}
	if commit != base {
		if err := l.clone.Unstage(base, commit); err != nil {
			return err
		}
	} else if err := l.clone.DropStash(); err != nil {
		return err
	}
	return l.clone.ResetAgentsGit(l.template, l.pool.checkout.Branch, from.agentsHead(l.pool.recorder))
}

// create makes the workspace anew. A slot that never became ready has had no task in it.
func (l *lease) create(commit string) error {
	if err := (Stored{Dir: l.slot.dir}).Remove(); err != nil {
		return err
	}
	// The copies of the user's secrets lie in it.
	if err := os.MkdirAll(l.slot.dir, 0o700); err != nil {
		return err
	}
	slow := time.AfterFunc(time.Second, func() {
		l.pool.recorder.Notice("", "Making a workspace in "+l.slot.root()+". It is kept for later runs.")
	})
	defer slow.Stop()
	if err := l.clone.Create(commit); err != nil {
		return err
	}
	return l.slot.write(readyFile, commit)
}

// instructionFiles are those that an agent reads when it makes a session.
var instructionFiles = []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github", ".claude", ".agents"}

// refill changes only the files that differ from what the last task left.
func (l *lease) refill(base, commit string) error {
	files := l.clone.Files
	// A crash during the checks leaves files hidden.
	if err := l.PutBack(); err != nil {
		return err
	}
	// The commit that an earlier run left HEAD at may be gone by now.
	if err := l.clone.MeasureFrom(base); err != nil {
		return err
	}
	if l.hasOutlivedItsObjects() {
		if err := l.clone.Reindex(base); err != nil {
			return err
		}
	}
	was, err := files.Snapshot()
	if err != nil {
		return err
	}
	if before := l.history.filledAt; before != "" {
		l.hasNewInstructions = differIn(files.Repo, before, commit, instructionFiles) || differIn(files.Repo, was.Tree, commit, instructionFiles)
	}
	wanted, err := files.TreeOf(commit)
	if err != nil || was.Tree == wanted && len(was.Entries) == 0 {
		return err
	}
	saved, err := l.pool.timeline.Keep(was.Tree, "a workspace before its next task", base)
	if err != nil {
		return err
	}
	_, err = files.Restore(saved, commit)
	return err
}

// hasOutlivedItsObjects says that the repository lacks what an earlier run left in the workspace, as after it was deleted and cloned again.
func (l *lease) hasOutlivedItsObjects() bool {
	held := l.slot.read(heldFile)
	if held == "" || l.history.filledAt != "" {
		return false
	}
	_, err := l.clone.Files.TreeOf(held)
	return err != nil
}

func (l *lease) equipOptions(commit string) equip.Options {
	files := l.clone.Files
	return equip.Options{
		Checkout: l.pool.checkout.Repo,
		Slot:     l.slot.dir,
		Shared:   l.pool.shared,
		Skip:     func(path string) bool { return files.IsPlanFile(path) || files.HasFile(commit, path) },
	}
}

// equip gives the workspace, which holds a commit, copies of what the checkout has besides its tracked files.
func (l *lease) equip(ctx context.Context, commit string) (equip.Report, error) {
	options := l.equipOptions(commit)
	options.Progress = showProgress(l.pool.recorder)
	report, err := equip.Equip(ctx, options)
	if err != nil {
		// What has been copied so far is still the user's.
		l.clone.Files.StaysOut = isCopyIn(equip.Recorded(l.slot.dir))
		return report, causeOr(ctx, err)
	}
	l.clone.Files.StaysOut = isCopyIn(report)
	sayWhatDiffers(l.pool.recorder, report)
	if report.FilledLFS {
		// Each snapshot would otherwise read all those files again.
		return report, l.clone.AdoptIndex()
	}
	return report, nil
}

// clearUnlandedWork takes away the ignored files that a task which has not landed has made in the workspace.
func (l *lease) clearUnlandedWork(ctx context.Context, commit string) error {
	marker, err := os.Stat(filepath.Join(l.slot.dir, unlandedFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	moved, err := equip.SetAsideNewFiles(ctx, l.equipOptions(commit), marker.ModTime())
	sayWhatIsSetAside(l.pool.recorder, moved)
	if err != nil {
		return causeOr(ctx, err)
	}
	if len(moved) > 0 {
		// The task may only have rewritten a file that the user's set-up command makes.
		l.history.setUpAt = ""
	}
	return l.slot.write(unlandedFile, "")
}

// markLanded keeps the ignored files of the slot's task for the next, which builds on its work.
func (l *lease) markLanded() {
	_ = l.slot.write(unlandedFile, "") // If the mark stays, those files are only set aside.
	l.slot.noteLanding()
}

// claim keeps the slot for a task, across a crash too, until its work is saved.
func (l *lease) claim(task string) error { return l.slot.write(busyFile, l.pool.owner(task)) }

// release frees the slot, whose work is in a checkpoint. last is the workspace's last snapshot.
func (l *lease) release(last gitops.Snapshot) {
	defer l.giveBack()
	l.noteHeld(last.Tree)
	if err := l.pool.free(l.slot, last); err != nil {
		l.pool.recorder.Warn("", "The workspace "+l.slot.root()+" cannot be used again: "+err.Error())
	}
}

// noteHeld records the tree, or the commit, that the workspace is left with.
func (l *lease) noteHeld(tree string) {
	l.history.heldTree = tree
	_ = l.slot.write(heldFile, tree) // Only a later run reads it, to tell whether it has to install.
}

func (l *lease) giveBack() {
	l.clone.Close()
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	delete(l.pool.leased, l.slot.dir)
}
