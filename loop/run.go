// Package loop is a run: commands go in, and one ordered stream of events comes out.
//
// The package itself only decides which run to work on, starts it up, and wires its parts together. Each part is a
// subpackage that owns one piece of state; docs/architecture.md follows one task through them. It knows nothing of terminals.
package loop

import (
	"context"
	"time"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/recorder"
	"ralph/loop/schedule"
)

// Options say what to run, and how.
type Options struct {
	Repo *gitops.Repo
	// Dir is where the user is, from the root. A run that is resumed stays where it was started.
	Dir      string
	Settings config.Settings
	Source   journal.Source
	// Args is the command line, which is stored with the run.
	Args []string
	// Iterations caps the whole run. Zero is no cap.
	Iterations int
	// Redo runs finished tasks again.
	Redo bool
	// Yes answers confirmations with yes.
	Yes bool
	// Run is the id of a stored run that goes on wherever the checkout is, or "".
	Run string
	// Base is the branch that a new run builds on. With "" Ralph chooses, and HEAD is whatever is checked out.
	Base string
	// Detached says that the checkout stays on its branch, and that the user answers with commands and has no screen yet.
	Detached bool
	// Scripted says that the model is a script, which the user is told.
	Scripted bool

	// Confirm asks the user before the run starts. It is nil when nobody is watching.
	Confirm Confirm
	// Inherit joins this command line to the one that a run was last started with. If it is nil, Settings stand alone.
	Inherit func(earlier []string) (Inheritance, error)

	// Agent returns the coding agents that the settings name, as one. A resumed run has other settings than those above.
	Agent func(context.Context, *config.Settings) (agent.Agent, error)
	// Credentials are the variables that hold the agent's secrets. No check or hook gets them.
	Credentials []string
	// ProcessTag is the environment entry that marks the agent's processes. The run's checks get it too, and all end with the run.
	ProcessTag string
	// Socket is where this process takes commands for the run, from a Ralph of this Version.
	Socket, Version string

	// opened says that the run was opened, and not started. It then leaves the checkout on its branch.
	opened bool
	// listed are the stored run's checks from its plan and workflows.
	listed []check.Listed
}

// isAttended reports whether a person can be asked while the run goes on.
func (o Options) isAttended() bool { return o.Confirm != nil || o.Detached }

// Confirm asks the user for a yes.
type Confirm func(ctx context.Context, title, detail string) (bool, error)

// Inheritance is a resumed run's command line with this one's added to it.
type Inheritance struct {
	Settings config.Settings
	// Args stands for both command lines.
	Args []string
	// Kept are the flags that come from the earlier one alone.
	Kept []string
	// Credentials are Options.Credentials for these settings.
	Credentials []string
}

// Run is a run that this process holds.
type Run struct {
	*History
	parts   *parts
	driver  *driver
	initial event.State
	events  <-chan []event.Event
}

// Start begins the run that the options describe, or goes on with it. All that can be
// found wrong is found before a branch is made. The error is a *Finished if nothing is left to do.
func Start(ctx context.Context, o Options) (*Run, error) {
	o.Repo.Hidden = o.Credentials
	if err := o.Repo.Ready(); err != nil {
		return nil, err
	}
	if err := confirmTrackerCommands(ctx, o, o.Confirm); err != nil {
		return nil, err
	}
	chosen, err := chooseRun(ctx, o)
	if err != nil {
		return nil, err
	}
	chosen.fixListedChecks(o)
	run, err := newRun(o, chosen.stored)
	if err != nil {
		return nil, err
	}
	if err := run.parts.startup.first(ctx, chosen); err != nil {
		run.parts.recorder.Close(run.driver.unlock)
		return nil, err
	}
	return run.launch(schedule.Started), nil
}

// Open takes up a stored run without working on it. It can be rolled back, and Approve starts it again.
func Open(o Options, stored journal.Run) (*Run, error) {
	o.Repo.Hidden = o.Credentials
	o.opened = true
	run, err := newRun(o, stored)
	if err != nil {
		return nil, err
	}
	if err := run.parts.startup.openJournal(); err != nil {
		run.driver.unlock()
		return nil, err
	}
	run.initial = run.initial.AtRest()
	return run.launch(schedule.Ended), nil
}

