package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/proc"
	"ralph/loop/publish"
	"ralph/ui"
	"ralph/ui/look"
)

type statusOptions struct {
	output                   outputFlags
	which                    whichRun
	files, history, markdown bool
}

func newStatusCommand(a *app) *cobra.Command {
	var o statusOptions
	cmd := &cobra.Command{
		Use: "status", Short: "Show what a run is doing, and what it needs from you", Args: cobra.NoArgs,
		Example: "  ralph status\n  ralph status --json\n  ralph status --files --history",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a) },
	}
	o.output.add(cmd.Flags())
	cmd.Flags().Lookup("yes").Hidden = true // It asks nothing.
	o.which.add(cmd, a)
	cmd.Flags().BoolVar(&o.files, "files", false, "list the files that the run has changed")
	cmd.Flags().BoolVar(&o.history, "history", false, "list the checkpoints and the earlier runs, and compare their models")
	cmd.Flags().BoolVar(&o.markdown, "markdown", false, "print the run's receipt, as in its pull request")
	return cmd
}

func (o statusOptions) run(ctx context.Context, a *app) error {
	found, err := o.which.find(a)
	hasNoRun := errors.Is(err, loop.ErrNoRun) && o.which.name == ""
	if err != nil && !hasNoRun {
		return err
	}
	if !hasNoRun && o == (statusOptions{which: o.which}) && a.host.Streams.HasScreen {
		return browseThenListKept(ctx, a, found)
	}
	report := reportWithBase(a.project.repo, &found)
	report.Kept, err = gitops.ShelfOf(a.project.repo).List()
	switch {
	case err != nil:
		return err
	case hasNoRun && o.output.json:
		return printJSON(a.host.Streams.Out, report)
	case hasNoRun:
		return a.print(sentence(loop.ErrNoRun.Error()) + "\n" + keptText(report.Kept))
	}
	return o.print(a, &found, report)
}

// browseThenListKept leaves in the terminal what is kept, which belongs to no run and so is not on the screen.
func browseThenListKept(ctx context.Context, a *app, found loop.Found) error {
	if err := browse(ctx, a, found, ui.View{}); err != nil {
		return err
	}
	kept, err := gitops.ShelfOf(a.project.repo).List()
	if err != nil {
		return err
	}
	return a.print(keptText(kept))
}

func (o statusOptions) print(a *app, found *loop.Found, report statusReport) error {
	state := &found.State
	if o.files {
		files, err := loop.NewHistory(a.project.repo, found.Run, *state).Files(event.Scope{})
		if err != nil {
			return err
		}
		report.Files = files
	}
	if o.history {
		models, err := compareModels(a.project.repo)
		if err != nil {
			return err
		}
		report.Models = models
	}
	if o.output.json {
		return printJSON(a.host.Streams.Out, report)
	}
	var text string
	if o.markdown {
		text = publish.Receipt(state) + "\n"
	} else {
		text = tasksText(state, report) + needsText(state) + deathText(found) + lagText(state, report.Behind) + baseText(report) + keptText(report.Kept)
	}
	if o.files {
		text += "\nFiles\n" + filesText(report.Files)
	}
	if o.history {
		runs, err := lookAtRuns(a.project.repo)
		if err != nil {
			return err
		}
		text += "\nCheckpoints\n" + timelineText(state) + "\nRuns\n" + indent("  ", runsTable(runs)) + "\n" + modelsTable(report.Models)
	}
	return a.print(text)
}

func tasksText(state *event.State, report statusReport) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n%s\n\n", state.Run.Plan, report.Doing, totals(state))
	for i := range state.Tasks {
		t := &state.Tasks[i]
		line := fmt.Sprintf("%s %d %s (%s)", glyph(t.Status), t.Number, t.Title, look.Join(", ", statusWord(t), aheadText(state, t), unsentText(t), phrase.Billed(t.Tokens)))
		fmt.Fprintln(&b, withDetail(line, taskDetail(report.Tasks[i])))
	}
	for _, note := range gapNotes(state) {
		fmt.Fprintln(&b, note)
	}
	return b.String()
}

// aheadText says which task a running one has started ahead of, or is "".
func aheadText(state *event.State, t *event.Task) string {
	if leader := state.Leader(t); leader != nil {
		return fmt.Sprintf("ahead of task %d", leader.Number)
	}
	return ""
}

func unsentText(t *event.Task) string {
	if comments := phrase.UnsentComments(t); comments != "" {
		return comments + " not sent"
	}
	return ""
}

func taskDetail(t taskReport) string {
	if t.Workspace != "" {
		return "workspace: " + t.Workspace
	}
	detail := t.Reason
	if t.Proof != event.NoProof {
		detail += "\n" + t.ProofNote
	}
	for _, path := range t.Deletes {
		detail += "\n- " + path
	}
	return detail
}

func lagText(state *event.State, lag *lagReport) string {
	if lag == nil {
		return ""
	}
	distance := ""
	if lag.Tasks > 0 {
		distance = phrase.Count(lag.Tasks, "task") + " "
	}
	text := fmt.Sprintf("\nThe branch %s is %sbehind the run, since %s\n", state.Run.Branch, distance, phrase.Sentence(lag.Reason))
	if state.Run.NoCommit {
		return text
	}
	return text + fmt.Sprintf("The work is safe: `git log -p %s..%.12s` shows it.\n", proc.Quote(state.Run.Branch), lag.Head)
}

// keptText lists what Ralph has taken out of the user's checkout or off their branch, with how to get it back.
func keptText(kept []gitops.Kept) string {
	if len(kept) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("\nKept until `ralph clean --drop NAME`\n")
	for _, each := range kept {
		way := fmt.Sprintf("`git diff HEAD %s` shows it, and `git restore --source %[1]s -- FILE` brings a file back", each.Name)
		if each.Path != "" {
			way = "copy it back from " + each.Path
		}
		fmt.Fprintln(&b, withDetail("  "+each.Name+"  "+each.What, way))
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

func deathText(found *loop.Found) string {
	if !found.Died {
		return ""
	}
	return "\n" + sentence(errDied(found.ID).Error()) + "\n"
}
