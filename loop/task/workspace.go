package task

import (
	"context"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/workspace"
	"ralph/plan"
)

// Workspace is where one attempt at a task works.
type Workspace interface {
	// Inspector looks at the agent's work.
	Inspector() *workspace.Inspector
	// SetUp installs what the project needs there.
	SetUp(ctx context.Context) error
	// Latest is the commit of the attempt's latest checkpoint, or else the one that it builds on.
	Latest() string
	// Save makes a checkpoint of a snapshot of the workspace.
	Save(c event.Checkpoint, now gitops.Snapshot) error

	// ExpectTree says what another task could start on, while a tree that builds on base is verified. Any goroutine may call it.
	ExpectTree(ctx context.Context, base, tree string) (workspace.ExpectedTree, error)
	// MoveOnto puts the work on top of an expected tree, or with the zero ExpectedTree on top of the run's tree.
	MoveOnto(expected workspace.ExpectedTree, work guard.Work) (workspace.Update, error)

	// Reserve waits for the task's turn to land.
	Reserve(ctx context.Context) (release func(), err error)
	// CatchUp brings verified work up to date with what has happened on the branch meanwhile.
	CatchUp(ctx context.Context, verified guard.Work) (workspace.Update, error)
	// Commit makes the task's commit, and the task is done. Otherwise it returns what the agent has to mend.
	Commit(ctx context.Context, verified guard.Work, landing checkpoint.Landing) (objection string, err error)

	// SetAside ends the attempt, with its work on the timeline and out of the way. A task that has failed gets its entry in PROGRESS.md.
	SetAside(failure *plan.Entry) error
	// Release gives the workspace up. saved says that all its work is in a checkpoint.
	Release(saved bool)
}