// newRun holds a run, and makes its parts.
func newRun(o Options, stored journal.Run) (_ *Run, err error) {
	hold, err := holdRun(o, stored)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			hold.Release()
		}
	}()
	// Only now can no other process add to it.
	state, err := stored.State()
	if err != nil {
		return nil, err
	}
	run := &Run{initial: state.Clone(), driver: newDriver(hold.Release)}
	run.parts, err = assemble(o, stored, state, hold, run.driver.reportFault)
	if err != nil {
		return nil, err
	}
	run.History = &History{repo: o.Repo, stored: stored, state: run.State}
	return run, nil
}

func (r *Run) launch(begin func(schedule.Policy) schedule.State) *Run {
	r.events = r.parts.recorder.Deliver()
	go r.driver.drive(begin(r.parts.policy), r.parts.recorder, r.parts.jobs)
	return r
}

// Send gives the run a command. It never blocks.
func (r *Run) Send(command event.Command) {
	if modelOf(command) != "" {
		go r.doOrWarn(command)
		return
	}
	r.driver.send(command)
}

// Do gives the run a command, and returns why that is refused. It does not wait for the work that the command starts.
func (r *Run) Do(command event.Command) error { return r.do(newRequest(command)) }

func (r *Run) do(asked *request) error {
	if err := r.checkModel(modelOf(asked.Command.Command)); err != nil {
		return err
	}
	return r.driver.request(asked)
}

// settlePatience is how long a command waits for a start, which may be asking the user something on a screen.
const settlePatience = 30 * time.Second

// Obey is Do, and then waits until the run's state shows the command: until an ended run has started again, a paused one
// goes on, or a rollback is made. It returns why that has failed. Whatever its sender does next thus finds the new state.
func (r *Run) Obey(ctx context.Context, command event.Command) error {
	asked := newRequest(command)
	if err := r.do(asked); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, settlePatience)
	defer cancel()
	return r.driver.awaitSettled(ctx, asked)
}

// Settle returns once the run's state shows all the commands that it has taken, or the context has ended.
func (r *Run) Settle(ctx context.Context) {
	asked := newRequest(nil)
	if r.driver.request(asked) == nil {
		_ = r.driver.awaitSettled(ctx, asked) // A failure is for the command's own sender.
	}
}

// SetWatched says whether anyone is there to go on with the run once it has ended. At first someone is.
func (r *Run) SetWatched(watched bool) { r.driver.inputs.Post(schedule.Watched(watched)) }

// Stored is the run on disk.
func (r *Run) Stored() journal.Run { return r.stored }

// Events delivers all that happens, in order. It is closed after Stop, or once the run has ended and is not watched.
func (r *Run) Events() <-chan []event.Event { return r.events }

// Initial is the state that the events are to be folded onto.
func (r *Run) Initial() event.State { return r.initial.Clone() }

// State is where the run stands now.
func (r *Run) State() event.State { return r.parts.recorder.State() }

// Transcript reads a task's events, or with "" the run's own.
func (r *Run) Transcript(task string) ([]event.Event, error) {
	r.parts.recorder.Flush(task)
	return r.History.Transcript(task)
}

// PlanFile is the file for the user to edit, or "" if the plan is in no one file, or edits on the branch that is checked out do not count.
func (r *Run) PlanFile() string {
	home := recorder.Read(r.parts.recorder, func(s *event.State) string { return s.Home.Branch })
	if branch := r.repo.CurrentBranch(); branch == "" || branch != r.stored.Branch && branch != home {
		return ""
	}
	if current := r.parts.plans.Current(); current != nil {
		return current.Content.Path
	}
	if read, err := r.parts.plans.Read(); err == nil {
		return read.Content.Path
	}
	return ""
}

// Models lists the models that SetModel may name.
func (r *Run) Models(ctx context.Context) ([]event.Model, error) {
	connected, err := r.parts.connectAgent(ctx)
	if err != nil {
		return nil, err
	}
	return connected.Models(ctx)
}
