package loop

import (
	"errors"
	"fmt"
	"os"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/plan"
)

// running lists the tasks that a state has at work. With no process behind it, they were cut short by a crash.
func running(s *event.State) (tasks []event.Task) {
	for i := range s.Tasks {
		if s.Tasks[i].Status == event.Running {
			tasks = append(tasks, s.Tasks[i].Clone())
		}
	}
	return tasks
}

// recover puts on the timeline what a crash left undone. It can itself be cut short at any point.
func (r *Run) recover() error {
	s := r.State()
	_, err := os.Stat(r.stored.Path(movingFile))
	moved, crashed := err == nil, running(&s)
	if s.End == nil && r.ended || moved {
		r.repo.RemoveStaleLocks(r.stored.Branch, s.Updated)
	}
	if !moved && len(crashed) == 0 {
		return nil
	}
	r.setClock(s.Updated)
	defer r.setClock(time.Time{})
	if err := r.recall(); err != nil {
		return err
	}
	now, err := r.atHome()
	if err != nil {
		return err
	}
	for _, t := range crashed {
		if t.Phase == event.PhaseLanding {
			if err := r.recoverLanding(t, now); err != nil {
				return err
			}
		}
	}
	if moved {
		if err := r.recoverMove(); err != nil {
			return err
		}
	}
	for _, t := range peek(r, running) {
		if err := r.recoverWork(t); err != nil {
			return err
		}
		// The iteration was not the agent's to finish.
		if r.checkpoint(t.Latest).Iteration != t.Iteration && t.Budget.Iterations > 0 {
			r.emit(t.ID, event.IterationEnded{Outcome: "cut short by a crash", Free: true})
		}
		r.emit(t.ID, event.TaskEnded{Status: event.Pending, Reason: "cut short by a crash"})
	}
	r.removeWorktrees()
	return nil
}

// recoverLanding finishes a task whose commit was made, and otherwise takes back what was written for it.
func (r *Run) recoverLanding(t event.Task, now gitops.Snapshot) error {
	verified := r.checkpoint(t.Latest)
	if verified.Kind == event.AtTask {
		r.finish(t.ID)
		return nil
	}
	commit, err := r.repo.ReadCommit(now.Head)
	if err != nil {
		return err
	}
	if commit.Parent == r.head() && commit.Trailer("Ralph-Run") == r.stored.ID && commit.Trailer("Ralph-Task") == t.ID {
		if unchecked, err := r.repo.Changes(verified.Commit, commit.ID); err != nil {
			return err
		} else if len(r.code(unchecked)) == 0 {
			// Git may have died between moving the branch and writing the index.
			return errors.Join(r.home.ResetHead(commit.ID, ""), r.landed(t.ID, commit, commit.ID))
		}
		if err := errors.Join(r.keep(commit.ID), r.home.ResetHead(commit.Parent, "")); err != nil {
			return err
		}
	}
	if t.Worktree != "" {
		return nil
	}
	progress := plan.ProgressPath(r.repo.Root)
	if name, outside := verified.Outside[progress]; outside {
		return r.restoreOutside(map[string]string{progress: name})
	}
	rel, _ := r.repo.Rel(progress)
	return r.home.Checkout(verified.Commit, []string{rel})
}

// recoverMove takes a work tree that was between two checkpoints to the current one.
func (r *Run) recoverMove() error {
	now, err := r.home.Snapshot()
	if err != nil {
		return err
	}
	kept, err := r.keepTree(now.Tree, "the work tree after a crash", now.Head)
	if err != nil {
		return err
	}
	r.say("", fmt.Sprintf("Ralph was cut short while it moved between checkpoints. The work tree is at the last one again; what it held is commit %.12s.", kept))
	return r.moving(func() error { return r.goTo(now.Tree, r.current(), r.head()) })
}

// recoverWork makes a checkpoint of a task's half-done work.
func (r *Run) recoverWork(t event.Task) error {
	c := event.Checkpoint{Kind: event.AtIteration, Task: t.ID, Iteration: t.Iteration, Subject: r.iterationSubject(t, "cut short")}
	if t.Worktree != "" {
		return r.recoverWorktree(t, c)
	}
	now, err := r.home.Snapshot()
	if err != nil {
		return err
	}
	// A commit that has appeared is taken for the user's, and is never folded into a task.
	a := &attempt{worker: &worker{Run: r, id: t.ID, atHome: true}, space: r.home}
	if a.watch(t.Base); now.Head != r.head() && r.settings.AutoCommit {
		a.guard.Base = now.Head
	}
	a.guard.Head = now.Head
	it := &iteration{attempt: a}
	it.doneFiles = it.findDoneFiles()
	w, err := it.inspect(unasked())
	if err == nil {
		err = r.absorbCommits(w.Snapshot)
	}
	if err != nil {
		return err
	}
	return r.absorb(w.Snapshot, c)
}

// recall finds the plan's files before the plan itself can be trusted, or even read.
func (r *Run) recall() error {
	if r.book.Load() != nil {
		return nil
	}
	b, err := r.read()
	if err != nil {
		b = &book{Plan: &plan.Plan{}}
		for _, path := range r.options.Source.Paths {
			b.Path = r.repo.Abs(path)
		}
		err = r.locate(b)
	}
	r.book.Store(b)
	return err
}
