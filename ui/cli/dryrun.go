package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/phrase"
	"ralph/ui/look"
)

// dryRun prints what a run would do with the named plan, or with the one that it would find if that is nil.
func dryRun(ctx context.Context, finder *planFinder, named *journal.Source) error {
	s := finder.session
	named, err := finder.orFeedback(ctx, named)
	if err != nil {
		return s.display.reportFinished(err)
	}
	if named == nil {
		found, err := finder.find(ctx)
		if err != nil {
			return s.display.reportFinished(err)
		}
		named = &found
	}
	source, splits := finder.previewSplit(*named)
	s.options.Source = source
	s.agent.installsUnasked = false
	report, err := loop.DryRun(ctx, s.options)
	if err != nil {
		return err
	}
	if splits {
		report.Notices = append(report.Notices, splitNotice(source))
	}
	if loaded, err := finder.load(source); err == nil && finder.isInDoubt(ctx, source, loaded) {
		report.Notices = append(report.Notices, "A run would ask first, or exit 2 with nobody to ask. "+adviceOnDoubts(loaded))
	}
	out := s.display.streams.Out
	if s.display.flags.json {
		return printJSON(out, report)
	}
	_, err = fmt.Fprint(out, event.Printable(dryRunText(report)))
	return err
}

func dryRunText(report loop.DryRunReport) string {
	var b strings.Builder
	field := func(name string, values ...string) {
		for _, value := range values {
			fmt.Fprintf(&b, "%-9s%s\n", name, value)
			name = ""
		}
	}
	if report.Resumes {
		report.Branch += " (resumed)"
	}
	if len(report.Checks) == 0 {
		report.Checks = []string{"none found; name one with --check"}
	}
	field("Format", report.Format)
	field("Branch", report.Branch)
	field("Checks", report.Checks...)
	field("Named", slices.Concat(report.Commands, report.Setup.Commands)...)
	field(phrase.Agent(report.Agent), setupLines(report.Setup)...)
	field("Context", report.Context...)
	field("Limits", limitsText(report.Limits))
	field("Forecast", forecastText(report.Forecast)...)
	field("Kept", report.KeptFlags...)
	field("Note", slices.Concat(report.Notices, report.Setup.Warnings)...)
	b.WriteString("\n")
	for i, t := range report.Tasks {
		fmt.Fprintf(&b, "%s %*d ", glyph(t.Status), len(fmt.Sprint(len(report.Tasks))), i+1)
		if report.Parallel > 1 && t.Wave > 0 {
			fmt.Fprintf(&b, "[wave %d] ", t.Wave)
		}
		b.WriteString(t.Title)
		if len(t.DependsOn) > 0 {
			fmt.Fprintf(&b, " (after %s)", strings.Join(t.DependsOn, ", "))
		}
		b.WriteString("\n")
	}
	return b.String() + "\nThis was a dry run: nothing was changed.\n"
}

// setupLines has a line for each kind of thing that was loaded.
func setupLines(setup agent.Setup) []string {
	var lines []string
	for _, part := range setup.Parts {
		lines = append(lines, part.Kind+": "+strings.Join(part.Names, ", "))
	}
	return lines
}

func forecastText(f *loop.Forecast) []string {
	if f == nil {
		return nil
	}
	figures := look.Join(", ", look.Span(f.Time), look.Count(f.Tokens)+" tokens", phrase.Bill(f.Bill))
	lines := []string{fmt.Sprintf("about %s, going by %s of earlier runs here", figures, phrase.Count(f.From, "task"))}
	if f.Quota.Unit != "" {
		lines = append(lines, "quota: "+phrase.Quota(f.Quota))
	}
	return lines
}
