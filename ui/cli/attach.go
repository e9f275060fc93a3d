package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/control"
	"ralph/ui"
)

type attachOptions struct {
	output outputFlags
	which  whichRun
}

func newAttachCommand(a *app) *cobra.Command {
	var o attachOptions
	cmd := &cobra.Command{
		Use: "attach", Short: "Open the screen of a live or a past run", Args: cobra.NoArgs, SuggestFor: []string{"watch", "open"},
		Long: "Open the screen of a live or a past run, from any number of terminals. Every key works, and `q` leaves the run going.\n\n" +
			"Without a terminal, it prints a live run's events from now on, and exits as the run does.",
		Example: "  ralph attach\n  ralph attach --run ralph/search\n  ralph attach --json",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a) },
	}
	o.output.addWithoutYes(cmd.Flags())
	o.which.add(cmd, a)
	return cmd
}

func (o attachOptions) run(ctx context.Context, a *app) error {
	found, err := o.which.find(a)
	if err != nil {
		return err
	}
	if found.Died {
		return errDied(found.ID)
	}
	s, err := a.storedRunSession(o.output)
	if err != nil {
		return err
	}
	defer s.close()
	return s.present(ctx, func(ctx context.Context) error {
		if s.display.screen != nil {
			return s.show(ctx, found, ui.View{Tie: ui.Guest})
		}
		return s.printLive(ctx, found)
	})
}

// browse opens the screen on a run.
func browse(ctx context.Context, a *app, found loop.Found, view ui.View) error {
	s, err := a.storedRunSession(outputFlags{})
	if err != nil {
		return err
	}
	defer s.close()
	return s.present(ctx, func(ctx context.Context) error { return s.show(ctx, found, view) })
}

// show attaches the screen to a live run. A past one is opened, which starts no agent until the user asks for work.
// That work stops with the screen, unless the view is a guest's.
func (s *session) show(ctx context.Context, found loop.Found, view ui.View) error {
	if found.Holder == nil {
		if err := refuseWorkers(ctx, s.project.repo); err != nil {
			return err
		}
		return s.work(ctx, assignment{stored: &found.Run, view: view})
	}
	view.Tie = ui.Guest
	err := s.supervise(ctx, found.ID, assignment{view: view})
	if errors.Is(err, ui.ErrLeft) {
		return s.noteLeft(found.ID)
	}
	return err
}

// printLive prints a run's events until it ends. An interrupt leaves it going.
func (s *session) printLive(ctx context.Context, found loop.Found) error {
	if found.Holder == nil {
		return errors.New("the run is not live: `ralph log` tells its story, and in a terminal `ralph attach` opens it")
	}
	client, err := dial(ctx, *found.Holder)
	if err != nil {
		return err
	}
	defer client.Close()
	snapshot, err := client.Subscribe(ctx, control.Subscription{})
	if err != nil {
		return err
	}
	ctx, leave := context.WithCancelCause(ctx)
	defer leave(nil)
	context.AfterFunc(ctx, client.Close)
	s.display.printEvents(snapshot.State, client.Events(), func() { leave(errInterrupted) })
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := s.noteClosed(client, found.ID); err != nil {
		return err
	}
	return s.exitAsTheRunDid()
}
