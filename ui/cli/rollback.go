package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
)

type rollbackFlags struct {
	output
	steps           int
	to              string
	all, list, undo bool
}

func (a *app) rollbackCommand() *cobra.Command {
	var f rollbackFlags
	cmd := &cobra.Command{
		Use: "rollback", Short: "Go back to a checkpoint; everything is saved first", Args: cobra.NoArgs, SuggestFor: []string{"undo", "revert"},
		Long: "Go back to a checkpoint; everything is saved first.\n\n" +
			"With no flag, a terminal shows the checkpoints to pick from. Without a terminal, it goes one back.",
		Example: "  ralph rollback --list\n  ralph rollback --iterations 2\n  ralph rollback --to 41d07be\n  ralph rollback --undo",
		RunE: func(cmd *cobra.Command, _ []string) error {
			stored, s, err := a.lastRun()
			switch {
			case err != nil:
				return err
			case f.list && f.json:
				return printJSON(a.Out, newReport(&s).Checkpoints)
			case f.list:
				_, err = fmt.Fprint(a.Out, timelineText(&s))
				return err
			case cmd.Flags().NFlag() == 0 && a.HasScreen:
				return a.browse(cmd.Context(), true)
			}
			return a.rollBack(stored, &s, f)
		},
	}
	fs := cmd.Flags()
	f.add(fs)
	fs.BoolVar(&f.yes, "force", false, "the same as --yes")
	fs.IntVarP(&f.steps, "iterations", "n", 1, "go back `N` checkpoints")
	fs.StringVar(&f.to, "to", "", "go to the checkpoint with this `COMMIT`, also one that was undone")
	fs.BoolVar(&f.all, "all", false, "go back to the start of the run")
	fs.BoolVar(&f.list, "list", false, "list the checkpoints")
	fs.BoolVar(&f.undo, "undo", false, "take the last rollback back")
	exclusive(cmd, []string{"iterations", "to", "all", "list", "undo"})
	_ = cmd.RegisterFlagCompletionFunc("to", a.completeCheckpoints) // the flag exists
	return cmd
}

func timelineText(s *event.State) string {
	var b strings.Builder
	for i := range s.Checkpoints {
		c, mark, note := &s.Checkpoints[i], "●", ""
		switch {
		case c.Folded:
			continue
		case c.N == s.Current:
			mark, note = "◉", " (you are here)"
		case c.Undone:
			mark, note = "↶", " (rolled back)"
		}
		fmt.Fprintf(&b, "%s %s %s  +%d -%d%s\n", mark, c.Short(), c.Subject, c.Added, c.Removed, note)
	}
	return b.String()
}

// rollbackAsked is what the flags ask of the run.
func (a *app) rollbackAsked(s *event.State, f rollbackFlags) (event.Command, error) {
	switch {
	case f.undo && len(s.Undoable) == 0:
		return nil, errors.New("there is no rollback to undo")
	case f.undo:
		return event.Undo{}, nil
	case f.all:
		return event.Rollback{To: 1}, nil
	case f.to != "":
		commit, _ := a.repo.ReadCommit(strings.Join(strings.Fields(f.to), " ")) // what is no commit is no checkpoint
		for _, c := range slices.Backward(s.Checkpoints) {
			if c.Commit == commit.ID || c.Kind == event.AtStart && c.Head == commit.ID {
				return event.Rollback{To: c.N}, nil
			}
		}
		return nil, fmt.Errorf("%s is not a checkpoint of the run on %s: `ralph rollback --list` shows them", f.to, s.Run.Branch)
	case f.steps < 1:
		return nil, errors.New("--iterations has to be 1 or more")
	}
	if c := s.Back(f.steps); c != nil {
		return event.Rollback{To: c.N}, nil
	}
	return nil, errors.New("the run does not go back that far: `ralph rollback --list` shows its checkpoints, and --all goes to its start")
}

func (a *app) rollBack(stored journal.Run, state *event.State, f rollbackFlags) error {
	command, err := a.rollbackAsked(state, f)
	if err != nil {
		return err
	}
	settings, err := a.settings(nil)
	if err != nil {
		return err
	}
	s := a.newSession(f.output, settings)
	run, err := loop.Open(s.options, stored)
	if errors.Is(err, journal.ErrBusy) {
		return errors.New("the run is live in another terminal: roll back there with `r`, or stop it first")
	} else if err != nil {
		return err
	}
	run.Send(command)
	run.Send(event.Stop{})
	*state, err = run.Initial(), exit(event.ExitSetup)
	for batch := range run.Events() {
		for _, e := range batch {
			if _, ok := e.Body.(event.RolledBack); ok {
				err = nil
			}
			state.Apply(e)
			_ = s.printer.print(state, e) // the rollback goes through whoever reads this
		}
	}
	if err == nil && !f.undo {
		s.tell("What was there before is saved: `ralph rollback --undo` brings it back.")
	}
	return err
}
