package checkpoint

import (
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/secret"
)

// Importer takes in what the user has done in their checkout while no task worked there: their commits,
// their edits and their changes to the plan. Each gets a checkpoint, so that no task takes it in or sets it aside.
type Importer struct {
	checkout *Checkout
	files    *gitops.WorkTree
	timeline *Timeline
	recorder *recorder.Recorder
	plans    *planstore.Store
	secrets  *secret.Set
}

// NewImporter returns an importer that adds the secrets of the files that it finds to a set.
func NewImporter(checkout *Checkout, secrets *secret.Set) *Importer {
	timeline := checkout.timeline
	return &Importer{checkout: checkout, files: checkout.files, timeline: timeline, recorder: timeline.Recorder, plans: timeline.Plans, secrets: secrets}
}

// NewFiles says whose the untracked files are that Ralph has not seen before.
type NewFiles bool

// New files are the user's alone, and stay out of commits, or they are edits to the project like any other.
const (
	NewFilesStayUntracked NewFiles = true
	NewFilesAreEdits      NewFiles = false
)

// Start makes a run's first checkpoint, of the checkout just as the user has it, and then imports their edits.
func (im *Importer) Start() error {
	now, err := im.snapshot(NewFilesStayUntracked)
	if err != nil {
		return err
	}
	start := event.Checkpoint{Kind: event.AtStart, Subject: im.timeline.Messages.Subject("start")}
	if _, _, err := im.checkout.Save(start, now); err != nil {
		return err
	}
	return im.importSnapshot(now)
}

// Import takes in all that has changed since the current checkpoint.
func (im *Importer) Import(newFiles NewFiles) error {
	now, err := im.snapshot(newFiles)
	if err != nil {
		return err
	}
	return im.importSnapshot(now)
}

// snapshot looks at the checkout once the files that git does not have are copied.
func (im *Importer) snapshot(newFiles NewFiles) (gitops.Snapshot, error) {
	uncopied, err := im.files.CopyUntracked(im.recorder.Current().Commit, bool(newFiles))
	if err != nil {
		return gitops.Snapshot{}, fmt.Errorf("copy the untracked files: %w", err)
	}
	im.secrets.AddFiles(im.files.Root, im.files.UntrackedPaths())
	if len(uncopied) > 0 && im.recorder.FirstTime("uncopied files") {
		im.recorder.Notice("", "Too large for Ralph's private copies, so guarded but not restorable: "+phrase.List(uncopied)+".")
	}
	return im.checkout.snapshotOnBranch()
}

// unfinishedWork is what a task that was interrupted has left in the checkout. The zero value is none.
type unfinishedWork struct {
	task     string
	from, to string // the commits between which its changes lie
}

func (im *Importer) findUnfinishedWork() unfinishedWork {
	task, base := im.recorder.Unfinished()
	// A task that is marked as done has been finished by the user, so its work is theirs.
	if task == "" || im.recorder.Task(task).Status == event.Done {
		return unfinishedWork{}
	}
	return unfinishedWork{task: task, from: base.Commit, to: im.recorder.Current().Commit}
}

func (im *Importer) importSnapshot(now gitops.Snapshot) error {
	if err := im.plans.Reload(); err != nil {
		return err
	}
	work := im.findUnfinishedWork()
	if err := im.ImportCommits(now.Head); err != nil {
		return err
	}
	now, err := im.commitEdits(now, work)
	if err != nil {
		return err
	}
	if err := im.saveEditsBeneath(work, now); err != nil {
		return err
	}
	return im.checkout.SaveIfChanged(im.editsCheckpoint(work.task), now)
}

func (im *Importer) editsCheckpoint(task string) event.Checkpoint {
	return event.Checkpoint{Kind: event.AtEdits, Task: task, Subject: im.timeline.Messages.Subject("your edits")}
}

// ImportCommits puts the commits that have appeared on the branch, up to a tip, on the timeline, as they are.
func (im *Importer) ImportCommits(tip string) error {
	if tip == im.recorder.Head() || !im.checkout.commits {
		return nil
	}
	commits := event.Checkpoint{Kind: event.AtEdits, Commit: tip, Head: tip, Tip: tip, Subject: im.timeline.Messages.Subject("your commits")}
	_, _, err := im.timeline.add(commits, im.recorder.Current().Commit)
	return err
}

// commitEdits gives the user's edits to the project a commit of their own on the branch, and returns the checkout
// after that. It runs no hooks, which might change the user's files.
func (im *Importer) commitEdits(now gitops.Snapshot, work unfinishedWork) (gitops.Snapshot, error) {
	if !im.checkout.commits {
		return now, nil
	}
	tree, err := im.editedTree(now, work)
	if err != nil || tree == "" {
		return now, err
	}
	if _, err := im.checkout.keepStaged(now); err != nil {
		return now, err
	}
	edits := im.editsCheckpoint("")
	message := im.timeline.Messages.forBranch(edits.Subject, "edits made outside the tasks")
	commit, err := im.files.CommitForBranch(tree, message, now.Head)
	if err != nil {
		return now, fmt.Errorf("commit your edits: %w", err)
	}
	if err := im.files.ResetHead(commit, ""); err != nil {
		return now, err
	}
	edits.Commit = commit
	edits.Head = commit
	edits.Tip = commit
	if _, _, err := im.timeline.add(edits, now.Head); err != nil {
		return now, err
	}
	return im.files.Snapshot()
}

// editedTree is the branch's tree with the user's edits, or "" if there are none.
// Beside a task's unfinished work, those are the changes to the files that the task has not touched.
func (im *Importer) editedTree(now gitops.Snapshot, work unfinishedWork) (string, error) {
	if work.task != "" {
		work.from = now.Head
		return im.editsBeside(work, now.Head, now.Tree, im.plans.Files().Owns)
	}
	edited, err := im.plans.Edited(now.Head, now.Tree)
	if err != nil || len(edited) == 0 {
		return "", err
	}
	return now.Tree, nil
}

// saveEditsBeneath makes a checkpoint, beneath a task's unfinished work, of the user's edits that no commit took:
// those to a check script, or any with --no-commit. Otherwise they would be judged, repaired or set aside as the agent's.
func (im *Importer) saveEditsBeneath(work unfinishedWork, now gitops.Snapshot) error {
	if work.task == "" {
		return nil
	}
	_, base := im.recorder.Unfinished()
	tree, err := im.editsBeside(work, base.Commit, now.Tree, im.plans.Files().Has)
	if err != nil || tree == "" {
		return err
	}
	now.Tree = tree
	_, _, err = im.checkout.Save(im.editsCheckpoint(""), now)
	return err
}

// editsBeside is base with those changes of a tree that are to files which the work has not touched,
// and which are not to be skipped. It is "" if there are none.
func (im *Importer) editsBeside(work unfinishedWork, base, tree string, skip func(path string) bool) (string, error) {
	changed, err := im.files.ChangedPaths(base, tree)
	if err != nil {
		return "", err
	}
	touched, err := im.files.ChangedPaths(work.from, work.to)
	if err != nil {
		return "", err
	}
	edited := slices.DeleteFunc(changed, func(path string) bool {
		_, isTouched := slices.BinarySearch(touched, path)
		return isTouched || skip(path)
	})
	if len(edited) == 0 {
		return "", nil
	}
	return im.files.Overlay(base, tree, edited)
}
