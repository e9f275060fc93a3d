package task

import (
	"cmp"
	"context"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

// landing takes verified work to the branch. It accepts nothing but a Verdict, so only a tree that was judged can be committed.
type landing struct {
	task     string
	space    Workspace
	verifier *verify.Verifier
	checker  *queuedChecker
	saver    *saver
	amender  *amender
	log      *progressLog
	recorder *recorder.Recorder
	// approver is nil unless the work waits for the user first.
	approver *Control
	heard    heard
}

// unagreedDeletions is the error of verified work that deletes files of the user's which nobody has said may go.
type unagreedDeletions struct {
	tree  string
	paths []string
}

func (u *unagreedDeletions) Error() string {
	return "it is verified, and deletes " + phrase.List(u.paths) + ", which its text does not ask for"
}

// claimOf is the claim that some work finishes the task.
func (l *landing) claimOf(work guard.Work) verify.Claim {
	l.log.noteChanges(work)
	return verify.Claim{Task: l.task, Site: l.space.Inspector(), Work: work, Entry: l.log.doneEntry, Foresee: l.checker.foresee}
}

// land saves the work, has it approved, brings it up to date and commits it.
func (l *landing) land(ctx context.Context, verdict verify.Verdict) (ruling, error) {
	verdict, refusal, err := l.haveApproved(ctx, verdict)
	if err != nil || refusal.objection != "" {
		return refusal, err
	}
	verdict, err = l.awaitFront(ctx, verdict)
	if err != nil || !verdict.Holds() {
		return ruling{kind: refuted, objection: verdict.Objection, checks: verdict.Checks}, err
	}
	release, err := l.space.Reserve(ctx)
	if err != nil {
		return refusal, err
	}
	defer release()
	verdict, err = l.catchUp(ctx, verdict)
	refusal.checks = verdict.Checks
	refusal.objection = verdict.Objection
	refusal.final = verdict.Final
	if err != nil || !verdict.Holds() {
		return refusal, err
	}
	if verdict.Obstacle != "" {
		return refusal, &event.Halt{Exit: event.ExitUnfinished, Reason: verdict.Obstacle}
	}
	refusal.objection, err = l.commit(ctx, verdict)
	if l.recorder.Task(l.task).Status != event.Done {
		return refusal, err
	}
	l.saver.upToDate = true
	return ruling{kind: landed}, err
}

// haveApproved saves the work, and shows it to the user for as long as they amend it. The ruling has an objection unless it may land.
func (l *landing) haveApproved(ctx context.Context, verdict verify.Verdict) (verify.Verdict, ruling, error) {
	for {
		refusal := ruling{kind: refuted, objection: verdict.Objection, checks: verdict.Checks}
		if !verdict.Holds() {
			return verdict, refusal, nil
		}
		if l.isBehindTheUser() {
			return verdict, ruling{kind: refuted, objection: workspace.TaskHasChanged, final: true, checks: verdict.Checks}, nil
		}
		if err := l.saver.saveVerified(verdict.Work, verdict.Checks); err != nil {
			return verdict, refusal, err
		}
		if deleted := verdict.Work.Deleted; len(deleted) > 0 {
			return verdict, refusal, &unagreedDeletions{tree: verdict.Work.Tree, paths: deleted}
		}
		decision, err := l.awaitDecision(ctx, verdict.Work.Tree)
		if err != nil || decision.Approved {
			return verdict, refusal, err
		}
		if decision.Amendment == nil {
			objection := "The user rejected the work: " + cmp.Or(decision.Note, "see their comments.")
			return verdict, ruling{kind: stoppedByUser, objection: objection, final: true, checks: verdict.Checks}, nil
		}
		verdict, err = l.amender.amend(ctx, verdict, *decision.Amendment)
		if err != nil {
			return verdict, refusal, err
		}
	}
}

// isBehindTheUser reports whether the user has said something about the task that its agent has yet to hear.
func (l *landing) isBehindTheUser() bool { return !l.heard.isAllOf(l.recorder.Task(l.task)) }

// awaitDecision shows the user a tree, unless the task needs no approval.
func (l *landing) awaitDecision(ctx context.Context, tree string) (Decision, error) {
	if l.approver == nil {
		return Decision{Approved: true}, nil
	}
	decisions, done := l.approver.expectDecision(tree)
	defer done()
	l.recorder.Emit(l.task, event.PhaseChanged{Phase: event.PhaseApproval, Tree: tree})
	select {
	case decision := <-decisions:
		return decision, nil
	case <-ctx.Done():
		return Decision{}, context.Cause(ctx)
	}
}

// awaitFront returns the verdict on the work once the claims before it in the queue have landed or left.
func (l *landing) awaitFront(ctx context.Context, verdict verify.Verdict) (verify.Verdict, error) {
	for {
		isOutdated, err := l.checker.awaitFront()
		if err != nil || !isOutdated {
			return verdict, err
		}
		verdict, err = l.checker.check(ctx, l.claimOf(verdict.Work))
		if err != nil || !verdict.Holds() {
			return verdict, err
		}
	}
}

// catchUp returns the verdict on the work once nothing more has happened on the branch. The checks
// may take long, and the user may edit their checkout meanwhile, so it may have to go round again.
func (l *landing) catchUp(ctx context.Context, verdict verify.Verdict) (verify.Verdict, error) {
	outdated := l.entryIsOutdated(verdict)
	for {
		update, err := l.space.CatchUp(ctx, verdict.Work)
		verdict.Objection = update.Objection
		verdict.Final = update.Final
		if err != nil || !verdict.Holds() || update.News == "" && !update.PlanChanged && !outdated {
			return verdict, err
		}
		outdated = false
		work := verdict.Work
		if update.News != "" {
			work, err = l.space.Inspector().Inspect(ctx)
		}
		if err != nil {
			return verdict, err
		}
		verdict, err = l.verifier.Check(ctx, l.claimOf(work))
		if err != nil {
			return verdict, err
		}
		if !verdict.Holds() {
			return noteOtherWork(verdict, update), nil
		}
	}
}

// entryIsOutdated reports whether the task's entry in PROGRESS.md, which was written before the review, is to be written again.
// The checks then have to run again, which is worth it only for criteria that the reviewer has left to a person.
func (l *landing) entryIsOutdated(verdict verify.Verdict) bool {
	t := l.recorder.Task(l.task)
	entry := verdict.Completion.Entry
	return entry != nil && len(entry.ForPerson) != len(t.ForPerson())
}

func (l *landing) commit(ctx context.Context, verdict verify.Verdict) (objection string, err error) {
	claim := l.claimOf(verdict.Work)
	if verdict.Checked == "" {
		// No check has seen the entry, so it can have all that is known by now.
		verdict, err = l.verifier.Check(ctx, claim)
		if err != nil || !verdict.Holds() {
			return verdict.Objection, err
		}
	}
	return l.space.Commit(ctx, verdict.Work, checkpoint.Landing{
		Task:       l.task,
		Tree:       verdict.Work.Tree,
		Completion: verdict.Completion,
		Checked:    verdict.Checked,
		Recheck:    func(ctx context.Context) (string, error) { return l.verifier.CheckCommit(ctx, claim) },
	})
}
