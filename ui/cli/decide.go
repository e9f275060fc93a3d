package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
)

// decision is what a command line asks of a run.
type decision struct {
	command event.Command
	// said tells the user that it is taken.
	said string
}

// reach is what a decision does to a run that no process has.
type reach int

const (
	liveOnly    reach = iota // nothing
	isRecorded               // it holds when the run next goes on
	startsAgain              // the run goes on at once
)

// decider is what the commands that stand for a key have in common: they find a run, make a decision of its state, and hand that over.
type decider struct {
	app    *app
	reach  reach
	which  whichRun
	output outputFlags
	detach bool
	// refusesDead says that a run whose process has died has to be resumed first.
	refusesDead bool
}

// newDecider adds the flags of such a command.
func newDecider(a *app, cmd *cobra.Command, reach reach) *decider {
	d := &decider{app: a, reach: reach}
	d.which.add(cmd, a)
	if reach != startsAgain {
		addReportFlag(cmd, &d.output.json)
		return d
	}
	d.output.add(cmd.Flags())
	cmd.Flags().BoolVar(&d.detach, "detach", false, "if the run has ended, go on with it in the background")
	return d
}

func addReportFlag(cmd *cobra.Command, json *bool) {
	cmd.Flags().BoolVar(json, "json", false, "print how the run then stands, as status --json does")
}

func (d *decider) run(ctx context.Context, decide func(*event.State) (decision, error)) error {
	found, err := d.which.find(d.app)
	if err != nil {
		return err
	}
	if found.Holder == nil && d.reach == liveOnly || found.Died && d.refusesDead {
		return errNotLive(&found)
	}
	decided, err := decide(&found.State)
	switch {
	case err != nil && found.Died:
		return fmt.Errorf("%w\nBesides, %w", err, errDied(found.ID))
	case err != nil:
		return err
	case found.Holder != nil:
		return d.tellLive(ctx, &found, decided)
	}
	if err := refuseWorkers(ctx, d.app.project.repo); err != nil {
		return err
	}
	if d.reach == isRecorded {
		return d.record(ctx, &found, decided)
	}
	return d.startAgain(ctx, &found, decided)
}

func errNotLive(found *loop.Found) error {
	if found.Died {
		return errDied(found.ID)
	}
	return fmt.Errorf("the run on %s has ended (%s): `ralph runs` lists what is live, and `ralph run%s` goes on with this one", found.Branch, found.State.End.Reason, runFlag(found.Branch))
}

func (d *decider) tellLive(ctx context.Context, found *loop.Found, decided decision) error {
	client, err := dial(ctx, *found.Holder)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.Obey(ctx, decided.command); err != nil {
		return fmt.Errorf("%w\n`ralph status` shows where the run stands", err)
	}
	return d.confirm(found, decided)
}

func (d *decider) confirm(found *loop.Found, decided decision) error {
	if !d.output.json {
		return d.app.println(d.app.advise(decided.said))
	}
	now, err := loop.Look(d.app.project.repo, found.Run)
	if err != nil {
		return err
	}
	return printJSON(d.app.host.Streams.Out, reportWithBase(d.app.project.repo, &now))
}

func (d *decider) record(ctx context.Context, found *loop.Found, decided decision) error {
	s, err := d.app.storedRunSession(outputFlags{plain: true})
	if err != nil {
		return err
	}
	defer s.close()
	s.display.printer = silentPrinter{}
	if err := s.work(ctx, assignment{stored: &found.Run, command: decided.command}); err != nil {
		return err
	}
	return d.confirm(found, decided)
}

func (d *decider) startAgain(ctx context.Context, found *loop.Found, decided decision) error {
	s, err := d.app.storedRunSession(d.output)
	if err != nil {
		return err
	}
	defer s.close()
	s.options.Detached = d.detach
	return s.present(ctx, func(ctx context.Context) error {
		if err := s.work(ctx, assignment{stored: &found.Run, command: decided.command}); err != nil {
			return err
		}
		// Its warning has said what kept the run from starting.
		if s.final != nil && s.final.Starts == found.State.Starts {
			return exitError(event.ExitSetup)
		}
		return s.exitAsTheRunDid()
	})
}

// silentPrinter is for a command that says in its own words what has happened.
type silentPrinter struct{}

func (silentPrinter) print(*event.State, event.Event) error { return nil }

// firstArgument is "" if there is none.
func firstArgument(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
