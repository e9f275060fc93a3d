package loop

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"ralph/loop/event"
	"ralph/loop/mailbox"
	"ralph/loop/recorder"
	"ralph/loop/schedule"
	"ralph/loop/task"
	"ralph/loop/workspace"
)

// driver is the scheduler's goroutine. It gives schedule.Step each input, and carries out the effects.
// It never waits for git, a check or the agent: each task and job has a goroutine of its own, and reports back as an input.
type driver struct {
	inputs *mailbox.Box[schedule.Input]
	unlock func()
	// done is closed once no more input is taken.
	done chan struct{}

	// Only the goroutine that is in drive uses the rest.
	state     schedule.State
	recorder  *recorder.Recorder
	jobs      *jobs
	tasks     map[string]runningTask
	cancelJob context.CancelCauseFunc
	life      context.Context // ends at Stop
	endLife   context.CancelCauseFunc
	closed    bool
	// asking is the request that is being carried out, or nil.
	asking *request
	// unsettled are the requests that were taken, and that the run's state does not show yet.
	unsettled []*request
}

// request is a command whose sender waits to hear whether it is obeyed. One without a command only waits for the earlier ones.
type request struct {
	schedule.Command
	refusal  error
	answered chan struct{}
	// settled then gets nil once the run's state shows the command, or the error of a job that it has needed.
	settled chan error
}

func newRequest(command event.Command) *request {
	return &request{Command: schedule.Command{Command: command}, answered: make(chan struct{}), settled: make(chan error, 1)}
}

type runningTask struct {
	control *task.Control
	cancel  context.CancelCauseFunc
	// turn is nil unless the task has started ahead.
	turn chan struct{}
}

func newDriver(unlock func()) *driver {
	return &driver{inputs: mailbox.New[schedule.Input](), unlock: unlock, done: make(chan struct{}), tasks: map[string]runningTask{}}
}

func (d *driver) send(command event.Command) { d.inputs.Post(schedule.Command{Command: command}) }

// ErrStopped says that a run takes no commands any more.
var ErrStopped = errors.New("the run has just stopped: `ralph status` shows how")

func (d *driver) request(asked *request) error {
	d.inputs.Post(asked)
	select {
	case <-asked.answered:
	case <-d.done:
	}
	// The command may be what has closed the run, and then both channels are ready.
	select {
	case <-asked.answered:
		return asked.refusal
	default:
		return ErrStopped
	}
}

// awaitSettled is for a request that was taken. It is nil too if the context ends first.
func (d *driver) awaitSettled(ctx context.Context, asked *request) error {
	select {
	case err := <-asked.settled:
		return err
	case <-ctx.Done():
		return nil
	}
}

// settle answers the requests that wait for the run's state.
func (d *driver) settle(err error) {
	for _, asked := range d.unsettled {
		asked.settled <- err
	}
	d.unsettled = nil
}

func (d *driver) reportFault(err error) { d.inputs.Post(schedule.Fault{Err: err}) }

// drive returns once the run is closed.
func (d *driver) drive(state schedule.State, rec *recorder.Recorder, work *jobs) {
	defer close(d.done)
	d.state = state
	d.recorder = rec
	d.jobs = work
	d.life, d.endLife = context.WithCancelCause(context.Background())
	defer d.endLife(event.Interrupted)
	d.advance()
	for !d.closed {
		select {
		case <-d.inputs.Arrived():
		case <-d.alarm():
			d.advance()
		}
		inputs, _ := d.inputs.Take()
		for _, input := range inputs {
			d.take(input)
			d.advance()
			if d.closed || !d.state.HasJobForCommand() {
				d.settle(nil)
			}
		}
	}
}

func (d *driver) take(input schedule.Input) {
	switch input := input.(type) {
	case *request:
		if !d.closed {
			d.takeRequest(input)
		}
	case schedule.JobFinished:
		failure := d.state.FailureOfCommand(input)
		d.step(input)
		if failure != nil {
			d.settle(failure)
		}
	case schedule.TaskFinished:
		delete(d.tasks, input.Task)
		d.step(input)
	default:
		d.step(input)
	}
}

func (d *driver) takeRequest(asked *request) {
	defer close(asked.answered)
	hasCommand := asked.Command.Command != nil
	if hasCommand {
		d.asking = asked
		d.step(asked.Command)
		d.asking = nil
	}
	// The sender may be a hook that the run's end waits for, and then neither would go on.
	if hasCommand && d.state.IsEnding() {
		asked.settled <- nil
		return
	}
	d.unsettled = append(d.unsettled, asked)
}

// refuse tells the sender of a command why it is not obeyed. One who does not wait for that reads it among the events.
func (d *driver) refuse(task, reason string) {
	if d.asking != nil {
		d.asking.refusal = errors.New(reason)
		return
	}
	d.recorder.Warn(task, reason)
}

// advance lets the scheduler decide until it has nothing more to do.
func (d *driver) advance() {
	for hadEffect := true; hadEffect; {
		hadEffect = d.step(schedule.Advance{})
	}
}

