package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
)

// Worktree is a git worktree beside the user's checkout. Several tasks can each have one, and they land one at a time.
type Worktree struct {
	task      string
	attempt   int
	lease     *lease
	inspector *Inspector
	setup     setup
	queue     landingQueue
	timeline  *checkpoint.Timeline
	recorder  *recorder.Recorder
	plans     *planstore.Store

	origin origin
}

// origin says where on the timeline a worktree's work lies.
type origin struct {
	base   string // the commit that it builds on
	tip    string // the run's last verified commit at that time
	latest string // its latest checkpoint's commit, or the base
}

// landingQueue is what a worktree needs of the user's checkout.
type landingQueue struct {
	checkout *checkpoint.Checkout
	importer *checkpoint.Importer
	lander   *checkpoint.Lander
	rewinder *checkpoint.Rewinder
}

// OpenWorktree starts an attempt in a worktree, which it fills with the run as it stands or with the attempt's last checkpoint.
func (p *Provider) OpenWorktree(request Request) (*Worktree, error) {
	from := p.originOf(request)
	leased, err := p.Pool.lease(from.base, from.latest)
	if err != nil {
		return nil, fmt.Errorf("prepare a worktree: %w", err)
	}
	if leased.hasNewInstructions {
		request.OnNewInstructions()
	}
	w := &Worktree{
		task:     request.Task,
		attempt:  request.Attempt,
		lease:    leased,
		setup:    setup{command: p.Setup, dir: p.Dir, checks: p.Checks},
		queue:    landingQueue{checkout: p.Checkout, importer: p.Importer, lander: p.Lander, rewinder: p.Rewinder},
		timeline: p.Timeline,
		recorder: p.Recorder,
		plans:    p.Plans,
		origin:   from,
	}
	plan := copiedPlan{task: w.task, files: leased.files, base: w.base, timeline: p.Timeline, plans: p.Plans, recorder: p.Recorder}
	w.inspector = p.newInspector(request, leased.files, from.base, from.base, plan)
	// An earlier process may have left conflict markers in any file of the work.
	w.inspector.merged, err = leased.files.ChangedPaths(from.base, from.latest)
	if err != nil {
		leased.release(true)
		return nil, err
	}
	w.inspector.announceStart(w.attempt, leased.files.Root)
	return w, nil
}

func (p *Provider) originOf(request Request) origin {
	t := p.Recorder.Task(request.Task)
	last := p.Recorder.Checkpoint(t.Latest)
	// A task's attempt is 0 once its budgets have been renewed.
	if last.Worktree && !last.Undone && (t.Attempt == request.Attempt || t.Attempt == 0) {
		return origin{base: last.Head, tip: last.Tip, latest: last.Commit}
	}
	return originAt(p.Recorder.Current())
}

func originAt(c event.Checkpoint) origin { return origin{base: c.Commit, tip: c.Tip, latest: c.Commit} }

func (w *Worktree) base() string { return w.origin.base }

// Inspector implements task.Workspace.
func (w *Worktree) Inspector() *Inspector { return w.inspector }

// SetUp implements task.Workspace.
func (w *Worktree) SetUp(ctx context.Context) error {
	return w.setup.run(ctx, w.task, w.lease, w.origin.latest)
}

// Latest implements task.Workspace.
func (w *Worktree) Latest() string { return w.origin.latest }

// Save implements task.Workspace.
func (w *Worktree) Save(c event.Checkpoint, now gitops.Snapshot) error {
	c.Head = w.origin.base
	c.Tip = w.origin.tip
	c, err := w.timeline.SaveWorktree(c, now.Tree, w.origin.latest)
	if err == nil {
		w.origin.latest = c.Commit
	}
	return err
}

// Reserve implements task.Workspace.
func (w *Worktree) Reserve(ctx context.Context) (release func(), err error) {
	w.recorder.SetPhase(w.task, event.PhaseQueued)
	return w.queue.checkout.Reserve(ctx)
}

