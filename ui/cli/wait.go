package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/control"
	"ralph/loop/event"
	"ralph/loop/journal"
)

// endOptions are the command line of a command that returns when a run has ended.
type endOptions struct {
	which     whichRun
	json, now bool
}

func (o *endOptions) add(cmd *cobra.Command, a *app) {
	o.which.add(cmd, a)
	addReportFlag(cmd, &o.json)
}

func newWaitCommand(a *app) *cobra.Command {
	var o endOptions
	cmd := &cobra.Command{
		Use: "wait", Short: "Wait for a run to end, and exit as it does", Args: cobra.NoArgs,
		Example: "  ralph wait && ralph merge --yes\n  ralph wait --run ralph/search --json",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.wait(cmd.Context(), a) },
	}
	o.add(cmd, a)
	return cmd
}

func newStopCommand(a *app) *cobra.Command {
	var o endOptions
	cmd := &cobra.Command{
		Use: "stop", Short: "Save a live run's work in a checkpoint, and stop it", Args: cobra.NoArgs, SuggestFor: []string{"kill", "cancel", "quit"},
		Example: "  ralph stop\n  ralph stop --run ralph/search --now",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.stop(cmd.Context(), a) },
	}
	o.add(cmd, a)
	cmd.Flags().BoolVar(&o.now, "now", false, "do not wait for the checkpoint; the workspace keeps the work")
	return cmd
}

func (o endOptions) wait(ctx context.Context, a *app) error {
	found, err := o.which.find(a)
	if err != nil {
		return err
	}
	if o.which.name == "" && found.Holder == nil {
		warnOfLiveRuns(a, &found)
	}
	found, err = awaitEnd(ctx, a.project.repo, found)
	switch {
	case err != nil:
		return err
	case found.Died:
		return errDied(found.ID)
	}
	if err := o.print(a, &found); err != nil || found.State.End.Exit == event.ExitDone {
		return err
	}
	return exitError(found.State.End.Exit)
}

// warnOfLiveRuns is for a user who has started a run in the background from the branch of one that has ended, and waits for the wrong one.
func warnOfLiveRuns(a *app, found *loop.Found) {
	store := loop.Store(a.project.repo)
	runs, _ := store.Runs() // They were read a moment ago.
	for _, run := range runs {
		if store.IsLive(run) {
			text := fmt.Sprintf("warning: This is the run on %s, which is checked out. `ralph wait%s` waits for one that is live.", found.Branch, runFlag(run.Branch))
			fmt.Fprintln(a.host.Streams.Err, event.Printable(text))
		}
	}
}

func (o endOptions) stop(ctx context.Context, a *app) error {
	found, err := o.which.find(a)
	if err != nil {
		return err
	}
	if found.Holder == nil {
		return errNotLive(&found)
	}
	// A watcher's events end only when the run is closed, even if a screen has it open.
	err = follow(ctx, &found, control.Subscription{Watches: true}, event.Stop{Now: o.now})
	if err != nil && !errors.Is(err, control.ErrLost) {
		return err
	}
	awaitGone(ctx, a.project.repo, *found.Holder)
	found, err = loop.Look(a.project.repo, found.Run)
	switch {
	case err != nil:
		return err
	case found.Holder != nil:
		return fmt.Errorf("%w: `kill %d` ends it, and saves the work first", control.ErrLost, found.Holder.PID)
	}
	return o.print(a, &found)
}

func (o endOptions) print(a *app, found *loop.Found) error {
	if o.json {
		return printJSON(a.host.Streams.Out, reportWithBase(a.project.repo, found))
	}
	return a.print(summary(a.project.repo, &found.State))
}

// awaitEnd returns a run as it is once it has ended or died.
func awaitEnd(ctx context.Context, repo *gitops.Repo, found loop.Found) (loop.Found, error) {
	// A run that a screen keeps open may be started again before it is looked at.
	for found.Holder != nil {
		followErr := follow(ctx, &found, control.Subscription{}, nil)
		if errors.Is(followErr, control.ErrLost) {
			awaitGone(ctx, repo, *found.Holder)
		} else if followErr != nil {
			return found, followErr
		}
		var err error
		found, err = loop.Look(repo, found.Run)
		if err != nil || found.State.End != nil {
			return found, err
		}
		if followErr != nil {
			return found, followErr
		}
	}
	return found, nil
}

// awaitGone gives a process that no longer answers a moment to let go of its run.
func awaitGone(ctx context.Context, repo *gitops.Repo, holder journal.Holder) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for ctx.Err() == nil && slices.Contains(loop.Store(repo).Holders(), holder) {
		time.Sleep(20 * time.Millisecond)
	}
}

// follow gives a live run a command, unless that is nil, and returns when the subscription's events end.
func follow(ctx context.Context, found *loop.Found, wanted control.Subscription, command event.Command) error {
	client, err := dial(ctx, *found.Holder)
	if err != nil {
		return err
	}
	defer client.Close()
	// A run that is about to start again still has its old ending.
	if command == nil {
		if err := client.Settle(ctx); err != nil {
			return err
		}
	}
	if _, err := client.Subscribe(ctx, wanted); err != nil {
		return err
	}
	if command != nil {
		client.Send(command)
	}
	for {
		select {
		case _, more := <-client.Events():
			if client.IsLost() {
				return control.ErrLost
			}
			if !more {
				return nil
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