func (d *driver) step(input schedule.Input) (hadEffect bool) {
	effects := recorder.Read(d.recorder, func(run *event.State) (effects []schedule.Effect) {
		d.state, effects = schedule.Step(d.state, run, time.Now(), input)
		return effects
	})
	for _, effect := range effects {
		d.carryOut(effect)
	}
	return len(effects) > 0
}

// alarm is nil, and so never ready, while the run has no time limit to watch.
func (d *driver) alarm() <-chan time.Time {
	return recorder.Read(d.recorder, func(run *event.State) <-chan time.Time {
		if wait, isSet := schedule.NextAlarm(d.state, run, time.Now()); isSet {
			return time.After(wait)
		}
		return nil
	})
}

func (d *driver) carryOut(effect schedule.Effect) {
	switch e := effect.(type) {
	case schedule.Record:
		d.recorder.Emit(e.Task, e.Body)
	case schedule.Refuse:
		d.refuse("", e.Reason)
	case schedule.StartTask:
		d.startTask(e)
	case schedule.GiveTurn:
		close(d.tasks[e.Task].turn)
	case schedule.StartJob:
		d.startJob(e.Job)
	case schedule.CancelTask:
		d.tasks[e.Task].cancel(e.Cause)
	case schedule.CancelJob:
		d.cancelJob(e.Cause)
	case schedule.CancelAll:
		d.endLife(event.Interrupted)
	case schedule.SteerTask:
		go d.tasks[e.Task].control.Steer(d.life, task.SteeringText(e.Note, e.Comments))
	case schedule.EndIteration:
		if !d.tasks[e.Task].control.EndIteration() {
			d.refuse(e.Task, "The task is between two iterations, so there is none to stop.")
		}
	case schedule.CutCheckShort:
		if !d.jobs.checks.CutShort(e.Task, e.Name) {
			d.refuse(e.Task, "That check is no longer running.")
		}
	case schedule.Decide:
		d.decide(e)
	case schedule.Answer:
		d.jobs.user.Answer(e.Answer)
	case schedule.LiftDeadline:
		d.jobs.user.LiftDeadline(e.ID)
	case schedule.Close:
		d.close(e.Abandon)
	}
}

func (d *driver) decide(e schedule.Decide) {
	if d.tasks[e.Task].control.Decide(task.Decision{Tree: e.Tree, Approved: e.Approved, Note: e.Note, Amendment: e.Amendment}) {
		return
	}
	refusal := "That work has been decided on already."
	if e.Amendment != nil {
		refusal += e.Amendment.WayBack()
	}
	d.refuse(e.Task, refusal)
}

func (d *driver) startTask(start schedule.StartTask) {
	running := runningTask{control: &task.Control{}}
	if start.IsAhead {
		running.turn = make(chan struct{})
	}
	assignment := task.Assignment{
		Task:          start.Task,
		NeedsApproval: start.NeedsApproval,
		Control:       running.control,
		Turn:          running.turn,
		StartsOn:      workspace.ExpectedTree{Task: start.After, Tree: start.Tree},
	}
	if d.state.LooksAhead() && !start.InPlace {
		assignment.ClaimListener = claimReporter{task: start.Task, inputs: d.inputs}
	}
	work := func(ctx context.Context) error { return d.jobs.runTask(ctx, assignment, start.InPlace) }
	report := func(err error) schedule.Input { return schedule.TaskFinished{Task: start.Task, Err: err} }
	running.cancel = d.spawn(work, report)
	d.tasks[start.Task] = running
}

// claimReporter implements task.ClaimListener for the scheduler.
type claimReporter struct {
	task   string
	inputs *mailbox.Box[schedule.Input]
}

func (c claimReporter) ClaimStands(expected workspace.ExpectedTree) {
	c.inputs.Post(schedule.ClaimStands{Task: c.task, Tree: expected.Tree, At: expected.At})
}

func (c claimReporter) ClaimFalls(isRefuted bool) {
	c.inputs.Post(schedule.ClaimFalls{Task: c.task, IsRefuted: isRefuted})
}

func (d *driver) startJob(job schedule.Job) {
	var result schedule.JobFinished
	work := func(ctx context.Context) (err error) {
		result, err = d.jobs.run(ctx, job, d.inputs.Post)
		return err
	}
	report := func(err error) schedule.Input {
		result.Err = err
		return result
	}
	d.cancelJob = d.spawn(work, report)
}

// spawn runs work on a goroutine of its own, and posts the report of its end.
// A panic ends the run like any other fault, so that the terminal is restored.
func (d *driver) spawn(work func(context.Context) error, report func(error) schedule.Input) context.CancelCauseFunc {
	ctx, cancel := context.WithCancelCause(d.life)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("a fault in Ralph itself: %v\n%s", cause, debug.Stack())
			}
			cancel(nil)
			d.inputs.Post(report(err))
		}()
		err = work(ctx)
	}()
	return cancel
}

func (d *driver) close(abandon bool) {
	d.closed = true
	if abandon {
		// Work may still be going on, so the lock goes only with the process.
		d.recorder.Close(d.jobs.endProcesses)
		return
	}
	d.jobs.notifier.Wait()
	d.jobs.spaces.Pool.Close()
	d.recorder.Close(d.unlock)
}
