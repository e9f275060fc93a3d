package loop

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/plan"
)

// auditPlan reads the plan during or after an iteration at a task. The text stays as it is found,
// but marks are Ralph's alone: the task's own is a claim, and any is taken back.
func (r *Run) auditPlan(task string, changes []gitops.Change) (claimed, wrote bool, err error) {
	if r.options.Source.GitHub != nil {
		return false, false, nil
	}
	b, err := r.read()
	if errors.Is(err, fs.ErrNotExist) && r.followPlan(changes) {
		b, err = r.read()
	}
	if err != nil {
		if wrote = true; r.mendPlan(task, err) == nil {
			b, err = r.read()
		}
		if err != nil {
			return false, wrote, err
		}
	}
	n := r.announce(b, edit{suspect: true, task: task})
	for _, change := range n.changes {
		r.found(task, event.Suspect, change)
	}
	for _, id := range n.mismarked {
		t := r.task(id)
		if err := b.mark(id, t.Status == event.Done); err != nil {
			return false, wrote, err
		}
		if wrote = true; id == task {
			claimed = true
		} else {
			r.found(task, event.Repaired, fmt.Sprintf("the mark of task %d, %q, had been changed, and is as it was", t.Number, t.Title))
		}
	}
	return claimed, wrote, nil
}

// revertPlan takes back what the agent wrote into a worktree's copy of the plan, which would only conflict.
// A mark on its own task is a claim.
func (a *attempt) revertPlan(w guard.Work) (claimed, wrote bool, err error) {
	b := a.book.Load()
	var paths []string
	for _, c := range w.Changes {
		if b.inside[c.Path] || b.inside[c.From] {
			paths = append(paths, c.Path, cmp.Or(c.From, c.Path))
		}
	}
	if len(paths) == 0 {
		return false, false, nil
	}
	src := b.src
	src.Root = a.space.Root
	if p, err := plan.Load(src); err == nil {
		claimed = slices.ContainsFunc(p.Tasks, func(t plan.Task) bool { return t.ID == a.id && t.Done })
	}
	kept, err := a.keepTree(w.Tree, "with a change to the plan", a.base)
	if err != nil {
		return false, false, err
	}
	a.found(a.id, event.Repaired, fmt.Sprintf("in a parallel run only Ralph writes %s; the change is taken back, and kept as commit %.12s", paths[0], kept))
	return claimed, true, a.space.Checkout(a.base, slices.Compact(paths))
}

// followPlan notes the new place of a plan that a task has moved.
func (r *Run) followPlan(changes []gitops.Change) bool {
	old, _ := r.repo.Rel(r.book.Load().Path)
	for _, c := range changes {
		place := c.Path
		if strings.HasPrefix(c.From, old+"/") {
			place = path.Dir(c.Path)
		} else if c.From != old {
			continue
		}
		r.options.Source.Paths = append(r.options.Source.Paths, place)
		r.say("", "The plan has moved to "+place+".")
		stored := r.stored
		stored.Source = r.options.Source
		return stored.Save() == nil
	}
	return false
}

// mendPlan puts back a plan that can no longer be read, and keeps what was there.
func (r *Run) mendPlan(task string, cause error) error {
	text := fmt.Sprintf("the plan could not be read (%v), and is as it was", cause)
	if name, err := r.home.Vault.Put(r.book.Load().Path); err == nil {
		text += "; the changed version is " + r.home.Vault.Path(name)
	}
	r.found(task, event.Repaired, text)
	return r.restorePlan(r.current())
}

// found reports a finding, unless the task has it already.
func (r *Run) found(task string, kind event.FindingKind, text string) {
	finding := event.Finding{Kind: kind, Text: r.secrets.Clean(text)}
	r.amend(task, func(s *event.State) event.Body {
		if t := s.Task(task); t != nil && kind != event.Refused && slices.Contains(t.Findings, finding) {
			return nil
		}
		return event.Found{Finding: finding}
	})
}

// watchTrunks notes where the branches stand that no run may move.
func (r *Run) watchTrunks() error {
	names, err := r.repo.Protected()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trunks = map[string]string{}
	for _, name := range names {
		r.trunks[name] = r.repo.Tip(name)
	}
	return err
}

// auditTrunks ends the run if one of them was committed to from this workspace. Ralph moves no ref but its own, so it cannot mend that.
func (r *Run) auditTrunks(w *gitops.WorkTree) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, was := range r.trunks {
		now := r.repo.Tip(name)
		if r.trunks[name] = now; now != was && was != "" && w.MovedHere(name, was) {
			return fmt.Errorf("%s was committed to from this work tree during an iteration: look at it with `git log %.12s..%[1]s`, "+
				"take it back with `git branch --force %[1]s %.12[2]s`, then run again", name, was)
		}
	}
	return nil
}
