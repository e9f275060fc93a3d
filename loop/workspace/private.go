package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/plan"
)

// Private is a workspace of Ralph's own, apart from the user's checkout. One task or many may each have one, and they land one at a time.
type Private struct {
	task      string
	attempt   int
	lease     *lease
	inspector *Inspector
	copies    *userCopies
	setup     setup
	follower  *checkpoint.Follower
	mainline  *checkpoint.Mainline
	timeline  *checkpoint.Timeline
	recorder  *recorder.Recorder
	plans     *planstore.Store

	origin origin
	// last is the workspace as it was last saved.
	last gitops.Snapshot
	// previewedAt is the run's checkpoint whose plan the checks last saw.
	previewedAt string
}

// origin says where on the timeline a workspace's work lies.
type origin struct {
	base   string // the commit that it builds on
	tip    string // the run's last verified commit at that time
	latest string // its latest checkpoint's commit, or the base
}

// OpenPrivate starts an attempt in a workspace, which it fills with the run as it stands or with the attempt's last checkpoint.
func (p *Provider) OpenPrivate(request Request) (*Private, error) {
	from := p.originOf(request)
	leased, err := p.Pool.lease(from.base, from.latest)
	if err != nil {
		return nil, err
	}
	files := leased.clone.Files
	if leased.hasNewInstructions {
		request.OnNewInstructions()
	}
	// An earlier process may have left conflict markers in any file of the work.
	merged, err := files.ChangedPaths(from.base, from.latest)
	if err == nil {
		err = leased.claim(request.Task)
	}
	if err != nil {
		leased.giveBack()
		return nil, err
	}
	w := &Private{
		task:     request.Task,
		attempt:  request.Attempt,
		lease:    leased,
		setup:    p.setup(),
		follower: p.Follower,
		mainline: p.Mainline,
		timeline: p.Timeline,
		recorder: p.Recorder,
		plans:    p.Plans,
		origin:   from,
	}
	plan := copiedPlan{task: w.task, files: files, base: w.base, timeline: p.Timeline, plans: p.Plans, recorder: p.Recorder}
	w.inspector = p.newInspector(request, files, from.base, from.base, plan)
	w.inspector.bench = leased
	w.inspector.preview = w.preview
	w.inspector.merged = merged
	w.inspector.takeStaged = func() error { return leased.clone.TakeStaged(w.base()) }
	w.inspector.guard.Isolated = true
	w.copies = &userCopies{task: w.task, files: files, checkout: p.Checkout.Files().Repo, recorder: p.Recorder, mayAdopt: p.isAbout(w.task)}
	w.inspector.check = w.auditCopies
	w.inspector.announceStart(w.attempt, files.Root)
	return w, nil
}

func (p *Provider) originOf(request Request) origin {
	return recorder.Read(p.Recorder, func(s *event.State) origin {
		t := s.Task(request.Task)
		last := cmp.Or(earlierWork(s, t.ID), s.Checkpoint(t.Latest))
		// A task's attempt is 0 once its budgets have been renewed.
		if last == nil || !last.HoldsUnfinishedWork() || t.Attempt != request.Attempt && t.Attempt != 0 {
			return originAt(*s.Checkpoint(s.Current))
		}
		from := originAt(s.BaseOf(last.N))
		from.latest = last.Commit
		return from
	})
}

func originAt(c event.Checkpoint) origin { return origin{base: c.Commit, tip: c.Tip, latest: c.Commit} }

// isAbout returns a test of whether a task is about one of the user's untracked files. It is if its text names
// the file, or if git has no file at all yet, as in a new repository.
func (p *Provider) isAbout(task string) func(file string) bool {
	t := p.Recorder.Task(task)
	nothingTracked := p.Timeline.Repo.IsEmpty(p.Recorder.Run().Base)
	return func(file string) bool { return nothingTracked || mentions(t.UsersWords(), path.Base(file)) }
}

