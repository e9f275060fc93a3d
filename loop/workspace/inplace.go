package workspace

import (
	"context"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/plan"
)

// InPlace is the user's own checkout as a workspace. A task that has it runs alone.
type InPlace struct {
	task      string
	attempt   int
	inspector *Inspector
	importer  *checkpoint.Importer
	checkout  *checkpoint.Checkout
	lander    *checkpoint.Lander
	rewinder  *checkpoint.Rewinder
	plans     *planstore.Store
	latest    string
}

// OpenInPlace starts an attempt in the user's checkout. It goes on from the task's unfinished work, if that is there.
func (p *Provider) OpenInPlace(request Request) (*InPlace, error) {
	if err := p.Checkout.RequireCaughtUp(); err != nil {
		return nil, err
	}
	// Until now it was the user who could move them.
	if err := p.Trunks.Watch(p.Checkout.Files().Repo); err != nil {
		return nil, err
	}
	p.Checks.Learn(p.Checkout.Files().Root)
	conflicts, err := p.bringEarlierWorkBack(request.Task)
	if err != nil {
		return nil, err
	}
	_, base := p.Recorder.Unfinished()
	inspector := p.newInspector(request, p.Checkout.Files(), base.Commit, p.Recorder.Head(), p.sharedPlan(request.Task))
	inspector.merged = conflicts
	w := &InPlace{
		task:      request.Task,
		attempt:   request.Attempt,
		importer:  p.Importer,
		inspector: inspector,
		checkout:  p.Checkout,
		lander:    p.Lander,
		rewinder:  p.Rewinder,
		plans:     p.Plans,
		latest:    p.Recorder.Current().Commit,
	}
	inspector.prepare = w.buildOnUsersCommits
	inspector.bench = checkoutBench{files: p.Checkout.Files()}
	inspector.preview = w.preview
	w.announceStart()
	return w, nil
}

func (w *InPlace) announceStart() {
	w.inspector.recorder.Emit(w.task, event.TaskStarted{Attempt: w.attempt, Base: w.inspector.guard.Base})
}

func (w *InPlace) preview(work guard.Work, completion planstore.Completion) (tree string, undo func() error, err error) {
	undo, err = w.plans.Current().CompleteUndoably(completion)
	if err != nil {
		return "", undo, err
	}
	tree, err = w.checkout.Files().Observe(work.Tree, w.plans.Files().InGit())
	return tree, undo, err
}

// buildOnUsersCommits takes in what the user has made of the branch meanwhile, so that the guard never folds it into the task.
func (w *InPlace) buildOnUsersCommits() error {
	rules := w.inspector.guard
	files := w.checkout.Files()
	if files.Tip(files.Branch) == rules.Head {
		return nil
	}
	if files.OperationInProgress() != "" && !gitops.ReflogOf(files.Repo).AgentHasMoved(files.Branch, rules.Head) {
		return files.Ready()
	}
	tip := gitops.ReflogOf(files.Repo).UsersTip(files.Branch, rules.Head)
	if tip == rules.Head {
		return nil
	}
	if err := w.importer.ImportCommits(tip); err != nil {
		return err
	}
	rules.Head = tip
	if w.checkout.Commits() {
		rules.Base = tip
		w.announceStart()
	}
	return nil
}

func (p *Provider) sharedPlan(task string) sharedPlan {
	return sharedPlan{task: task, checkout: p.Checkout, plans: p.Plans, recorder: p.Recorder}
}

// Inspector implements task.Workspace.
func (w *InPlace) Inspector() *Inspector { return w.inspector }

// SetUp implements task.Workspace. The user's checkout has all that it needs.
func (*InPlace) SetUp(context.Context) error { return nil }

// Latest implements task.Workspace.
func (w *InPlace) Latest() string { return w.latest }

// Save implements task.Workspace.
func (w *InPlace) Save(c event.Checkpoint, now gitops.Snapshot) error {
	c, _, err := w.checkout.Save(c, now)
	if err == nil {
		w.latest = c.Commit
	}
	return err
}

// Reserve implements task.Workspace. No other task runs, so there is nothing to wait for.
func (*InPlace) Reserve(context.Context) (release func(), err error) { return func() {}, nil }

// ExpectTree implements task.Workspace. No other task can start while one has the checkout.
func (w *InPlace) ExpectTree(context.Context, string, string) (ExpectedTree, error) {
	return ExpectedTree{Task: w.task}, nil
}

// MoveOnto implements task.Workspace. The checkout is the run's tree, and no other task is about to land.
func (*InPlace) MoveOnto(ExpectedTree, guard.Work) (Update, error) { return Update{}, nil }

// CatchUp implements task.Workspace. It looks at what happened in the checkout during the checks and the review.
// The plan may have been edited. And if HEAD has moved, the commit would land on another branch or take a commit's changes back.
func (w *InPlace) CatchUp(ctx context.Context, verified guard.Work) (Update, error) {
	if !w.checkout.HeadMoved() {
		_, err := w.inspector.plan.audit(verified)
		return Update{}, err
	}
	now, err := w.inspector.Inspect(ctx)
	if err != nil {
		return Update{}, err
	}
	edited, err := w.plans.Edited(verified.Tree, now.Tree)
	if err != nil || len(edited) == 0 {
		return Update{}, err
	}
	return Update{Objection: "A commit made while your claim was checked changed " + phrase.List(edited) + ". Keep that, and see that your work still fits."}, nil
}

// Commit implements task.Workspace.
func (w *InPlace) Commit(ctx context.Context, _ guard.Work, landing checkpoint.Landing) (objection string, err error) {
	return w.lander.Commit(ctx, landing)
}

// SetAside implements task.Workspace.
func (w *InPlace) SetAside(failure *plan.Entry) error { return w.rewinder.SetAside(w.task, failure) }

// Release implements task.Workspace.
func (*InPlace) Release(bool) {}

// salvageInPlace saves what a crash has left in the checkout of an attempt that built on base.
func (p *Provider) salvageInPlace(request Request, base string, c event.Checkpoint) error {
	now, err := p.Checkout.Files().Snapshot()
	if err != nil {
		return err
	}
	// A commit that has appeared since the crash is taken for the user's, and is never folded into a task.
	if now.Head != p.Recorder.Head() && p.Checkout.Commits() {
		base = now.Head
	}
	inspector := p.newInspector(request, p.Checkout.Files(), base, now.Head, p.sharedPlan(request.Task))
	work, err := inspector.Inspect(context.Background())
	if err != nil {
		return err
	}
	if err := p.Importer.ImportCommits(work.Head); err != nil {
		return err
	}
	return p.Checkout.SaveIfChanged(c, work.Snapshot)
}
