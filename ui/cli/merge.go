package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/proc"
)

type mergeOptions struct {
	output outputFlags
	which  whichRun
	how    loop.MergeOptions
}

// mergeReport is `ralph merge --json`. Scripts read it, so a field stays once it is here.
type mergeReport struct {
	Run        string `json:"run"`
	Branch     string `json:"branch"`
	BaseBranch string `json:"baseBranch"`
	Squashed   bool   `json:"squashed,omitempty"`
	Already    bool   `json:"alreadyMerged,omitempty"`
	loop.Merged
	Undo string `json:"undo,omitempty"` // a command line
}

func newMergeCommand(a *app) *cobra.Command {
	var o mergeOptions
	cmd := &cobra.Command{
		Use: "merge", Short: "Take a run's verified branch into its base", Args: cobra.NoArgs, SuggestFor: []string{"land", "finish"},
		Long: "Take a run's verified branch into its base, after a yes.\n\n" +
			"It refuses a run that is not done, a branch that has changed since, and a base that has moved. It pushes nothing.",
		Example: "  ralph merge\n  ralph merge --squash\n  ralph merge --run ralph/plan --squash --message 'Add search' --yes",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("message") && (!o.how.Squash || strings.TrimSpace(o.how.Message) == "") {
				return errors.New("--message is the text of a squashed commit: type `ralph merge --squash --message TEXT`")
			}
			return o.run(cmd.Context(), a)
		},
	}
	o.which.add(cmd, a)
	fs := cmd.Flags()
	fs.BoolVar(&o.how.Squash, "squash", false, "make one commit of all the run's work")
	fs.StringVarP(&o.how.Message, "message", "m", "", "give the squashed commit this `TEXT` (default: the tasks' titles and summaries)")
	fs.BoolVar(&o.output.json, "json", false, "print what was merged as JSON")
	fs.BoolVarP(&o.output.yes, "yes", "y", false, "merge without asking")
	return cmd
}

func (o mergeOptions) run(ctx context.Context, a *app) error {
	found, err := o.which.find(a)
	if err != nil {
		return err
	}
	repo := a.project.repo
	drift := loop.DriftOf(repo, &found.State)
	report := mergeReport{Run: found.ID, Branch: found.Branch, BaseBranch: drift.Branch}
	switch {
	case drift.Merged:
		report.Already = true
		report.Merged = loop.Merged{From: drift.Tip, To: drift.Tip}
		return o.print(a, report)
	case found.Died:
		return errDied(found.ID)
	}
	if err := loop.CanMerge(repo, &found.State, drift); err != nil {
		return err
	}
	if err := refuseWorkers(ctx, repo); err != nil {
		return err
	}
	if err := o.confirm(a, &found); err != nil {
		return err
	}
	s, err := a.storedRunSession(o.output)
	if err != nil {
		return err
	}
	defer s.close()
	report.Merged, err = loop.Merge(ctx, s.options, &found, drift, o.how)
	if err != nil {
		return err
	}
	report.Squashed = o.how.Squash
	report.Undo = undoMerge(report, repo.Root)
	return o.print(a, report)
}

func (o mergeOptions) confirm(a *app, found *loop.Found) error {
	streams := a.host.Streams
	switch {
	case o.output.yes:
		return nil
	case !streams.InIsTerminal:
		return errors.New("a merge needs your yes, and there is no terminal to ask on: pass --yes")
	}
	state := &found.State
	fmt.Fprint(streams.Err, event.Printable(totals(state)+"\n"+userNotes(state)))
	verb := "Merge"
	if o.how.Squash {
		verb = "Squash"
	}
	if askYesOrNo(streams, event.Printable(fmt.Sprintf("%s %s into %s?", verb, found.Branch, state.Run.BaseBranch))) {
		return nil
	}
	fmt.Fprintln(streams.Err, "Nothing is merged.")
	return exitError(event.ExitUnfinished)
}

// undoMerge is the command line that puts the base branch back, for a user in the work tree at root.
func undoMerge(report mergeReport, root string) string {
	if report.Checkout == "" {
		return fmt.Sprintf("git branch --force %s %.12s", proc.Quote(report.BaseBranch), report.From)
	}
	git := "git"
	if report.Checkout != root || len(report.Replaced) > 0 {
		// The paths below are from that root, and the user may be in a folder beneath it.
		git += " -C " + proc.Quote(report.Checkout)
	}
	line := fmt.Sprintf("%s reset --keep %.12s", git, report.From)
	if len(report.Replaced) == 0 {
		return line
	}
	line += fmt.Sprintf(" && %s restore --source %.12s --", git, report.Saved)
	for _, path := range report.Replaced {
		line += " " + proc.Quote(path)
	}
	return line
}

func (o mergeOptions) print(a *app, report mergeReport) error {
	if o.output.json {
		return printJSON(a.host.Streams.Out, report)
	}
	if report.Already {
		return a.println(fmt.Sprintf("%s is merged into %s already.", report.Branch, report.BaseBranch))
	}
	verb := "merged"
	if report.Squashed {
		verb = "squashed"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s is %s into %s, which is now at %.7s. Nothing was pushed.\n", tick(true), report.Branch, verb, report.BaseBranch, report.To)
	if len(report.Replaced) > 0 {
		fmt.Fprintf(&b, "Your uncommitted %s is now as the run has committed it.\n", phrase.List(report.Replaced))
	}
	if a.project.repo.CurrentBranch() == report.Branch && report.Checkout == "" {
		fmt.Fprintf(&b, "You are still on %s: `git switch %s` goes there.\n", report.Branch, proc.Quote(report.BaseBranch))
	}
	fmt.Fprintf(&b, "To undo it: `%s`\n", report.Undo)
	return a.print(b.String())
}
