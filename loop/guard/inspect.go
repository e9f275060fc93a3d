package guard

import (
	"context"

	"ralph/gitops"
	"ralph/loop/event"
)

// Work is the workspace once the guard has put it right.
type Work struct {
	gitops.Snapshot
	Changes  []gitops.Change // since the attempt's base
	Findings []event.Finding
	Restored []string // files that the agent had deleted without leave
	// Deleted are such files in an isolated workspace. They stay deleted, and the work needs a yes to land.
	Deleted []string
}

func (w *Work) addFinding(kind event.FindingKind, text string) {
	w.Findings = append(w.Findings, event.Finding{Kind: kind, Text: text})
}

// Inspect looks at what the agent has done, and puts right what it must not have.
// It asks mayDelete about the files from before the run that are gone.
func (g *Guard) Inspect(ctx context.Context, mayDelete func(context.Context, []string) bool) (w Work, err error) {
	if err := g.takeSnapshot(&w); err != nil {
		return w, err
	}
	if w.Branch != g.Work.Branch || w.Head != g.Head || g.Work.OperationInProgress() != "" {
		if err := g.repairHead(&w); err != nil {
			return w, err
		}
	}
	if err := g.listChanges(&w); err != nil {
		return w, err
	}

	findingsBefore := len(w.Findings)
	if !g.Isolated {
		if err := g.restoreDeleted(ctx, &w, mayDelete); err != nil {
			return w, err
		}
		if err := g.restoreUntrackedEdits(&w); err != nil {
			return w, err
		}
	}
	if err := g.restoreFrozen(&w); err != nil {
		return w, err
	}
	if len(w.Findings) > findingsBefore {
		// The repairs have changed the work tree.
		if err := g.takeSnapshot(&w); err != nil {
			return w, err
		}
		if err := g.listChanges(&w); err != nil {
			return w, err
		}
	}

	if g.Isolated {
		w.Deleted = g.lostTrackedFiles(&w)
	}
	for _, excluded := range w.LeftOut {
		w.addFinding(event.LeftOut, excluded.Path+" stays in the work tree and out of the commit: "+string(excluded.Why))
	}
	return w, nil
}

func (g *Guard) takeSnapshot(w *Work) (err error) {
	w.Snapshot, err = g.Work.Snapshot()
	return err
}

func (g *Guard) listChanges(w *Work) (err error) {
	w.Changes, err = g.Work.Changes(g.Base, w.Tree)
	return err
}

// save keeps the agent's work as it was found, before any repair.
func (g *Guard) save(w *Work) (gitops.Saved, error) {
	return g.Refs.Save(w.Tree, "before a repair\n", g.Base)
}
