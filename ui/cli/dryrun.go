package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
)

func (s *session) dryRun(ctx context.Context, source journal.Source, named, force bool) (err error) {
	if unfinished, ok := s.unfinished(); ok && !named {
		source = unfinished
	} else if !named {
		if source, err = s.discover(ctx); err != nil {
			return finished(err, s.prose())
		}
	}
	var splits bool
	if p, err := s.load(source); err == nil {
		s.options.Redo = s.options.Redo || force && isText(p)
		known, ok := s.knownAs(source, p)
		if splits = !ok; s.holds(known) {
			source = known
		}
	}
	s.options.Source = source
	look, err := previewRun(ctx, s.options)
	if err != nil {
		return err
	}
	if splits {
		look.Notices = append(look.Notices, splitNotice(source))
	}
	if s.json {
		return printJSON(s.Out, look)
	}
	_, err = fmt.Fprint(s.Out, event.Printable(dryRunText(look, look.Parallel > 1)))
	return err
}

// preview is what a dry run prints.
type preview struct {
	loop.DryRunReport
	// KeptFlags are those that a resumed run has from an earlier command line.
	KeptFlags []string `json:"keptFlags,omitempty"`
}

// previewRun finds out what a run would do, and masks the secrets in its commands.
func previewRun(ctx context.Context, options loop.Options) (preview, error) {
	var kept []string
	if inherit := options.Inherit; inherit != nil {
		options.Inherit = func(earlier []string) (loop.Inheritance, error) {
			inherited, err := inherit(earlier)
			kept = inherited.Kept
			return inherited, err
		}
	}
	report, err := loop.DryRun(ctx, options)
	if err != nil {
		return preview{}, err
	}
	secrets := loop.Secrets(options.Repo, options.Credentials)
	for _, texts := range [][]string{kept, report.Checks, report.Commands} {
		for i, text := range texts {
			texts[i] = secrets.Clean(text)
		}
	}
	return preview{DryRunReport: report, KeptFlags: kept}, nil
}

func printJSON[T any](out io.Writer, value T) error { return json.NewEncoder(out).Encode(value) }

func dryRunText(look preview, waves bool) string {
	var b strings.Builder
	field := func(name string, values ...string) {
		for _, value := range values {
			fmt.Fprintf(&b, "%-9s%s\n", name, value)
			name = ""
		}
	}
	if look.Resumes {
		look.Branch += " (resumed)"
	}
	if len(look.Checks) == 0 {
		look.Checks = []string{"none found; name one with --check"}
	}
	field("Format", look.Format)
	field("Branch", look.Branch)
	field("Checks", look.Checks...)
	field("Settings", look.Commands...)
	field("Context", look.Context...)
	field("Limits", limitsText(look.Limits))
	field("Kept", look.KeptFlags...)
	field("Note", look.Notices...)
	b.WriteString("\n")
	for i, t := range look.Tasks {
		fmt.Fprintf(&b, "%s %*d ", glyph(t.Status), len(fmt.Sprint(len(look.Tasks))), i+1)
		if waves && t.Wave > 0 {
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
