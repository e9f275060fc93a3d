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
)

type statusOptions struct {
	output                   outputFlags
	files, history, markdown bool
}

func newStatusCommand(a *app) *cobra.Command {
	var o statusOptions
	cmd := &cobra.Command{
		Use: "status", Short: "Show the current or the last run", Args: cobra.NoArgs,
		Example: "  ralph status\n  ralph status --json\n  ralph status --files --history",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a) },
	}
	o.output.add(cmd.Flags())
	cmd.Flags().Lookup("yes").Hidden = true // It asks nothing.
	cmd.Flags().BoolVar(&o.files, "files", false, "list the files that the run has changed")
	cmd.Flags().BoolVar(&o.history, "history", false, "list the checkpoints, and the earlier runs")
	cmd.Flags().BoolVar(&o.markdown, "markdown", false, "print the run's receipt, as in its pull request")
	return cmd
}

func (o statusOptions) run(ctx context.Context, a *app) error {
	stored, state, err := a.lastRun()
	switch {
	case errors.Is(err, loop.ErrNoRun) && o.output.json:
		return printJSON(a.host.Streams.Out, newStatusReport(&state))
	case errors.Is(err, loop.ErrNoRun):
		return a.println(sentence(err.Error()))
	case err != nil:
		return err
	case o == statusOptions{} && a.host.Streams.HasScreen:
		return browse(ctx, a, false)
	}
	return o.print(a, stored, &state)
}

func (o statusOptions) print(a *app, stored journal.Run, state *event.State) error {
	report := newStatusReport(state)
	if o.files {
		files, err := loop.NewHistory(a.project.repo, stored, *state).Files(event.Scope{})
		if err != nil {
			return err
		}
		report.Files = files
	}
	if o.output.json {
		return printJSON(a.host.Streams.Out, report)
	}
	var text string
	if o.markdown {
		text = publish.Receipt(state) + "\n"
	} else {
		text = tasksText(state, report)
	}
	if o.files {
		text += "\nFiles\n" + filesText(report.Files)
	}
	if o.history {
		runs, err := loop.Runs(a.project.repo)
		if err != nil {
			return err
		}
		text += "\nCheckpoints\n" + timelineText(state) + "\nRuns\n" + runsText(runs)
	}
	return a.print(text)
}

func tasksText(state *event.State, report statusReport) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n%s\n\n", state.Run.Plan, stateText(state), totals(state))
	for i := range state.Tasks {
		t := &state.Tasks[i]
		line := fmt.Sprintf("%s %d %s (%s)", glyph(t.Status), t.Number, t.Title, statusWord(t))
		fmt.Fprintln(&b, withDetail(line, report.Tasks[i].Reason))
	}
	return b.String()
}

func filesText(files []event.FileChange) string {
	var b strings.Builder
	for _, file := range files {
		fmt.Fprintf(&b, "  %-8s %s +%d -%d\n", file.Status, file.Path, file.Added, file.Removed)
	}
	return b.String()
}

func runsText(runs []journal.Run) string {
	var b strings.Builder
	for _, run := range runs {
		fmt.Fprintf(&b, "  %s  %s\n", run.Touched.Format(time.DateTime), run.Branch)
	}
	return b.String()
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
