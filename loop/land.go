package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/plan"
)

// land makes verified work the task's one commit. If a hook changes the files, they are checked again.
func (it *iteration) land(ctx context.Context, w guard.Work) error {
	if !it.atHome {
		return it.enqueue(ctx, w)
	}
	for try := 1; ; try++ {
		verified, err := it.mark(w.Snapshot, it.task(it.id).Summary, it.checks)
		if err != nil {
			return err
		}
		it.saved = false
		if err = it.commit(ctx, w.Tree, verified); !errors.Is(err, errChanged) {
			return err
		} else if try > 1 {
			return &objection{text: "The commit was not kept: " + err.Error() + "."}
		}
		if w, err = it.recheck(ctx); err != nil {
			return err
		}
	}
}

func (it *iteration) recheck(ctx context.Context) (guard.Work, error) {
	w, err := it.inspect(ctx)
	if err == nil {
		w, _, err = it.verify(ctx, w)
	}
	return w, err
}

func (r *Run) taskMessage(t event.Task, total int) string {
	return r.message(r.subject(fmt.Sprintf("task %d/%d complete - %s", t.Number, total, clip(t.Title, titleLength))), t, total)
}

// commit marks the plan and commits the tree, which the user's work tree holds, with it.
// If that fails, the plan's files are as they were at the checkpoint, and the branch has not moved.
func (a *attempt) commit(ctx context.Context, tree string, before event.Checkpoint) error {
	a.phase(event.PhaseLanding)
	head := a.head()
	commit, err := a.writeCommit(ctx, tree)
	if err == nil {
		if a.settings.AutoCommit {
			head = commit.ID
		}
		return a.landed(a.id, commit, head)
	}
	if undo := errors.Join(a.restorePlan(before), a.home.Settle(head, "")); undo != nil {
		return undo
	}
	if refusal, ok := errors.AsType[*gitops.Refusal](err); ok {
		a.emit(a.id, event.CheckFinished{Name: "git hook", Outcome: event.CheckFailed, Output: check.Trim(refusal.Output)})
		return &objection{text: "A git hook refused the commit:\n" + check.Trim(refusal.Output)}
	}
	return err
}

func (a *attempt) writeCommit(ctx context.Context, tree string) (commit gitops.Commit, err error) {
	b, message := a.book.Load(), a.taskMessage(a.task(a.id), a.total())
	if err := b.mark(a.id, true); err != nil {
		return commit, err
	}
	if err := a.record(a.entry(true, "")); err != nil {
		return commit, err
	}
	if !a.settings.AutoCommit {
		now, err := a.home.Snapshot()
		if err == nil {
			commit.ID, err = a.repo.CommitTree(now.Tree, message, a.current().Tip)
		}
		commit.Message = message
		return commit, err
	}
	if err := a.repo.Commit(ctx, tree, slices.Collect(maps.Keys(b.inside)), message); err != nil {
		return commit, err
	}
	if commit, err = a.repo.Read("HEAD"); err != nil {
		return commit, err
	}
	paths, err := a.repo.Differing(tree, commit.Tree)
	if err == nil && slices.ContainsFunc(paths, func(path string) bool { return !b.inside[path] }) {
		err = cmp.Or(a.keep(commit.ID), errChanged)
	}
	return commit, err
}

// landed puts a task's commit on the timeline, and the task is done.
func (r *Run) landed(id string, commit gitops.Commit, head string) error {
	t := r.task(id)
	_, base := r.leftover()
	_, err := r.place(event.Checkpoint{
		Kind: event.AtTask, Commit: commit.ID, Subject: commit.Subject(), Task: id, Iteration: t.Iteration,
		Head: head, Tip: commit.ID, Checks: r.checkpoint(t.Latest).Checks, Tokens: t.Tokens.Counted(),
	}, base.Commit)
	if err == nil {
		r.finish(id)
	}
	return err
}

func (r *Run) finish(id string) {
	r.emit(id, event.TaskEnded{Status: event.Done, Unverified: unverified(r.task(id))})
}

func unverified(t event.Task) bool { return len(t.Checks) == 0 && t.Verdict == nil }

// entry is the task's lines in PROGRESS.md.
func (a *attempt) entry(done bool, reason string) plan.Entry {
	t, b := a.task(a.id), a.book.Load()
	e := plan.Entry{
		Task: *cmp.Or(b.entries[a.id], new(b.entry(t))), Done: done, Unverified: done && unverified(t), Summary: t.Summary, Reason: a.secrets.Clean(reason),
		Learnings: a.learnings, ReviewNotes: slices.Clone(a.rejections), ForPerson: t.ForPerson(), Files: a.files,
		Iterations: t.Budget.Iterations, Tokens: t.Tokens.Counted(), Time: time.Now(), Total: a.total(),
		DoneCount: peek(a.Run, func(s *event.State) int { return s.Count(event.Done) }),
	}
	if done {
		e.DoneCount++
	}
	if v := t.Verdict; v != nil && v.Pass && v.Notes != "" {
		e.ReviewNotes = append(e.ReviewNotes, v.Notes)
	}
	for _, c := range t.Checks {
		e.Checks = append(e.Checks, c.Name+": "+string(c.Outcome))
	}
	for _, f := range t.Findings {
		e.Findings = append(e.Findings, string(f.Kind)+": "+f.Text)
	}
	return e
}

func (a *attempt) record(e plan.Entry) error {
	b := a.book.Load()
	return plan.Record(b.src, b.Plan, e, a.settings.ProgressVerbosity)
}
