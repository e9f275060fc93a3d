package workspace

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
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
	// previewedAt is the commit whose plan the checks last saw.
	previewedAt string
	// foreseenPlan is a commit with the plan as the tasks before this one will leave it, or "" if there are none.
	foreseenPlan string
}

// OpenPrivate starts an attempt in a workspace, which it fills with the run as it stands or with the attempt's last checkpoint.
func (p *Provider) OpenPrivate(request Request) (*Private, error) {
	from, err := p.originOf(request)
	if err != nil {
		return nil, err
	}
	leased, err := p.Pool.lease(from)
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
	w.setup.awaitTurn = request.AwaitTurn
	plan := copiedPlan{task: w.task, files: files, base: w.base, timeline: p.Timeline, plans: p.Plans, recorder: p.Recorder}
	w.inspector = p.newInspector(request, files, from.base, from.base, plan)
	w.inspector.bench = leased
	w.inspector.preview = w.preview
	w.inspector.merged = merged
	w.inspector.takeStaged = func() error { return leased.clone.TakeStaged(w.base()) }
	w.inspector.guard.Isolated = true
	w.copies = &userCopies{task: w.task, files: files, checkout: p.Checkout.Files().Repo, recorder: p.Recorder, mayAdopt: p.isAbout(w.task)}
	w.inspector.check = w.auditCopies
	w.announceStart()
	return w, nil
}

func (w *Private) announceStart() {
	w.recorder.Emit(w.task, event.TaskStarted{Attempt: w.attempt, Base: w.origin.base, Worktree: w.lease.clone.Files.Root, After: w.origin.after})
}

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
	// A check that unlanded work brings in holds for the others only once it has landed.
	if w.origin.latest == w.origin.base && w.origin.after == "" {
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
	return checkpoint.Site{
		Clone:    w.lease.clone,
		Template: w.lease.template,
		Adopted:  w.copies.adopted(work),
		Changes:  work.Changes,
		PlanAt:   cmp.Or(w.foreseenPlan, w.recorder.Current().Commit),
	}
}

func (w *Private) preview(work guard.Work, completion planstore.Completion) (tree string, undo func() error, err error) {
	site := w.site(work)
	w.previewedAt = site.PlanAt
	return w.mainline.Preview(site, work.Tree, completion)
}

// Latest implements task.Workspace.
func (w *Private) Latest() string { return w.origin.latest }

// Save implements task.Workspace.
func (w *Private) Save(c event.Checkpoint, now gitops.Snapshot) error {
	c.Head = w.origin.base
	c.Tip = w.origin.tip
	c.After = w.origin.after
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

// Commit implements task.Workspace.
func (w *Private) Commit(ctx context.Context, verified guard.Work, landing checkpoint.Landing) (objection string, err error) {
	objection, err = w.mainline.Land(ctx, w.site(verified), landing)
	if w.recorder.Task(w.task).Status != event.Done {
		return objection, err
	}
	w.lease.markLanded()
	// The next task may have started before this one's checks were the run's.
	w.setup.checks.Learn(w.lease.clone.Files.Root)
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
