package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/journal"
)

func newServeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "serve", Short: "Be the process of a run that a screen or --detach starts", Example: "  ralph run --detach", Args: cobra.NoArgs, Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), a) },
	}
}

// launcher is the command that has started this process.
type launcher struct {
	out     io.Writer
	answers chan bool
	// left is closed once it has let the run go on alone.
	left chan struct{}
}

func (l *launcher) report(report launchReport) {
	_ = printJSON(l.out, report) // If nobody reads, the input has ended too.
}

func (l *launcher) confirm(ctx context.Context, title, detail string) (bool, error) {
	l.report(launchReport{Question: &launchQuestion{Title: title, Detail: detail}})
	select {
	case yes := <-l.answers:
		return yes, nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

// listen calls onLoss if the launcher goes without leaving the run, as when its terminal is closed.
func (l *launcher) listen(lines *json.Decoder, onLoss func()) {
	for {
		var reply launchReply
		if err := lines.Decode(&reply); err != nil {
			onLoss()
			return
		}
		if reply.Leaves {
			close(l.left)
			return
		}
		l.answers <- reply.Yes
	}
}

func serve(ctx context.Context, a *app) error {
	lines := json.NewDecoder(a.host.Streams.In)
	var order launchOrder
	if a.host.Streams.InIsTerminal || lines.Decode(&order) != nil {
		return errors.New("`ralph serve` is for Ralph's own use: start a run in the background with `ralph run --detach`")
	}
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	parent := &launcher{out: a.host.Streams.Out, answers: make(chan bool, 1), left: make(chan struct{})}
	go parent.listen(lines, func() { interrupt(errInterrupted) })

	err := serveOrder(ctx, a, order, parent)
	if finished, isFinished := errors.AsType[*loop.Finished](err); isFinished {
		parent.report(launchReport{Finished: finished.Message})
	} else if err != nil {
		parent.report(launchReport{Failure: err.Error()})
	}
	return nil
}

// serveOrder returns once the run is closed. An error says that there was none.
func serveOrder(ctx context.Context, a *app, order launchOrder, parent *launcher) error {
	s, err := sessionFor(a, order, parent)
	if err != nil {
		return err
	}
	defer s.close()
	var stored *journal.Run
	if order.Open != "" {
		found, err := loop.Find(a.project.repo, order.Open)
		if err != nil {
			return err
		}
		stored = &found.Run
	}
	run, err := s.host(ctx, stored)
	if err != nil {
		return err
	}
	defer stopOn(ctx, s.hurry, run.Send)()
	run.server.Start()
	parent.report(launchReport{Run: run.Stored().ID})
	go func() {
		select {
		case <-parent.left:
			run.server.Unwatch()
		case <-ctx.Done():
		}
	}()
	run.server.Wait()
	return nil
}

// sessionFor is the launcher's session, made again in this process.
func sessionFor(a *app, order launchOrder, parent *launcher) (*session, error) {
	flags := newRunFlagSet()
	if err := flags.Parse(order.Args); err != nil {
		return nil, fmt.Errorf("read the run's flags: %w", err)
	}
	settings, err := a.loadSettings(flags)
	if err != nil {
		return nil, err
	}
	a.args = order.Args
	s := newSession(a, outputFlags{plain: true, yes: order.Yes}, settings)
	s.spawn = nil
	s.agent.announce = func(text string) { parent.report(launchReport{Notice: text}) }
	if order.HasScreen {
		s.setConfirm(parent.confirm)
	}
	s.options.Source = order.Source
	s.options.Iterations = order.Iterations
	s.options.Run = order.Run
	s.options.Base = order.Base
	s.options.Redo = order.Redo
	s.options.Detached = order.Detached
	s.options.Inherit = inheritFrom(a.project.repo.Root, order.Args)
	if order.ForgetsFlags {
		s.options.Inherit = nil
	}
	return s, nil
}
