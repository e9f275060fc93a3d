package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/publish"
	"ralph/ui"
)

// runs is loop.Runs for the repository that the user is in.
func (a *app) runs() ([]journal.Run, error) {
	if err := a.enter(); err != nil {
		return nil, err
	}
	return loop.Runs(a.repo)
}

// lastRun is loop.LastRun for the repository that the user is in.
func (a *app) lastRun() (journal.Run, event.State, error) {
	if err := a.enter(); err != nil {
		return journal.Run{}, event.State{}, err
	}
	return loop.LastRun(a.repo)
}

type statusFlags struct {
	output
	files, history, markdown bool
}

func (a *app) statusCommand() *cobra.Command {
	var f statusFlags
	cmd := &cobra.Command{
		Use: "status", Short: "Show the current or the last run", Args: cobra.NoArgs,
		Example: "  ralph status\n  ralph status --json\n  ralph status --files --history",
		RunE: func(cmd *cobra.Command, _ []string) error {
			stored, s, err := a.lastRun()
			switch {
			case errors.Is(err, loop.ErrNoRun) && f.json:
				return printJSON(a.Out, newReport(&s))
			case errors.Is(err, loop.ErrNoRun):
				_, err = fmt.Fprintln(a.Out, sentence(err.Error()))
				return err
			case err != nil:
				return err
			case f == statusFlags{} && a.HasScreen:
				return a.browse(cmd.Context(), false)
			}
			return a.printStatus(stored, &s, f)
		},
	}
	f.add(cmd.Flags())
	cmd.Flags().Lookup("yes").Hidden = true // it asks nothing
	cmd.Flags().BoolVar(&f.files, "files", false, "list the files that the run has changed")
	cmd.Flags().BoolVar(&f.history, "history", false, "list the checkpoints, and the earlier runs")
	cmd.Flags().BoolVar(&f.markdown, "markdown", false, "print the run's receipt, as in its pull request")
	return cmd
}

func (a *app) printStatus(stored journal.Run, s *event.State, f statusFlags) (err error) {
	report := newReport(s)
	if f.files {
		history := loop.NewHistory(a.repo, stored, *s)
		if report.Files, err = history.Files(event.Scope{}); err != nil {
			return err
		}
	}
	var b strings.Builder
	switch {
	case f.json:
		return printJSON(a.Out, report)
	case f.markdown:
		b.WriteString(publish.Receipt(s) + "\n")
	default:
		fmt.Fprintf(&b, "%s: %s\n%s\n\n", s.Run.Plan, stateText(s), totals(s))
		for i := range s.Tasks {
			t := &s.Tasks[i]
			fmt.Fprintln(&b, with(fmt.Sprintf("%s %d %s (%s)", glyph(t.Status), t.Number, t.Title, statusWord(t)), report.Tasks[i].Reason))
		}
	}
	if f.files {
		b.WriteString("\nFiles\n")
		for _, file := range report.Files {
			fmt.Fprintf(&b, "  %-8s %s +%d -%d\n", file.Status, file.Path, file.Added, file.Removed)
		}
	}
	if f.history {
		b.WriteString("\nCheckpoints\n" + timelineText(s) + "\nRuns\n")
		runs, _ := a.runs() // they have just been read
		for _, run := range runs {
			fmt.Fprintf(&b, "  %s  %s\n", run.Touched.Format(time.DateTime), run.Branch)
		}
	}
	_, err = fmt.Fprint(a.Out, event.Printable(b.String()))
	return err
}

func stateText(s *event.State) string {
	switch {
	case s.End != nil:
		return s.End.Reason
	case s.Hold != nil:
		return s.Hold.Reason
	}
	return "running"
}

// browse opens the screen on a stored run. One that another Ralph has is only watched.
func (a *app) browse(ctx context.Context, timeline bool) error {
	runs, err := a.runs()
	if err != nil {
		return err
	}
	settings, err := a.settings(nil)
	if err != nil {
		return err
	}
	s := a.newSession(output{}, settings)
	defer s.close()
	s.options.Settings.Notify = false
	return s.present(ctx, func(ctx context.Context) error {
		if loop.Store(a.repo).Busy() {
			watcher, state, err := loop.Watch(ctx, a.repo, runs[0])
			if err != nil {
				return err
			}
			return s.screen.Supervise(ctx, watcher, ui.View{State: state, Timeline: timeline, ReadOnly: true, Dir: a.repo.Root})
		}
		stored, err := s.chooseRun(ctx, runs)
		if err != nil {
			return err
		}
		run, err := loop.Open(s.options, stored)
		if err != nil {
			return err
		}
		err = s.attend(ctx, run, timeline)
		s.final = finalState(run)
		return err
	})
}

func (s *session) chooseRun(ctx context.Context, runs []journal.Run) (journal.Run, error) {
	if len(runs) == 1 {
		return runs[0], nil
	}
	var options []ui.Option
	for _, run := range runs {
		state, err := run.State()
		state = state.AtRest()
		o := ui.Option{Title: run.Branch, Detail: run.Touched.Format("2 Jan 15:04") + ", " + stateText(&state), Done: state.Count(event.Done), Total: len(state.Tasks)}
		if err != nil {
			o.Problem = err.Error()
		}
		options = append(options, o)
	}
	i, err := s.screen.Choose(ctx, "Which run?", options)
	return runs[max(i, 0)], err
}
