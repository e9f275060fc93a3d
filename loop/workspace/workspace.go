// Package workspace is where an agent works on a task: InPlace, in the user's own checkout, or in a Worktree beside it.
// Both kinds have the same methods, and a task does not know which it has. Each has an Inspector,
// which looks at what the agent has done. What touches the user's checkout goes through loop/checkpoint.
// It imports gitops, loop/checkpoint, loop/guard, loop/permit, loop/planstore, loop/recorder and loop/verify.
package workspace

import (
	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/permit"
	"ralph/loop/planstore"
	"ralph/loop/question"
	"ralph/loop/recorder"
	"ralph/loop/verify"
)

// Request asks for the workspace of one attempt at a task.
type Request struct {
	Task    string
	Attempt int
	Gate    *permit.Gate
	// OnNewInstructions is called if the agent's instruction files are not what they were when it last worked in that folder.
	OnNewInstructions func()
}

// Update is what catching up with the user's checkout did to a task's work. The zero value is nothing.
type Update struct {
	// News is set if the work now lies on top of other changes, and tells the agent of them. The checks have to run again.
	News string
	// Objection is set if the agent has to look at the work before it can land.
	Objection string
}

// Provider opens the workspaces of one run.
type Provider struct {
	Checkout *checkpoint.Checkout
	Timeline *checkpoint.Timeline
	Importer *checkpoint.Importer
	Lander   *checkpoint.Lander
	Rewinder *checkpoint.Rewinder
	Pool     *Pool
	Trunks   *guard.Trunks
	Grants   *permit.Grants
	Checks   *verify.Checks
	Recorder *recorder.Recorder
	Plans    *planstore.Store
	// Dir is where the run was started, from the root.
	Dir string
	// Setup is the user's command that prepares a worktree, or "" to detect one.
	Setup string
}

// newInspector returns the inspector for a task's work in some files, which builds on base and belongs on head.
func (p *Provider) newInspector(request Request, files *gitops.WorkTree, base, head string, plan planAuditor) *Inspector {
	start := p.Recorder.Checkpoint(1)
	rules := &guard.Guard{
		Work:      files,
		Home:      p.Checkout.Files().Root,
		Start:     start.Commit,
		Since:     start.Time,
		Base:      base,
		Head:      head,
		Frozen:    p.Checks.JudgingFiles(p.Recorder.Task(request.Task)),
		MayDelete: request.Gate.MayDelete,
		Refs:      p.Timeline.Refs,
	}
	return &Inspector{
		task:      request.Task,
		guard:     rules,
		gate:      request.Gate,
		plan:      plan,
		trunks:    p.Trunks,
		recorder:  p.Recorder,
		doneFiles: watchDoneFiles(files, p.Dir),
	}
}

// Salvage implements checkpoint.Salvager.
func (p *Provider) Salvage(t event.Task, c event.Checkpoint) error {
	if t.Worktree != "" {
		return p.salvageWorktree(t, c)
	}
	nobody := question.NewDesk(p.Recorder, false, 0)
	return p.salvageInPlace(Request{Task: t.ID, Gate: permit.NewGate(t.ID, p.Grants, nobody)}, t.Base, c)
}

// Tidy implements checkpoint.Salvager.
func (p *Provider) Tidy() { p.Pool.RemoveAll() }
