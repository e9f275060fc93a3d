package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/verify"
	"ralph/plan"
)

type reviewOptions struct {
	base, file string
	json       bool
	flags      *pflag.FlagSet
}

func newReviewCommand(a *app) *cobra.Command {
	var o reviewOptions
	cmd := &cobra.Command{
		Use: "review [BASE]", Short: "Have the commits of this branch reviewed as a whole", Args: cobra.MaximumNArgs(1),
		Long: "Have the commits of this branch reviewed as a whole, whoever wrote them. Nothing is changed.\n\n" +
			"What the reviewer finds is printed as a checklist that `ralph run --file` takes. The exit code is 0 for a pass, and 1 otherwise.",
		Example: "  ralph review\n  ralph review develop --file PRD.md\n  ralph review > FOLLOW-UP.md",
		RunE: func(cmd *cobra.Command, args []string) error {
			o.base = strings.Join(args, "")
			return o.run(cmd.Context(), a)
		},
	}
	o.flags = cmd.Flags()
	o.flags.StringVarP(&o.file, "file", "f", "", "the plan `FILE` that the branch is to meet")
	o.flags.BoolVar(&o.json, "json", false, "print the verdict as JSON")
	o.flags.Bool("plain", false, "")
	o.flags.Lookup("plain").Hidden = true // It never opens the screen, and scripts pass this to every command.
	config.AddFlags(o.flags, "agent", "reviewAgent", "reviewModel", "defaultModel", "reasoningEffort", "maxTokens", "verbose")
	o.flags.Lookup("max-tokens").Usage = "tokens the review may use: uncached input plus output"
	completer{a}.register(cmd)
	return cmd
}

func (o reviewOptions) run(ctx context.Context, a *app) error {
	settings, err := a.loadSettings(o.flags)
	if err != nil {
		return err
	}
	s := newSession(a, outputFlags{plain: true}, settings)
	defer s.close()
	if o.file != "" {
		s.options.Source = s.sourceOf(plan.Source{Path: a.host.resolve(o.file)})
	}
	// Only the verdict goes to standard output.
	streams := a.host.Streams
	s.display.printer = newLinePrinter(Streams{Out: streams.Err, Err: streams.Err}, settings.Verbose)
	verdict, err := loop.ReviewBranch(ctx, s.options, o.base, s.display.emit)
	if spent := s.display.spent; spent.Counted() > 0 {
		fmt.Fprintln(streams.Err, "The review has cost "+costText(spent)+".")
	}
	switch {
	case ctx.Err() != nil:
		return errInterrupted
	case errors.Is(err, verify.ErrNoVerdict), agent.IsSpent(err), agent.IsOutage(err):
		fmt.Fprintln(streams.Err, "ralph:", event.Printable(err.Error()))
		return exitError(event.ExitLimit)
	case err != nil:
		return err
	case o.json:
		err = printJSON(streams.Out, verdict)
	default:
		err = a.print(gapsAsChecklist(verdict))
	}
	if err == nil && !verdict.Pass {
		return exitError(event.ExitUnfinished)
	}
	return err
}

// gapsAsChecklist has a box for each gap that an agent can close. The reviewer's words are quoted or indented, so that they make no task of their own.
func gapsAsChecklist(verdict event.BranchVerdict) string {
	heading := "# The review has found gaps"
	if verdict.Pass {
		heading = "# The review has passed"
	}
	parts := []string{heading, indent("> ", verdict.Notes)}
	for _, gap := range verdict.Gaps {
		text := "- [ ] " + gap.Title + "\n" + indent("  > ", gap.Detail)
		if gap.ForPerson {
			text = indent("> ", "For you to judge: "+gap.Title+"\n"+gap.Detail)
		}
		parts = append(parts, strings.TrimSpace(text))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n"
}

// gapNotes are what the review of the whole branch has left to the user.
func gapNotes(s *event.State) []string {
	var notes []string
	for _, gap := range cmp.Or(s.BranchReview(), &event.BranchReviewed{}).Gaps {
		notes = append(notes, withDetail("? the review of the whole branch leaves to you: "+gap.Title, gap.Detail))
	}
	return notes
}
