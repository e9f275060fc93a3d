package checkpoint

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// KeepForGood keeps saved files until the user gives them up by name, and tells them so. what says what they are.
func (t *Timeline) KeepForGood(saved gitops.Saved, what string) error {
	name, err := gitops.ShelfOf(t.Repo).KeepForGood(saved, event.Printable(t.Recorder.Mask(what)))
	if err != nil {
		return fmt.Errorf("keep %s: %w", what, err)
	}
	t.Recorder.Notice("", fmt.Sprintf("Kept as commit %s until `ralph clean --drop %[1]s`: %s.", name, what))
	return nil
}

// KeepTakenOut is KeepForGood for changes that are about to leave the user's checkout. Nobody can tell whose they are.
func (t *Timeline) KeepTakenOut(saved gitops.Saved, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return t.KeepForGood(saved, phrase.List(paths)+" as your checkout had it before Ralph took changes out")
}

// KeepFile is KeepForGood for a file that git does not have, and that is about to be overwritten.
func (t *Timeline) KeepFile(name string) error {
	kept, err := gitops.ShelfOf(t.Repo).KeepCopy(name)
	if err == nil {
		t.announceCopy(kept)
	}
	return err
}

func (t *Timeline) announceCopy(kept gitops.Kept) {
	t.Recorder.Notice("", fmt.Sprintf("Kept as %s until `ralph clean --drop %s`: %s.", kept.Path, kept.Name, kept.What))
}

// keepUsersEdits keeps for good what a rollback is about to take back of the user's own commits and edits.
func (t *Timeline) keepUsersEdits(to int, saved gitops.Saved) error {
	undoesEdits := recorder.Read(t.Recorder, func(s *event.State) bool {
		undone, _ := s.Undoing(to)
		return slices.ContainsFunc(undone, func(c *event.Checkpoint) bool { return c.Kind == event.AtEdits })
	})
	if !undoesEdits {
		return nil
	}
	return t.KeepForGood(saved, "your commits and edits that a rollback took back")
}

// keepOutsideFiles keeps for good those of the plan's files outside git that are about to be replaced by these copies.
func (t *Timeline) keepOutsideFiles(copies map[string]string) error {
	for _, file := range slices.Sorted(maps.Keys(copies)) {
		if _, err := os.Stat(file); err != nil {
			continue
		}
		name, err := t.Vault.Put(file)
		if err == nil && name != copies[file] {
			err = t.KeepFile(file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