// CatchUp implements task.Workspace. It moves the work on top of what has landed, and of what the user has edited, since it began.
func (w *Worktree) CatchUp(_ context.Context, verified guard.Work) (Update, error) {
	if err := w.queue.importer.ImportQuickly(); err != nil {
		return Update{}, err
	}
	current := w.recorder.Current()
	if current.Commit == w.origin.base {
		return Update{}, nil
	}
	landed, err := w.plans.Edited(w.origin.base, current.Commit)
	if err != nil {
		return Update{}, err
	}
	saved, err := w.timeline.Keep(verified.Tree, "before a merge", w.origin.base)
	if err != nil {
		return Update{}, err
	}
	// In this phase, recovery from a crash goes back to the last checkpoint, and not to a worktree that is half merged.
	w.recorder.SetPhase(w.task, event.PhaseLanding)
	conflicts, err := w.moveOnto(saved, current)
	if err != nil {
		return Update{}, checkpoint.Unsettled(err)
	}
	news := fmt.Sprintf("Other tasks have landed meanwhile, changing %s. Your work is now on top of theirs.", phrase.List(landed))
	if len(conflicts) == 0 {
		return Update{News: news}, nil
	}
	w.recorder.Warn(w.task, "It conflicts with what has landed, in "+phrase.List(conflicts)+"; the agent is told.")
	return Update{Objection: news + " These files have conflict markers; resolve them, keeping what both sides meant:\n" + strings.Join(conflicts, "\n")}, nil
}

// moveOnto replays the work on a checkpoint, saves the result, and measures the work from there.
func (w *Worktree) moveOnto(saved gitops.Saved, onto event.Checkpoint) (conflicts []string, err error) {
	files := w.lease.files
	conflicts, err = files.Replay(saved, w.origin.base, onto.Commit, false)
	if err != nil {
		return nil, err
	}
	now, err := files.Snapshot()
	if err != nil {
		return nil, err
	}
	t := w.recorder.Task(w.task)
	moved := w.timeline.Messages.Iteration(t, w.recorder.TaskCount(), t.Summary)
	moved.Checks = w.recorder.Checkpoint(t.Latest).Checks
	moved.Verified = len(conflicts) == 0
	w.origin = originAt(onto)
	if err := w.Save(moved, now); err != nil {
		return nil, err
	}
	w.inspector.merged = conflicts
	w.inspector.guard.Base = onto.Commit
	w.inspector.guard.Head = onto.Commit
	w.inspector.announceStart(w.attempt, files.Root)
	return conflicts, nil
}

// Commit implements task.Workspace.
func (w *Worktree) Commit(ctx context.Context, landing checkpoint.Landing) (objection string, err error) {
	return w.queue.lander.Deliver(ctx, landing)
}

// SetAside implements task.Workspace. The work was never in the checkout, so only then changes anything there.
func (w *Worktree) SetAside(then func() error) error {
	release, err := w.queue.checkout.Reserve(context.Background())
	if err != nil {
		return err
	}
	defer release()
	if err := w.queue.importer.ImportQuickly(); err != nil {
		return err
	}
	return w.queue.rewinder.SetAside(w.task, then)
}

// Release implements task.Workspace.
func (w *Worktree) Release(saved bool) { w.lease.release(saved) }

// salvageWorktree saves what a crash has left in a task's worktree.
func (p *Provider) salvageWorktree(t event.Task, c event.Checkpoint) error {
	if t.Phase == event.PhaseLanding || !isWorktree(t.Worktree) {
		return nil // its last checkpoint is all that there is
	}
	files, err := p.Pool.open(t.Worktree, t.Base)
	if err != nil {
		return err
	}
	defer files.Close()
	now, err := files.Snapshot()
	if err != nil {
		return err
	}
	if t.Verified {
		verified, err := files.ReadCommit(p.Recorder.Checkpoint(t.Latest).Commit)
		if err != nil || verified.Tree == now.Tree {
			return err
		}
	}
	c.Head = t.Base
	c.Tip = recorder.Read(p.Recorder, func(s *event.State) string {
		base := slices.IndexFunc(s.Checkpoints, func(c event.Checkpoint) bool { return c.Commit == t.Base })
		return s.Checkpoints[max(base, 0)].Tip
	})
	_, err = p.Timeline.SaveWorktree(c, now.Tree, t.Base)
	return err
}
