package guard

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// restoreDeleted brings back the files from before the run that are gone, unless the user lets them go.
func (g *Guard) restoreDeleted(ctx context.Context, w *Work, mayDelete func(context.Context, []string) bool) error {
	tracked := g.lostTrackedFiles(w)
	untracked, allowed := g.missingUntrackedFiles(w)
	lost := slices.Concat(tracked, untracked)
	if len(lost) > 0 && mayDelete(ctx, lost) {
		return g.Work.MarkDeleted(append(allowed, untracked...))
	}

	if err := g.revert(w, tracked); err != nil {
		return err
	}
	w.Restored = tracked
	for _, path := range untracked {
		if g.Work.Untracked()[path].Copy == "" {
			w.addFinding(event.Suspect, path+" was deleted, and was past the size that Ralph keeps a copy of")
			allowed = append(allowed, path)
			continue
		}
		if err := g.Work.RestoreUntracked(path); err != nil {
			return err
		}
		w.Restored = append(w.Restored, path)
	}
	if len(w.Restored) > 0 {
		w.addFinding(event.Repaired, phrase.List(w.Restored)+" had been deleted, and is restored")
	}
	return g.Work.MarkDeleted(allowed)
}

// lostTrackedFiles lists the tracked files from before the run that the agent has deleted without leave.
func (g *Guard) lostTrackedFiles(w *Work) []string {
	var lost []string
	for _, change := range w.Changes {
		path := change.Path
		// In place, a file that is still on disk was only taken out of git. In a workspace, a folder has taken its place.
		if change.Status != gitops.Deleted || !g.Isolated && g.onDisk(path) {
			continue
		}
		_, wasUntracked := g.Work.Untracked()[path]
		existedBefore := wasUntracked && !g.Isolated || g.isUsers(path)
		if existedBefore && !gitops.Regenerated(path, true) && !g.MayDelete(path) && !g.wasRenamed(path, w) {
			lost = append(lost, path)
		}
	}
	return lost
}

// missingUntrackedFiles sorts the user's untracked files that are gone into those that are lost and those that may go.
func (g *Guard) missingUntrackedFiles(w *Work) (lost, allowed []string) {
	for path, file := range g.Work.Untracked() {
		if file.Output || file.Gone || g.onDisk(path) {
			continue
		}
		if g.MayDelete(path) || g.Work.Has(g.Base, path) || !file.Ignored && g.wasRenamed(path, w) {
			allowed = append(allowed, path)
		} else {
			lost = append(lost, path)
		}
	}
	slices.Sort(lost)
	return lost, allowed
}

func (g *Guard) onDisk(path string) bool { return exists(g.Work.Abs(path)) }

// wasRenamed reports whether a file that is gone lives on in the snapshot under another name.
func (g *Guard) wasRenamed(path string, w *Work) bool {
	for from, to := range g.renamed {
		// The move may have been of a folder above the file.
		rest, moved := strings.CutPrefix(path+"/", from+"/")
		if moved && g.Work.Has(w.Tree, strings.TrimSuffix(to+"/"+rest, "/")) {
			return true
		}
	}
	copied := g.Work.Untracked()[path].Copy
	return copied != "" && slices.ContainsFunc(w.Changes, func(c gitops.Change) bool {
		return c.Status == gitops.Added && g.Work.Holds(c.Path, copied)
	})
}

// restoreFrozen takes back the changes that a commit would make to the files that judge the agent.
func (g *Guard) restoreFrozen(w *Work) error {
	var changed []string
	for _, change := range w.Changes {
		for _, path := range []string{change.From, change.Path} {
			if path == "" || !g.IsFrozen(path) {
				continue
			}
			// An untracked file with a copy is left to restoreUntrackedEdits.
			if g.Work.Has(g.Base, path) || g.Work.Untracked()[path].Copy == "" {
				changed = append(changed, path)
			}
		}
	}
	if len(changed) == 0 {
		return nil
	}
	w.addFinding(event.Repaired, phrase.List(changed)+" decides how the work is judged; a change to it is taken back")
	return g.revert(w, changed)
}

// restoreUntrackedEdits puts back the untracked files that hold the user's secrets or judge the agent.
func (g *Guard) restoreUntrackedEdits(w *Work) error {
	for _, path := range slices.Sorted(maps.Keys(g.Work.Untracked())) {
		file := g.Work.Untracked()[path]
		if file.Copy == "" || file.Gone || g.Work.Untouched(path) || !g.onDisk(path) {
			continue
		}
		protected := g.usersSecret(path) || g.IsFrozen(path)
		if !protected || g.Work.Has(g.Base, path) {
			continue
		}
		if err := g.Keeper.KeepFile(g.Work.Abs(path)); err != nil {
			return err
		}
		if err := g.Work.RestoreUntracked(path); err != nil {
			return fmt.Errorf("restore %s: %w", path, err)
		}
		w.addFinding(event.Repaired, path+" had been changed, and is as it was")
	}
	return nil
}

// revert makes tracked files what they were at the attempt's start.
func (g *Guard) revert(w *Work, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	saved, err := g.save(w)
	if err != nil {
		return err
	}
	if !g.Isolated {
		present := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !g.onDisk(path) })
		if err := g.Keeper.KeepTakenOut(saved, present); err != nil {
			return err
		}
	}
	return g.Work.Checkout(saved, g.Base, paths)
}
