package cli

import (
	"context"
	"fmt"
	"slices"

	"ralph/loop"
	"ralph/loop/control"
	"ralph/loop/event"
)

// jobWatch prints a run's events, and notes how a sync or a take-back has ended.
type jobWatch struct {
	printer  printer
	hasEnded bool
	// failure says why nothing has landed, or is "".
	failure string
	// tasks are the run's when a take-back has ended. The plan was read again for it, so their numbers may have changed.
	tasks []event.Task
}

func (w *jobWatch) print(state *event.State, e event.Event) error {
	switch ended := e.Body.(type) {
	case event.SyncEnded:
		w.hasEnded, w.failure = true, ended.Failure
	case event.TakeBackEnded:
		w.tasks = slices.Clone(state.Tasks)
		w.hasEnded, w.failure = true, ended.Failure
	}
	return w.printer.print(state, e)
}

// watchJob gives a run, live or stored, the command for a sync or a take-back, and prints what comes of it.
func watchJob(ctx context.Context, s *session, found *loop.Found, command event.Command) (*jobWatch, error) {
	watch := &jobWatch{printer: s.display.printer}
	s.display.printer = watch
	if found.Holder != nil {
		return watch, watchLiveJob(ctx, found, command, watch)
	}
	if err := refuseWorkers(ctx, s.project.repo); err != nil {
		return watch, err
	}
	return watch, s.work(ctx, assignment{stored: &found.Run, command: command})
}

// watchLiveJob gives the command to the process that holds a run, and stays until the job is over and a run that had ended has ended again.
func watchLiveJob(ctx context.Context, found *loop.Found, command event.Command, watch *jobWatch) error {
	client, err := dial(ctx, *found.Holder)
	if err != nil {
		return err
	}
	defer client.Close()
	// Only a watcher gets the events of a run that has ended.
	snapshot, err := client.Subscribe(ctx, control.Subscription{Watches: true})
	if err != nil {
		return err
	}
	if err := client.Do(ctx, command); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, client.Close)()
	state := snapshot.State
	for batch := range client.Events() {
		for _, e := range batch {
			state.Apply(e)
			_ = watch.print(&state, e) // The job goes on even if nobody reads this.
		}
		if watch.hasEnded && (!state.Working() || snapshot.State.Working()) {
			return nil
		}
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%w, and the work goes on in the run's own process: `ralph stop%s` stops it", errInterrupted, runFlag(found.Branch))
	}
	if client.IsLost() {
		return errDied(found.ID)
	}
	return nil
}

func jobFailure(ctx context.Context) error {
	if ctx.Err() != nil {
		return exitError(event.ExitInterrupted)
	}
	return exitError(event.ExitUnfinished)
}
