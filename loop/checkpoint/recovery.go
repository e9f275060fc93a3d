package checkpoint

import (
	"fmt"
	"slices"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/plan"
)

// Salvager makes a checkpoint of the half-done work that a crash has left in a task's workspace.
type Salvager interface {
	Salvage(t event.Task, checkpoint event.Checkpoint) error
	// PutBackHidden returns to the user's checkout the files that were out of it for the checks.
	PutBackHidden() error
	// Tidy frees the workspaces whose work is saved.
	Tidy()
}

// Recovery puts on the timeline what a crash left undone. It can itself be cut short at any point.
type Recovery struct {
	checkout *Checkout
	lander   *Lander
	files    *gitops.WorkTree
	timeline *Timeline
	recorder *recorder.Recorder
	plans    *planstore.Store
	salvager Salvager
}

// NewRecovery returns the recovery for a lander's run.
func NewRecovery(lander *Lander, salvager Salvager) *Recovery {
	return &Recovery{
		checkout: lander.checkout,
		lander:   lander,
		files:    lander.files,
		timeline: lander.timeline,
		recorder: lander.recorder,
		plans:    lander.plans,
		salvager: salvager,
	}
}

func (r *Recovery) lastEventTime() time.Time {
	return recorder.Read(r.recorder, func(s *event.State) time.Time { return s.Updated })
}

// RemoveStaleLocks removes the locks of a git that died with an earlier Ralph, if one did die.
// It is called before this process has recorded anything.
func (r *Recovery) RemoveStaleLocks() {
	died := recorder.Read(r.recorder, func(s *event.State) bool { return s.Run.Run != "" && s.End == nil })
	if died || r.checkout.IsMidMove() {
		r.files.RemoveStaleLocks(r.files.Branch, r.lastEventTime())
	}
}

// IsNeeded reports whether something was cut short. No task may be at work.
func (r *Recovery) IsNeeded() bool {
	return r.checkout.IsMidMove() || r.recorder.Count(event.Running) > 0
}

// Recover settles whatever was cut short. No task may be at work, so one that the state has as running was.
func (r *Recovery) Recover() error {
	if err := r.salvager.PutBackHidden(); err != nil || !r.IsNeeded() {
		return err
	}
	defer r.recorder.Backdate(r.lastEventTime())()
	if err := r.plans.Locate(); err != nil {
		return err
	}
	for _, t := range r.recorder.Running() {
		if err := r.settle(t); err != nil {
			return err
		}
	}
	workedInPlace := slices.ContainsFunc(r.recorder.Running(), func(t event.Task) bool { return t.Worktree == "" })
	if workedInPlace || r.checkout.IsMidMove() {
		if _, err := r.checkout.snapshotOnBranch(); err != nil {
			return err
		}
	}
	if r.checkout.IsMidMove() {
		if err := r.finishMove(); err != nil {
			return err
		}
	}
	for _, t := range r.recorder.Running() {
		if err := r.reopen(t); err != nil {
			return err
		}
	}
	r.salvager.Tidy()
	return nil
}

// settle deals with what Ralph itself had written for a task when it was cut short.
func (r *Recovery) settle(t event.Task) error {
	switch {
	case t.Phase == event.PhaseLanding:
		return r.settleLanding(t)
	case t.Phase == event.PhaseChecking && t.Worktree == "":
		return r.unrecord(r.recorder.Current())
	}
	return nil
}

// settleLanding finishes a task whose commit was made, and otherwise takes back what was written for it.
func (r *Recovery) settleLanding(t event.Task) error {
	verified := r.recorder.Checkpoint(t.Latest)
	if verified.Kind == event.AtTask {
		return r.timeline.declareDone(t.ID)
	}
	// A commit that is made in a workspace is nowhere until it is on the timeline. Only the first release made it in the checkout.
	if t.Worktree != "" && !r.checkout.IsMidMove() {
		return r.timeline.restoreOutsideFiles(r.recorder.Current().Outside)
	}
	now, err := r.checkout.snapshotOnBranch()
	if err != nil {
		return err
	}
	commit, err := r.files.ReadCommit(now.Head)
	if err != nil {
		return err
	}
	if r.lander.isCommitOf(t.ID, commit) {
		landed, err := r.settleCommit(t, commit, verified)
		if err != nil || landed {
			return err
		}
	}
	if t.Worktree != "" {
		return nil // it was being delivered, and finishMove takes all of that back
	}
	return r.unrecord(verified)
}

// settleCommit lands a commit that holds the verified code. One that a hook has changed was never checked, so it leaves the branch.
func (r *Recovery) settleCommit(t event.Task, commit gitops.Commit, verified event.Checkpoint) (landed bool, err error) {
	changes, err := r.files.Changes(verified.Commit, commit.ID)
	if err != nil {
		return false, err
	}
	if len(r.plans.Files().Without(changes)) > 0 {
		if _, err := r.timeline.Refs.Keep(commit.ID); err != nil {
			return false, err
		}
		return false, r.files.ResetHead(commit.Parent, "")
	}
	// Git may have died between moving the branch and writing the index.
	if err := r.files.ResetHead(commit.ID, ""); err != nil {
		return false, err
	}
	return true, r.lander.finish(t.ID, commit)
}

// unrecord takes the entry of a task that did not land out of PROGRESS.md. Its mark goes when its work is salvaged.
func (r *Recovery) unrecord(verified event.Checkpoint) error {
	progress := plan.ProgressPath(r.files.Root)
	if name, outside := verified.Outside[progress]; outside {
		return r.timeline.restoreOutsideFiles(map[string]string{progress: name})
	}
	_, saved, err := r.checkout.keep("a landing that was cut short")
	if err != nil {
		return err
	}
	path, _ := r.files.Rel(progress) // it lies at the root
	return r.files.Checkout(saved, verified.Commit, []string{path})
}

// finishMove takes a work tree that was between two checkpoints to the current one.
func (r *Recovery) finishMove() error {
	_, saved, err := r.checkout.keep("the work tree after a crash")
	if err != nil {
		return err
	}
	r.recorder.Notice("", "Ralph was cut short while it moved between checkpoints. The work tree is at the last one again.")
	return r.checkout.move(func() error { return r.checkout.goTo(saved, r.recorder.Current(), r.recorder.Head()) })
}

// reopen saves a task's half-done work, and makes the task pending again.
func (r *Recovery) reopen(t event.Task) error {
	const reason = "cut short by a crash"
	if err := r.salvager.Salvage(t, r.timeline.Messages.Iteration(t, r.recorder.TaskCount(), "cut short")); err != nil {
		return fmt.Errorf("save the work of task %d: %w", t.Number, err)
	}
	// An iteration that had reached no checkpoint was not the agent's to finish, so it is not counted.
	if r.recorder.Checkpoint(t.Latest).Iteration != t.Iteration && t.Budget.Iterations > 0 {
		r.recorder.Emit(t.ID, event.IterationEnded{Outcome: reason, Free: true})
	}
	r.recorder.Emit(t.ID, event.TaskEnded{Status: event.Pending, Reason: reason})
	return nil
}
