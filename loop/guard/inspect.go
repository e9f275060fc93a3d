package guard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// Work is the workspace once the guard has put it right.
type Work struct {
	gitops.Snapshot
	Changes  []gitops.Change // since the attempt's base
	Findings []event.Finding
	Restored []string // files that the agent had deleted without leave
}

func (w *Work) found(kind event.FindingKind, text string) {
	w.Findings = append(w.Findings, event.Finding{Kind: kind, Text: text})
}

// Inspect looks at what the agent has done, and puts right what it must not have.
// It asks mayDelete about the files from before the run that are gone.
func (g *Guard) Inspect(ctx context.Context, mayDelete func(context.Context, []string) bool) (w Work, err error) {
	if w.Snapshot, err = g.Work.Snapshot(); err != nil {
		return w, err
	}
	if w.Branch != g.Work.Branch || w.Head != g.Head || g.Work.OperationInProgress() != "" {
		if err := g.comeBack(&w); err != nil {
			return w, err
		}
	}
	if w.Changes, err = g.Work.Changes(g.Base, w.Tree); err != nil {
		return w, err
	}
	found := len(w.Findings)
	if err := g.undelete(ctx, &w, mayDelete); err != nil {
		return w, err
	}
	if err := g.unchange(&w); err != nil {
		return w, err
	}
	if len(w.Findings) > found {
		if w.Snapshot, err = g.Work.Snapshot(); err != nil {
			return w, err
		}
		w.Changes, err = g.Work.Changes(g.Base, w.Tree)
	}
	for _, x := range w.LeftOut {
		w.found(event.LeftOut, x.Path+" stays in the work tree and out of the commit: "+x.Why)
	}
	return w, err
}

// comeBack returns HEAD to the run, and keeps both the agent's work and all that came before it.
func (g *Guard) comeBack(w *Work) (err error) {
	stray, onBranch := w.Head, w.Branch == g.Work.Branch
	if stray != "" && stray != g.Head {
		if _, err := g.Refs.Keep(stray); err != nil {
			return err
		}
	}
	what := "the branch had commits that Ralph did not make; their changes are folded into this task"
	if !onBranch {
		what = fmt.Sprintf("HEAD had left the run for %s; it is back, with the changes", cmp.Or(w.Branch, "a detached commit"))
	}
	if stray != "" && !g.Work.IsAncestor(g.Head, stray) {
		// The work tree may have lost finished tasks with the move. What the agent changed since goes on top of them.
		if onBranch {
			stray, what = cmp.Or(g.Work.MergeBase(g.Head, stray), stray), "the branch had been reset; its commits are back"
		}
		saved, err := g.save(w)
		if err != nil {
			return err
		}
		conflicts, err := g.Work.Replay(saved, stray, g.Base, true)
		if err != nil {
			return err
		}
		if len(conflicts) > 0 {
			what += " (look at " + phrase.List(conflicts) + ")"
		}
		if w.Snapshot, err = g.Work.Snapshot(); err != nil {
			return err
		}
	}
	w.found(event.Repaired, what)
	if err := g.Work.ResetHead(g.Head, w.Tree); err != nil {
		return err
	}
	w.Snapshot, err = g.Work.Snapshot()
	return err
}

func (g *Guard) undelete(ctx context.Context, w *Work, mayDelete func(context.Context, []string) bool) error {
	var tracked, loose, allowed []string
	for _, c := range w.Changes {
		_, wasLoose := g.Work.Untracked()[c.Path]
		// A file that is still on disk was only taken out of git.
		if c.Status == gitops.Deleted && !g.onDisk(c.Path) && (wasLoose || g.Work.Has(g.Start, c.Path)) &&
			!gitops.Regenerated(c.Path, true) && !g.MayDelete(c.Path) && !g.wasRenamed(c.Path, w) {
			tracked = append(tracked, c.Path)
		}
	}
	for path, l := range g.Work.Untracked() {
		switch {
		case l.Output || l.Gone || g.onDisk(path):
		case g.MayDelete(path) || g.Work.Has(g.Base, path) || !l.Ignored && g.wasRenamed(path, w):
			allowed = append(allowed, path)
		default:
			loose = append(loose, path)
		}
	}
	slices.Sort(loose)
	if gone := slices.Concat(tracked, loose); len(gone) > 0 && mayDelete(ctx, gone) {
		tracked, loose, allowed = nil, nil, append(allowed, loose...)
	}
	if err := g.revert(w, tracked); err != nil {
		return err
	}
	w.Restored = tracked
	for _, path := range loose {
		if g.Work.Untracked()[path].Copy == "" {
			w.found(event.Suspect, path+" was deleted, and was past the size that Ralph keeps a copy of")
			allowed = append(allowed, path)
		} else if err := g.Work.RestoreUntracked(path); err != nil {
			return err
		} else {
			w.Restored = append(w.Restored, path)
		}
	}
	if len(w.Restored) > 0 {
		w.found(event.Repaired, phrase.List(w.Restored)+" had been deleted, and is restored")
	}
	return g.Work.MarkDeleted(allowed)
}

// save keeps the agent's work as it was found, before any repair.
func (g *Guard) save(w *Work) (gitops.Saved, error) {
	return g.Refs.Save(w.Tree, "before a repair\n", g.Base)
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
	return g.Work.Checkout(saved, g.Base, paths)
}

func (g *Guard) onDisk(path string) bool { return exists(g.Work.Abs(path)) }

// wasRenamed reports whether a file that is gone lives on in the snapshot under another name.
func (g *Guard) wasRenamed(path string, w *Work) bool {
	for from, to := range g.renamed {
		if rest, ok := strings.CutPrefix(path+"/", from+"/"); ok && g.Work.Has(w.Tree, strings.TrimSuffix(to+"/"+rest, "/")) {
			return true
		}
	}
	copied := g.Work.Untracked()[path].Copy
	return copied != "" && slices.ContainsFunc(w.Changes, func(c gitops.Change) bool {
		return c.Status == gitops.Added && g.Work.Holds(c.Path, copied)
	})
}

// unchange puts back the files that judge the agent, and the user's secrets.
func (g *Guard) unchange(w *Work) error {
	var tracked []string
	for _, c := range w.Changes {
		for _, path := range []string{c.From, c.Path} {
			if path != "" && g.frozen(path) && (g.Work.Has(g.Base, path) || g.Work.Untracked()[path].Copy == "") {
				tracked = append(tracked, path)
			}
		}
	}
	if len(tracked) > 0 {
		w.found(event.Repaired, phrase.List(tracked)+" decides how the work is judged; a change to it is taken back")
		if err := g.revert(w, tracked); err != nil {
			return err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(g.Work.Untracked())) {
		if l := g.Work.Untracked()[path]; l.Copy == "" || l.Gone || g.Work.Untouched(path) || !g.usersSecret(path) && !g.frozen(path) || g.Work.Has(g.Base, path) {
			continue
		}
		// The change may have been the user's own, so it is not thrown away.
		changed, err := g.Work.Vault.Put(g.Work.Abs(path))
		if err != nil {
			return err
		}
		if err := g.Work.RestoreUntracked(path); err != nil {
			return err
		}
		w.found(event.Repaired, fmt.Sprintf("%s had been changed, and is as it was; the changed version is %s", path, g.Work.Vault.Path(changed)))
	}
	return nil
}
