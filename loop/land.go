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
	"ralph/loop/phrase"
	"ralph/plan"
)

// land makes verified work the task's one commit.
func (it *iteration) land(ctx context.Context, w guard.Work) error {
	if err := it.catchStray(ctx, w); err != nil {
		return err
	}
	if err := it.mark(w.Snapshot, it.task(it.id).Summary, it.checks); err != nil {
		return err
	}
	it.saved = false // should the commit be refused, the agent goes on
	if !it.atHome {
		return it.enqueue(ctx, w)
	}
	return it.commit(ctx, w.Tree)
}

// catchStray looks at what happened in the user's work tree during the checks and the review. The plan may have been
// edited, and with HEAD moved the commit would land on another branch, or take another commit's changes back.
func (it *iteration) catchStray(ctx context.Context, verified guard.Work) error {
	if !it.atHome {
		return nil
	}
	if !it.headMoved() {
		_, _, err := it.auditPlan(it.id, verified.Changes)
		return err
	}
	now, err := it.inspect(ctx)
	if err != nil {
		return err
	}
	paths, err := it.edited(verified.Tree, now.Tree)
	if err != nil || len(paths) == 0 {
		return err
	}
	return &objection{text: "A commit made while your claim was checked changed " + phrase.List(paths) + ". Keep that, and see that your work still fits."}
}

func (r *Run) headMoved() bool {
	return r.repo.CurrentBranch() != r.stored.Branch || r.repo.Tip(r.stored.Branch) != r.head()
}

func (r *Run) taskMessage(t event.Task, total int) string {
	return r.message(r.subject(fmt.Sprintf("task %d/%d complete - %s", t.Number, total, clip(t.Title, titleLength))), t, total)
}

// commit marks the plan and commits the tree, which the user's work tree holds, with it.
// If that fails, the plan's files lose what Ralph wrote, and the branch has not moved.
func (it *iteration) commit(ctx context.Context, tree string) error {
	it.phase(event.PhaseLanding)
	head := it.head()
	unwrite, err := it.book.Load().markDone(it.id, func() error { return it.record(it.entry(true, "")) })
	var commit gitops.Commit
	if err == nil {
		commit, err = it.writeCommit(ctx, tree)
	}
	if err == nil {
		if it.settings.AutoCommit {
			head = commit.ID
		}
		return it.landed(it.id, commit, head)
	}
	if undo := errors.Join(unwrite(), it.home.ResetHead(head, "")); undo != nil {
		return undo
	}
	if refusal, ok := errors.AsType[*gitops.Refusal](err); ok {
		it.emit(it.id, event.CheckFinished{Name: "git hook", Outcome: event.CheckFailed, Output: check.Trim(refusal.Output)})
		return &objection{text: "A git hook refused the commit:\n" + check.Trim(refusal.Output)}
	}
	return err
}

func (it *iteration) writeCommit(ctx context.Context, tree string) (commit gitops.Commit, err error) {
	b, message := it.book.Load(), it.taskMessage(it.task(it.id), it.total())
	if !it.settings.AutoCommit {
		now, err := it.home.Snapshot()
		if err == nil {
			commit.ID, err = it.repo.CommitTree(now.Tree, message, it.current().Tip)
		}
		commit.Message = message
		return commit, err
	}
	if err := it.repo.Commit(ctx, tree, slices.Collect(maps.Keys(b.inside)), message); err != nil {
		return commit, err
	}
	if commit, err = it.repo.ReadCommit("HEAD"); err != nil {
		return commit, err
	}
	return commit, it.afterHooks(ctx, tree, commit)
}

// afterHooks checks a commit again if a hook has changed the files in it.
func (it *iteration) afterHooks(ctx context.Context, verified string, commit gitops.Commit) error {
	paths, err := it.repo.ChangedPaths(verified, commit.Tree)
	inside := it.book.Load().inside
	if paths = slices.DeleteFunc(paths, func(path string) bool { return inside[path] }); err != nil || len(paths) == 0 {
		return err
	}
	before, err := it.home.Snapshot()
	if err != nil {
		return err
	}
	_, err = it.runChecks(ctx, it.home, commit.Tree)
	if o, ok := errors.AsType[*objection](err); ok {
		o.text = "A git hook changed " + phrase.List(paths) + " in the commit, which is therefore not kept.\n\n" + o.text
	}
	_, disowned := it.home.IgnoreByproducts(before)
	return cmp.Or(err, disowned)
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
