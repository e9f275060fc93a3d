package guard

import (
	"cmp"
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// repairHead returns HEAD to the run, and keeps both the agent's work and all that came before it.
func (g *Guard) repairHead(w *Work) error {
	stray := w.Head
	// The agent's own commits are not kept: their changes are in the work tree, and they may hold a secret of the user's.
	if stray != "" && stray != g.Head && !g.onlyAgentMovedHead() {
		if _, err := g.Refs.Keep(stray); err != nil {
			return err
		}
	}
	onBranch := w.Branch == g.Work.Branch
	finding := "the agent had made commits of its own; their changes are folded into this task"
	if !onBranch {
		finding = fmt.Sprintf("HEAD had left the run for %s; it is back, with the changes", cmp.Or(w.Branch, "a detached commit"))
		if err := g.keepCommitsLeftBehind(); err != nil {
			return err
		}
	}

	// If HEAD has moved back or aside, the work tree lacks finished tasks. The agent's changes go on top of them.
	if stray != "" && !g.Work.IsAncestor(g.Head, stray) {
		if onBranch {
			stray = cmp.Or(g.Work.MergeBase(g.Head, stray), stray)
			finding = "the branch had been reset; its commits are back"
		}
		conflicts, err := g.replayOntoBase(w, stray)
		if err != nil {
			return err
		}
		if len(conflicts) > 0 {
			finding += " (look at " + phrase.List(conflicts) + ")"
		}
	}

	w.addFinding(event.Repaired, finding)
	if err := g.Work.ResetHead(g.Head, w.Tree); err != nil {
		return err
	}
	return g.takeSnapshot(w)
}

// keepCommitsLeftBehind keeps the agent's commits on a branch that HEAD has left. They may have taken in an edit of the user's, which the work tree then lacks.
func (g *Guard) keepCommitsLeftBehind() error {
	tip := g.Work.Tip(g.Work.Branch)
	if tip == "" || tip == g.Head {
		return nil
	}
	saved, err := g.Refs.Keep(tip)
	if err != nil {
		return err
	}
	paths, err := g.Work.ChangedPaths(g.Head, tip)
	if err != nil {
		return err
	}
	return g.Keeper.KeepTakenOut(saved, paths)
}

func (g *Guard) onlyAgentMovedHead() bool {
	moves := gitops.ReflogOf(g.Work.Repo).MovesSince("HEAD", g.Head)
	return len(moves) > 0 && !slices.ContainsFunc(moves, func(move gitops.RefMove) bool { return !move.ByAgent })
}

// replayOntoBase moves what the agent has changed since a commit onto the attempt's base.
func (g *Guard) replayOntoBase(w *Work, since string) (conflicts []string, err error) {
	saved, err := g.save(w)
	if err != nil {
		return nil, err
	}
	conflicts, err = g.Work.Replay(saved, since, g.Base, true)
	if err != nil {
		return nil, err
	}
	return conflicts, g.takeSnapshot(w)
}
