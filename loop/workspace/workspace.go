// Package workspace is where an agent works on a task: in a Private workspace of Ralph's, or InPlace in the user's own checkout.
// Both kinds have the same methods, and a task does not know which it has. Each has an Inspector,
// which looks at what the agent has done. What touches the user's checkout goes through loop/checkpoint.
// It builds on gitops, loop/guard and its own equip, and implements verify.Site. It must not import loop/task or loop/agent.
package workspace

import (
	"context"
	"slices"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/permit"
	"ralph/loop/planstore"
	"ralph/loop/question"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/loop/verify"
)

// Request asks for the workspace of one attempt at a task.
type Request struct {
	Task    string
	Attempt int
	Gate    *permit.Gate
	// StartsOn is what an attempt without earlier work starts on.
	StartsOn ExpectedTree
	// AwaitTurn returns once the user's set-up command may run. It could collide with another task's checks.
	AwaitTurn func(context.Context) error
	// OnNewInstructions is called if the agent's instruction files are not what they were when it last worked in that folder.
	OnNewInstructions func()
}

// Update is what catching up with the user's checkout did to a task's work. The zero value is nothing.
type Update struct {
	// News is set if the work now lies on top of other changes, and tells the agent of them. The checks have to run again.
	News string
	// PlanChanged says that only the plan's files are others now. The checks have to run again for that too.
	PlanChanged bool
	// Objection is set if the agent has to look at the work before it can land.
	Objection string
	// Final says that it takes a fresh context to do so.
	Final bool
}

// Provider opens the workspaces of one run.
type Provider struct {
	Checkout *checkpoint.Checkout
	Timeline *checkpoint.Timeline
	Importer *checkpoint.Importer
	Lander   *checkpoint.Lander
	Rewinder *checkpoint.Rewinder
	Follower *checkpoint.Follower
	Mainline *checkpoint.Mainline
	Pool     *Pool
	Trunks   *guard.Trunks
	Grants   *permit.Grants
	Checks   *verify.Checks
	Recorder *recorder.Recorder
	Plans    *planstore.Store
	Secrets  *secret.Set
	// Dir is where the run was started, from the root.
	Dir string
	// Setup is the user's command that prepares a workspace, or "".
	Setup string
}

// newInspector returns the inspector for a task's work in some files, which builds on base and belongs on head.
func (p *Provider) newInspector(request Request, files *gitops.WorkTree, base, head string, plan planAuditor) *Inspector {
	start := p.Recorder.Checkpoint(1)
	rules := &guard.Guard{
		Work:        files,
		Home:        p.Checkout.Files().Root,
		Start:       start.Commit,
		Since:       start.Time,
		AddedByUser: p.addedByUser(),
		Base:        base,
		Head:        head,
		Frozen:      p.Checks.JudgingFiles(p.Recorder.Task(request.Task)),
		MayDelete:   request.Gate.MayDelete,
		Refs:        p.Timeline.Refs,
		Keeper:      p.Timeline,
	}
	return &Inspector{
		task:      request.Task,
		guard:     rules,
		gate:      request.Gate,
		plan:      plan,
		prepare:   func() error { return nil },
		check:     func() error { return p.Trunks.Audit(files.Repo) },
		recorder:  p.Recorder,
		doneFiles: watchDoneFiles(files, p.Dir),
	}
}

// addedByUser returns a test of whether one of the user's commits during the run has brought a file in.
func (p *Provider) addedByUser() func(path string) bool {
	type span struct{ before, after string }
	spans := recorder.Read(p.Recorder, func(s *event.State) (spans []span) {
		for i := range s.Checkpoints {
			if c := &s.Checkpoints[i]; (c.Kind == event.AtEdits || c.Kind == event.AtSync) && !c.Undone {
				spans = append(spans, span{before: s.Checkpoint(c.Prev).Commit, after: c.Commit})
			}
		}
		return spans
	})
	repo := p.Timeline.Repo
	return func(path string) bool {
		return slices.ContainsFunc(spans, func(s span) bool { return repo.Has(s.after, path) && !repo.Has(s.before, path) })
	}
}

// WithCommit has a job, such as the checks before the first task, done in a workspace that holds a commit of the run's.
// In place it is done in the user's checkout, as that is.
func (p *Provider) WithCommit(ctx context.Context, commit string, do func(verify.Bench) error) error {
	if recorder.Read(p.Recorder, (*event.State).WorksInPlace) {
		return do(checkoutBench{files: p.Checkout.Files()})
	}
	leased, err := p.leaseReady(ctx, commit)
	if err != nil {
		return err
	}
	defer leased.giveBack()
	return do(leased)
}

// HasSpareWorkspace reports whether a task could work in a second workspace while a job has that bench.
func (p *Provider) HasSpareWorkspace(ctx context.Context, bench verify.Bench) bool {
	leased, isWorkspace := bench.(*lease)
	return isWorkspace && p.setup().worksElsewhereToo(ctx, leased, leased.history.filledAt)
}

// leaseReady returns a workspace that holds a commit and is set up, for work that is no agent's.
func (p *Provider) leaseReady(ctx context.Context, commit string) (*lease, error) {
	leased, err := p.Pool.lease(origin{base: commit, latest: commit})
	if err != nil {
		return nil, err
	}
	if _, err := p.setup().run(ctx, "", leased, commit); err != nil {
		leased.giveBack()
		return nil, err
	}
	leased.noteHeld(commit)
	return leased, nil
}

// PutBackHidden implements checkpoint.Salvager.
func (p *Provider) PutBackHidden() error { return checkoutBench{files: p.Checkout.Files()}.PutBack() }

// Salvage implements checkpoint.Salvager.
func (p *Provider) Salvage(t event.Task, c event.Checkpoint) error {
	if t.Worktree != "" {
		return p.salvagePrivate(t, c)
	}
	nobody := question.NewDesk(p.Recorder, false, 0)
	return p.salvageInPlace(Request{Task: t.ID, Gate: permit.NewGate(t, p.Grants, nobody)}, t.Base, c)
}

// Tidy implements checkpoint.Salvager.
func (p *Provider) Tidy() { p.Pool.Tidy() }