// mentions reports whether a text has a file's name as a word, or as the end of a path. A name without an extension could be any word.
func mentions(text, name string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n`\"'()[]<>,;:/", r) })
	return path.Ext(name) != "" && slices.ContainsFunc(words, func(word string) bool { return strings.TrimRight(word, ".!?") == name })
}

func (w *Private) auditCopies() error {
	dropped, err := w.copies.audit()
	w.inspector.dropped = append(w.inspector.dropped, dropped...)
	return err
}

func (w *Private) base() string { return w.origin.base }

// Inspector implements task.Workspace.
func (w *Private) Inspector() *Inspector { return w.inspector }

// SetUp implements task.Workspace.
func (w *Private) SetUp(ctx context.Context) error {
	if err := w.bringEarlierWorkUpToDate(); err != nil {
		return err
	}
	report, err := w.setup.run(ctx, w.task, w.lease, w.origin.latest)
	if err != nil {
		return err
	}
	if w.origin.latest == w.origin.base {
		w.setup.checks.Learn(w.lease.clone.Files.Root)
	}
	rules := w.inspector.guard
	rules.Frozen = w.setup.checks.JudgingFiles(w.recorder.Task(w.task))
	w.copies.isCopy = isCopyIn(report)
	w.copies.isFrozen = rules.IsFrozen
	w.copies.watch(report.Untracked, rules.Frozen)
	return nil
}

func (w *Private) site(work guard.Work) checkpoint.Site {
	return checkpoint.Site{Clone: w.lease.clone, Template: w.lease.template, Adopted: w.copies.adopted(work), Changes: work.Changes}
}

func (w *Private) preview(work guard.Work, completion planstore.Completion) (tree string, undo func() error, err error) {
	w.previewedAt = w.recorder.Current().Commit
	return w.mainline.Preview(w.site(work), work.Tree, completion)
}

// planHasMovedOn reports whether the plan's files are other than those that the checks last saw.
func (w *Private) planHasMovedOn(current string) (bool, error) {
	if w.previewedAt == "" {
		return false, nil
	}
	changed, err := w.lease.clone.Files.ChangedPaths(w.previewedAt, current)
	w.previewedAt = current
	return slices.ContainsFunc(changed, w.plans.Files().Has), err
}

// Latest implements task.Workspace.
func (w *Private) Latest() string { return w.origin.latest }

// Save implements task.Workspace.
func (w *Private) Save(c event.Checkpoint, now gitops.Snapshot) error {
	c.Head = w.origin.base
	c.Tip = w.origin.tip
	c, err := w.timeline.SaveWorktree(c, now.Tree, w.origin.latest)
	if err == nil {
		w.origin.latest = c.Commit
		w.last = now
	}
	return err
}

// Reserve implements task.Workspace.
func (w *Private) Reserve(ctx context.Context) (release func(), err error) {
	if w.recorder.Run().Parallel > 1 {
		w.recorder.SetPhase(w.task, event.PhaseQueued)
	}
	return w.mainline.Reserve(ctx)
}

// ErrNotDue is the error of a verified task that may not land now. Its work is kept.
var ErrNotDue = errors.New("it has to wait for the tasks before it")

// CatchUp implements task.Workspace. It moves the work on top of what has landed, and of what the user has committed, since it began.
func (w *Private) CatchUp(_ context.Context, verified guard.Work) (Update, error) {
	if err := w.follower.SyncAnyway(); err != nil {
		return Update{}, err
	}
	t := w.recorder.Task(w.task)
	switch {
	case t.Status != event.Running, recorder.Read(w.recorder, func(s *event.State) bool { return s.AwaitsEarlierTasks(w.task) }):
		return Update{}, ErrNotDue
	case !t.Verified:
		return Update{Objection: "The user has changed the task, or added a note to it. See that the work still meets it.", Final: true}, nil
	}
	current := w.recorder.Current()
	changed, err := w.lease.clone.Files.ChangedPaths(w.origin.base, current.Commit)
	// The plan's files are brought up to date with the commit.
	changed = slices.DeleteFunc(changed, w.plans.Files().Has)
	if err != nil {
		return Update{}, err
	}
	if len(changed) == 0 {
		moved, err := w.planHasMovedOn(current.Commit)
		return Update{PlanChanged: moved}, err
	}
	saved, err := w.timeline.Keep(verified.Tree, "before a merge", w.origin.base)
	if err != nil {
		return Update{}, err
	}
	// In this phase, recovery from a crash goes back to the last checkpoint, and not to a workspace that is half merged.
	w.recorder.SetPhase(w.task, event.PhaseLanding)
	conflicts, err := w.moveOnto(saved, current, t.Summary)
	if err != nil {
		return Update{}, checkpoint.Unsettled(err)
	}
	news := fmt.Sprintf("Other work has landed meanwhile, changing %s. Yours is now on top of it.", phrase.List(changed))
	if len(conflicts) == 0 {
		return Update{News: news}, nil
	}
	w.recorder.Warn(w.task, "It conflicts with what has landed, in "+phrase.List(conflicts)+"; the agent is told.")
	return Update{Objection: news + " These files have conflict markers; resolve them, keeping what both sides meant:\n" + strings.Join(conflicts, "\n")}, nil
}

// moveOnto replays the work on a checkpoint, saves the result, and measures the work from there.
func (w *Private) moveOnto(saved gitops.Saved, onto event.Checkpoint, summary string) (conflicts []string, err error) {
	files := w.lease.clone.Files
	conflicts, err = files.Replay(saved, w.origin.base, onto.Commit, false)
	if err != nil {
		return nil, err
	}
	w.copies.forgetTracked(onto.Commit)
	now, err := files.Snapshot()
	if err != nil {
		return nil, err
	}
	t := w.recorder.Task(w.task)
	moved := w.timeline.Messages.Iteration(t, w.recorder.TaskCount(), summary)
	moved.Checks = w.recorder.Checkpoint(t.Latest).Checks
	moved.Verified = t.Verified && len(conflicts) == 0
	w.origin = originAt(onto)
	if err := w.Save(moved, now); err != nil {
		return nil, err
	}
	w.inspector.merged = append(w.inspector.merged, conflicts...)
	w.inspector.guard.Base = onto.Commit
	w.inspector.guard.Head = onto.Commit
	w.inspector.announceStart(w.attempt, files.Root)
	return conflicts, w.lease.clone.ResetAgentsGit(w.lease.template, w.lease.pool.checkout.Branch, w.recorder.Head())
}

// Commit implements task.Workspace.
func (w *Private) Commit(ctx context.Context, verified guard.Work, landing checkpoint.Landing) (objection string, err error) {
	objection, err = w.mainline.Land(ctx, w.site(verified), landing)
	if w.recorder.Task(w.task).Status != event.Done {
		return objection, err
	}
	w.lease.markLanded()
	w.setup.sayWhatTheCheckoutLacks(w.lease, verified, w.recorder)
	if landed := w.recorder.Current(); landed.Head == landed.Commit {
		_ = w.lease.clone.AdoptCommit(landed.Commit) // Without it the next task only has more to bring up to date.
	}
	return "", err
}

// SetAside implements task.Workspace. The work was never in the user's checkout, so nothing has to leave it.
func (w *Private) SetAside(failure *plan.Entry) error {
	release, err := w.mainline.Reserve(context.Background())
	if err != nil {
		return err
	}
	defer release()
	return w.mainline.SetAside(w.task, failure)
}

// Release implements task.Workspace.
func (w *Private) Release(saved bool) {
	if saved {
		w.lease.release(w.last)
	} else {
		w.lease.giveBack()
	}
}
