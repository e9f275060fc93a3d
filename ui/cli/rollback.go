package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/phrase"
	"ralph/ui"
	"ralph/ui/look"
)

type rollbackOptions struct {
	output          outputFlags
	which           whichRun
	steps           int
	to              string
	all, list, undo bool
	hasFlags        bool
}

func newRollbackCommand(a *app) *cobra.Command {
	var o rollbackOptions
	cmd := &cobra.Command{
		Use: "rollback", Short: "Go back to a checkpoint; everything is saved first", Args: cobra.NoArgs, SuggestFor: []string{"undo", "revert"},
		Long: "Go back to a checkpoint; everything is saved first.\n\n" +
			"With no flag, a terminal shows the checkpoints to pick from. Without a terminal, it goes one back.",
		Example: "  ralph rollback --list\n  ralph rollback --iterations 2\n  ralph rollback --to 41d07be\n  ralph rollback --undo",
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.Flags().Visit(func(flag *pflag.Flag) { o.hasFlags = o.hasFlags || flag.Name != "run" })
			return o.run(cmd.Context(), a)
		},
	}
	fs := cmd.Flags()
	o.output.add(fs)
	o.which.add(cmd, a)
	fs.BoolVar(&o.output.yes, "force", false, "the same as --yes")
	fs.IntVarP(&o.steps, "iterations", "n", 1, "go back `N` checkpoints")
	fs.StringVar(&o.to, "to", "", "go to the checkpoint with this `COMMIT`, also one that was undone")
	fs.BoolVar(&o.all, "all", false, "go back to the start of the run")
	fs.BoolVar(&o.list, "list", false, "list the checkpoints")
	fs.BoolVar(&o.undo, "undo", false, "take the last rollback back")
	exclusive(cmd, []string{"iterations", "to", "all", "list", "undo"})
	_ = cmd.RegisterFlagCompletionFunc("to", completer{a}.checkpoints) // It fails only for a flag that does not exist.
	return cmd
}

func (o rollbackOptions) run(ctx context.Context, a *app) error {
	found, err := o.which.find(a)
	state := found.State
	switch {
	case err != nil:
		return err
	case o.list && o.output.json:
		return printJSON(a.host.Streams.Out, newStatusReport(&found).Checkpoints)
	case o.list:
		return a.print(timelineText(&state))
	case !o.hasFlags && a.host.Streams.HasScreen:
		return browse(ctx, a, found, ui.View{Timeline: true})
	case found.Holder != nil:
		return errors.New("the run is live: roll back on its screen, with `ralph attach` and `r`, or `ralph stop` it first")
	}
	command, err := o.command(a.project.repo, &state)
	if err != nil {
		return err
	}
	if err := refuseWorkers(ctx, a.project.repo); err != nil {
		return err
	}
	drift := loop.DriftOf(a.project.repo, &state)
	if err := o.rollBack(a, found.Run, command); err != nil {
		return err
	}
	if drift.Merged && !o.undo {
		const text = "warning: The run was merged, and %s keeps all of its work: `git revert` takes that out there."
		fmt.Fprintln(a.host.Streams.Err, event.Printable(fmt.Sprintf(text, drift.Branch)))
	}
	return nil
}

// command is what the flags ask of the run.
func (o rollbackOptions) command(repo *gitops.Repo, state *event.State) (event.Command, error) {
	switch {
	case o.undo && len(state.Undoable) == 0:
		return nil, errors.New("there is no rollback to undo")
	case o.undo:
		return event.Undo{}, nil
	case o.all:
		return event.Rollback{To: 1}, nil
	case o.to != "":
		return rollbackTo(repo, state, o.to)
	case o.steps < 1:
		return nil, errors.New("--iterations has to be 1 or more")
	}
	target := state.Back(o.steps)
	if target == nil {
		return nil, errors.New("the run does not go back that far: `ralph rollback --list` shows its checkpoints, and --all goes to its start")
	}
	return event.Rollback{To: target.N}, nil
}

func rollbackTo(repo *gitops.Repo, state *event.State, revision string) (event.Command, error) {
	oneLine := strings.Join(strings.Fields(revision), " ")
	commit, _ := repo.ReadCommit(oneLine) // What is no commit matches no checkpoint.
	for _, c := range slices.Backward(state.Checkpoints) {
		if c.Commit == commit.ID || c.Kind == event.AtStart && c.Head == commit.ID {
			return event.Rollback{To: c.N}, nil
		}
	}
	return nil, fmt.Errorf("%s is not a checkpoint of the run on %s: `ralph rollback --list` shows them", revision, state.Run.Branch)
}

func (o rollbackOptions) rollBack(a *app, stored journal.Run, command event.Command) error {
	s, err := a.storedRunSession(o.output)
	if err != nil {
		return err
	}
	defer s.close()
	run, err := loop.Open(s.options, stored)
	if err != nil {
		return err
	}
	run.Send(command)
	run.Send(event.Stop{})
	if !printRollback(s.display.printer, run) {
		return exitError(event.ExitSetup)
	}
	if !o.undo {
		s.display.tell(a.advise("What was there before is saved: `ralph rollback --undo` brings it back."))
	}
	return nil
}

// printRollback prints a run's events until it has stopped, and reports whether it was rolled back.
func printRollback(out printer, run *loop.Run) bool {
	rolledBack := false
	state := run.Initial()
	for batch := range run.Events() {
		for _, e := range batch {
			if _, ok := e.Body.(event.RolledBack); ok {
				rolledBack = true
			}
			state.Apply(e)
			_ = out.print(&state, e) // The rollback goes through even if nobody reads this.
		}
	}
	return rolledBack
}

func timelineText(s *event.State) string {
	var b strings.Builder
	for i := range s.Checkpoints {
		c := &s.Checkpoints[i]
		format := "● %s\n"
		switch {
		case c.Folded:
			continue
		case c.N == s.Current:
			format = "◉ %s (you are here)\n"
		case c.Undone:
			format = "↶ %s (rolled back)\n"
		}
		fmt.Fprintf(&b, format, look.Join("  ", c.Short()+" "+c.Subject, fmt.Sprintf("+%d -%d", c.Added, c.Removed), phrase.Bill(c.Bill)))
	}
	return b.String()
}
