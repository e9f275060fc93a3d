package plan

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"ralph/config/textfile"
)

// markChange is what a format proposes in order to mark one task.
type markChange struct {
	// edits apply to the plan's own text.
	edits []edit
	// inProgressFile asks that the task be added to, or taken from, ## Completed in PROGRESS.md.
	inProgressFile bool
	// companion is the change to one more file, or nil.
	companion *companion
	// isPlainSwap says that each edit swaps one mark for its opposite in a place where that can
	// mean nothing else. This is the usual case, and is spared a second reading of the plan.
	isPlainSwap bool
	// place is where the task stands, as ":line" or ":line:column", and advice is what
	// the user can do about it. Both are for the case that the change does not read back.
	place, advice string
}

// Mark records that a task is done, or takes that back, wherever its format keeps
// that. It reads the plan anew and changes only the bytes that must change.
//
// If it returns nil, Load shows the task's Done as asked, whatever its status was, and
// every other task as it was. If it returns an error, the files are as they were.
func Mark(src Source, id string, done bool) error {
	isFolder, err := src.isSpecFolder()
	if err != nil {
		return err
	}
	if isFolder {
		return markSpec(src, id, done)
	}
	in, err := src.readInput()
	if err != nil {
		return err
	}
	return markDocument(&markedFiles{plan: in, planBefore: in.Text}, id, done)
}

// markDocument makes the change in memory, and saves it only once it has read back as
// asked. Plans are written in too many ways to trust an edit unseen.
func markDocument(files *markedFiles, id string, done bool) error {
	doc, err := files.read()
	if err != nil {
		return err
	}
	before := *doc.parsed()
	index, err := before.indexOf(files.plan.Source, id)
	if err != nil {
		return err
	}
	task := before.entries[index].Task
	if !done && !task.Done {
		return nil
	}
	change := markChange{inProgressFile: true, advice: "save the plan in a file, and name that with --file"}
	if files.plan.Path != "" {
		change = doc.changeToMark(index, done)
	}
	if err := files.apply(change, task, done); err != nil {
		return err
	}
	if change.isPlainSwap {
		return files.save()
	}
	cause := files.checkMarked(&before, index, done)
	switch {
	case cause == nil:
		return files.save()
	case task.Done == done:
		// The change would only have tidied up, so the plan can do without it.
		return nil
	default:
		return fmt.Errorf("%s%s: cannot mark this task safely, as %w: %s", files.plan.name(), change.place, cause, change.advice)
	}
}

// indexOf finds the entry that is to be marked.
func (p *parsedPlan) indexOf(src Source, id string) (int, error) {
	for i := range p.entries {
		if p.entries[i].ID == id {
			return i, nil
		}
	}
	return 0, missingTaskError(src, id)
}

func missingTaskError(src Source, id string) error {
	return fmt.Errorf("%s no longer has the task %q: put it back, or run the plan again as it is now", src.name(), id)
}

// markedFiles holds a plan and PROGRESS.md in memory while a task is marked.
type markedFiles struct {
	plan       input
	planBefore textfile.Text
	// progress is nil until it is needed.
	progress        *progress
	progressChanged bool
}

func (f *markedFiles) read() (document, error) { return readDocument(f.plan, f.getProgress) }

func (f *markedFiles) getProgress() (*progress, error) {
	if f.progress != nil {
		return f.progress, nil
	}
	var err error
	f.progress, err = openProgress(f.plan.Root)
	return f.progress, err
}

// apply makes a change in memory.
func (f *markedFiles) apply(change markChange, task Task, done bool) error {
	f.plan.Body = applyEdits(f.plan.Body, change.edits)
	f.plan.pending = change.companion
	planIsProgress := isSameFile(f.plan.file(), ProgressPath(f.plan.Root))
	if planIsProgress {
		if err := f.setProgressText(f.plan.Text); err != nil {
			return err
		}
	}
	if !change.inProgressFile {
		return nil
	}
	record, err := f.getProgress()
	if err != nil {
		return err
	}
	record.setCompleted(task, done, "")
	edited := record.editedText()
	if planIsProgress {
		f.plan.Text = edited
	} else {
		f.progressChanged = edited != record.file
	}
	return f.setProgressText(edited)
}

func (f *markedFiles) setProgressText(text textfile.Text) error {
	var err error
	f.progress, err = parseProgress(ProgressPath(f.plan.Root), text)
	return err
}

func isSameFile(path, otherPath string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	otherInfo, err := os.Stat(otherPath)
	return err == nil && os.SameFile(info, otherInfo)
}

// checkMarked reads the changed text back. Its error says how that differs from the
// plan before, other than by the state of the entry at index.
func (f *markedFiles) checkMarked(before *parsedPlan, index int, done bool) error {
	doc, err := f.read()
	if err != nil {
		return fmt.Errorf("the plan could not be read afterwards (%w)", err)
	}
	after := doc.parsed()
	if after.Format != before.Format || len(after.entries) != len(before.entries) {
		return errors.New("the plan would have other tasks afterwards")
	}
	for i := range before.entries {
		if i != index && !sameEntry(&before.entries[i], &after.entries[i]) {
			return fmt.Errorf("%q would change too", before.entries[i].Title)
		}
	}
	was, is := &before.entries[index], &after.entries[index]
	if is.Done != done {
		return fmt.Errorf("the state of %q would not change", was.Title)
	}
	// The body of a dropped task may say that it is dropped.
	if !sameIdentity(was, is) || is.Body != was.Body && !was.Dropped {
		return fmt.Errorf("the text of %q would change", was.Title)
	}
	return nil
}

// sameIdentity compares all that decides what a task is called and when it runs.
func sameIdentity(a, b *entry) bool {
	return a.ID == b.ID && a.Title == b.Title && a.priority == b.priority &&
		slices.Equal(a.needs, b.needs) && slices.Equal(a.mentions, b.mentions)
}

func sameEntry(a, b *entry) bool {
	sameState := a.Done == b.Done && a.Dropped == b.Dropped && a.Optional == b.Optional
	return sameState && sameIdentity(a, b) && a.Body == b.Body && slices.Equal(a.Criteria, b.Criteria)
}

// save writes the files that changed: all, or none.
func (f *markedFiles) save() error {
	var changed []companion
	if f.plan.Path != "" && f.plan.Text != f.planBefore {
		changed = append(changed, companion{f.plan.file(), &f.plan.Text})
	}
	if f.progressChanged {
		changed = append(changed, companion{f.progress.path, &f.progress.file})
	}
	if f.plan.pending != nil {
		changed = append(changed, *f.plan.pending)
	}
	return saveTogether(changed)
}
