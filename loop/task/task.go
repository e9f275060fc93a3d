// Package task works on one task until it is done, has failed or is interrupted.
//
// A task has attempts, each from a fresh start in a Workspace. An attempt has iterations, each a fresh session of the
// agent. An iteration is a loop: send, inspect, verify, then land or reply. The budget bounds all three.
// A task may start ahead of its turn (lookahead_*.go), and several workers' claims are checked in a queue (landingqueue.go).
// The package decides nothing about other tasks, and changes the user's checkout only through its Workspace.
package task

import (
	"context"
	"sync/atomic"

	"ralph/config"
	"ralph/loop/agent"
	"ralph/loop/checkpoint"
	"ralph/loop/permit"
	"ralph/loop/planstore"
	"ralph/loop/question"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

// Assignment is a task to work on, and how.
type Assignment struct {
	Task string
	// Open gives an attempt its workspace, and records that the attempt has started.
	Open func(workspace.Request) (Workspace, error)
	// NeedsApproval says that verified work waits for the user before it lands.
	NeedsApproval bool
	Control       *Control
	// Turn is nil unless the task starts ahead. It is closed when the task may do more than read and edit.
	Turn <-chan struct{}
	// StartsOn is the work that it starts ahead on, if any.
	StartsOn workspace.ExpectedTree
	// ClaimListener is nil if no task looks ahead.
	ClaimListener ClaimListener
}

// Runner works on tasks. It has what all tasks of a run share, and is safe for concurrent use.
type Runner struct {
	Settings *config.Settings
	// Yes answers with yes whether a task may be split.
	Yes      bool
	Agent    *agent.Client
	Prompts  *Prompts
	Verifier *verify.Verifier
	User     *question.Desk
	Grants   *permit.Grants
	Messages checkpoint.Messages
	Recorder *recorder.Recorder
	Plans    *planstore.Store
	Secrets  *secret.Set

	landingQueue       landingQueue
	verificationIsSlow atomic.Bool
}

// Run works on a task, and records how it ended. The error is what concerns the whole run: a task that fails is none.
// If a task's work could not be saved, it stays running, as after a crash, for recovery to save it.
func (r *Runner) Run(ctx context.Context, assignment Assignment) error {
	id := assignment.Task
	gate := permit.NewGate(r.Recorder.Task(id), r.Grants, r.User)
	log := &progressLog{task: id, recorder: r.Recorder, plans: r.Plans, secrets: r.Secrets}
	advice := &advisor{keptOut: map[string]bool{}}
	limits := &budget{task: id, settings: r.Settings, recorder: r.Recorder, user: r.User}
	w := &worker{
		task:     id,
		attempts: r.Settings.MaxRetriesPerTask,
		gate:     gate,
		budget:   limits,
		log:      log,
		recorder: r.Recorder,
		begin: func(number int) (*attempt, error) {
			a, err := r.beginAttempt(assignment, number, gate, limits, log, advice)
			// Only the first attempt can be ahead.
			assignment.Turn = nil
			assignment.StartsOn = workspace.ExpectedTree{}
			return a, err
		},
	}
	return w.run(ctx)
}

// beginAttempt opens a workspace, and gives each part of the attempt what it needs.
func (r *Runner) beginAttempt(assignment Assignment, number int, gate *permit.Gate, limits *budget, log *progressLog, advice *advisor) (*attempt, error) {
	id := assignment.Task
	// Opening a workspace may start a new attempt, which forgets the last one's checkpoint.
	verified := r.verifiedCommit(id)
	ahead := &turn{task: id, recorder: r.Recorder, holdsCommands: r.Settings.CommandsAhead == "wait", comes: assignment.Turn}
	space, err := assignment.Open(workspace.Request{
		Task: id, Attempt: number, Gate: gate, StartsOn: assignment.StartsOn,
		AwaitTurn: ahead.awaitForCommand, OnNewInstructions: r.Agent.DropPrepared,
	})
	if err != nil {
		return nil, err
	}
	saves := &saver{task: id, space: space, messages: r.Messages, recorder: r.Recorder, secrets: r.Secrets, upToDate: true}
	ahead.space = space
	land := r.newLanding(assignment, space, saves, log)
	announcer := claimAnnouncer{space: space, verifier: r.Verifier, listener: assignment.ClaimListener, isSlow: &r.verificationIsSlow}
	judging := &judge{
		task: id, space: space, gate: gate, verifier: r.Verifier, landing: land,
		turn: ahead, announcer: announcer,
		advisor: advice, requiresProof: r.Settings.RequireProof, log: log, recorder: r.Recorder,
	}
	sessions := &sessions{
		task:     id,
		space:    space,
		gate:     gate,
		turn:     ahead,
		agent:    r.Agent,
		prompts:  r.Prompts,
		reviewer: r.Verifier.Reviewer,
		checks:   r.Verifier.Checks,
		user:     r.User,
		recorder: r.Recorder,
		secrets:  r.Secrets,

		verificationIsSlow: &r.verificationIsSlow,
	}
	return &attempt{
		task:            id,
		number:          number,
		space:           space,
		onlyLacksCommit: verified != "" && verified == space.Latest(),
		escalationModel: r.Settings.EscalationModel,
		turn:            ahead,
		budget:          limits,
		saver:           saves,
		judge:           judging,
		splitter:        r.splitterFor(id, space, log),
		recorder:        r.Recorder,
		iterate: func(ctx context.Context, model string) (outcome, error) {
			it := iteration{
				task: id, space: space, sessions: sessions, judge: judging, saver: saves,
				budget: limits, control: assignment.Control, recorder: r.Recorder, plans: r.Plans, secrets: r.Secrets,
			}
			return it.run(ctx, model)
		},
	}, nil
}

// newLanding makes the part of an attempt that takes verified work to the branch.
func (r *Runner) newLanding(assignment Assignment, space Workspace, saves *saver, log *progressLog) *landing {
	id := assignment.Task
	checker := &queuedChecker{task: id, space: space, verifier: r.Verifier, log: log, recorder: r.Recorder}
	land := &landing{task: id, space: space, verifier: r.Verifier, checker: checker, saver: saves, log: log, recorder: r.Recorder}
	land.heard = allOf(r.Recorder.Task(id))
	land.amender = &amender{
		task: id, space: space, verifier: r.Verifier, saver: saves, recorder: r.Recorder,
		requiresProof: r.Settings.RequireProof, claimOf: land.claimOf,
	}
	if assignment.NeedsApproval {
		land.approver = assignment.Control
	} else if r.Settings.Parallel > 1 {
		checker.queue = &r.landingQueue
	}
	return land
}

// verifiedCommit is the commit of the task's latest checkpoint if that has passed all that this run asks, and otherwise "".
func (r *Runner) verifiedCommit(id string) string {
	t := r.Recorder.Task(id)
	reviewed := t.Verdict != nil && t.Verdict.Pass
	if !t.Verified || r.Settings.Review && !reviewed {
		return ""
	}
	return r.Recorder.Checkpoint(t.Latest).Commit
}
