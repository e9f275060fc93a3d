package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/plan"
)

// planningOptions are the command line of a command that writes a plan from a text.
type planningOptions struct {
	// words, task and file are the ways to give the text. With none of them it may be piped in.
	words      []string
	task, file string
	output     outputFlags
	flags      *pflag.FlagSet
}

func (o *planningOptions) add(fs *pflag.FlagSet) {
	o.flags = fs
	o.output.add(fs)
	fs.BoolVar(&o.output.yes, "force", false, "the same as --yes")
	fs.StringVarP(&o.task, "task", "t", "", "the `TEXT` to plan")
	fs.StringVarP(&o.file, "file", "f", "", "the `FILE` that holds the text")
	config.AddFlags(fs, "format", "agent", "planModel", "defaultModel", "reasoningEffort", "timeout", "stallTimeout", "maxTokens", "verbose")
	// The settings' own words are about a run.
	for name, usage := range map[string]string{
		"format":     "the format to write: prd (the default), checklist, headings or specs",
		"model":      "the model, where --model-plan names none",
		"timeout":    "time limit of a draft; a bare number is minutes (default 30m)",
		"max-tokens": "tokens a draft may use: uncached input plus output",
		"yes":        "ask nothing, and accept the first valid draft",
	} {
		fs.Lookup(name).Usage = usage
	}
}

func newPlanCommand(a *app) *cobra.Command {
	var o planningOptions
	cmd := &cobra.Command{
		Use: "plan [GOAL]", Short: "Have a plan written for a goal, without running it",
		Example: "  ralph plan \"Let users reset their password\"\n  ralph plan --yes --format checklist \"Add a JSON export\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			o.words = args
			return o.run(cmd.Context(), a, writePlan)
		},
	}
	o.add(cmd.Flags())
	completer{a}.register(cmd)
	return cmd
}

func newSpecsCommand(a *app) *cobra.Command {
	var o planningOptions
	cmd := &cobra.Command{
		Use: "generate-specs", Short: "Split a task file into specs, without running them", Args: cobra.NoArgs,
		Example: "  ralph generate-specs --file big-task.md",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a, writeSpecs) },
	}
	o.add(cmd.Flags())
	cmd.Flags().Lookup("format").Hidden = true // It always writes specs.
	completer{a}.register(cmd)
	return cmd
}

func (o *planningOptions) run(ctx context.Context, a *app, write func(ctx context.Context, s *session, text string) error) error {
	settings, err := a.loadSettings(o.flags)
	if err != nil {
		return err
	}
	text, err := o.text(ctx, a.host)
	if err != nil {
		return err
	}
	s := newSession(a, o.output, settings)
	defer s.close()
	return s.present(ctx, func(ctx context.Context) error { return write(ctx, s, text) })
}

func (o *planningOptions) text(ctx context.Context, host Host) (string, error) {
	words := strings.Join(o.words, " ")
	switch {
	case o.flags.Changed("task"):
		return strings.TrimSpace(words + "\n\n" + o.task), checkTask(o.task)
	case o.file != "":
		body, err := readTextFile(host.resolve(o.file))
		return strings.TrimSpace(words + "\n\n" + body), err
	case words == "":
		return readPiped(ctx, host.Streams)
	}
	return words, nil
}

func writePlan(ctx context.Context, s *session, goal string) error {
	writer := planWriter{session: s}
	written, err := writer.fromGoal(ctx, goal, plan.Format(s.options.Settings.Format))
	if err != nil {
		return err
	}
	s.display.tell("Run it with `ralph run --file " + s.project.fromHere(written) + "`.")
	return nil
}

func writeSpecs(ctx context.Context, s *session, text string) error {
	if strings.TrimSpace(text) == "" {
		text, _ = readTextFile(s.project.repo.Abs(".ralph/tasks")) // A missing file is reported as no text.
	}
	if strings.TrimSpace(text) == "" {
		return errors.New("there is no text to split: name a file with --file, or write the task into .ralph/tasks")
	}
	specs, exists := plan.SpecsOf(s.project.repo.Root, text)
	if exists {
		s.display.tell("This text has been split already.")
	} else {
		writer := planWriter{session: s}
		var err error
		specs, err = writer.split(ctx, text)
		if err != nil {
			return err
		}
	}
	s.display.tell("Run the specs with `ralph run --specs " + s.project.fromHere(specs) + "`.")
	return nil
}
