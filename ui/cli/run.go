package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/event"
)

// runFlags are the flags of a run that are no settings.
type runFlags struct {
	task, file, specs string
	github            bool
	issues            []int

	dryRun, redo, force, forgetFlags bool
	output
}

// output are the flags of any command that may open the screen.
type output struct{ plain, json, yes bool }

func (o *output) add(fs *pflag.FlagSet) {
	fs.BoolVar(&o.plain, "plain", false, "print lines instead of opening the screen")
	fs.BoolVar(&o.json, "json", false, "print JSON instead of opening the screen")
	fs.BoolVarP(&o.yes, "yes", "y", false, "answer confirmations with yes")
}

func (f *runFlags) add(fs *pflag.FlagSet) {
	fs.StringVarP(&f.task, "task", "t", "", "run this `TEXT` as the one task")
	fs.StringVarP(&f.file, "file", "f", "", "run this `PLAN`")
	fs.StringVarP(&f.specs, "specs", "s", "", "run the specs in this `DIR`")
	fs.BoolVarP(&f.github, "github", "g", false, "run the repository's open issues")
	fs.IntSliceVar(&f.issues, "issue", nil, "run the issue with the number `N`")
	fs.BoolVar(&f.dryRun, "dry-run", false, "show what would run, and change nothing")
	fs.BoolVar(&f.redo, "redo", false, "run finished tasks again, on a new branch")
	fs.BoolVar(&f.force, "force", false, "--yes, and for prose and specs also --redo")
	fs.BoolVar(&f.forgetFlags, "forget-flags", false, "resume a run without the flags that it was given before")
	f.output.add(fs)
	config.AddFlags(fs)
}

func (a *app) runCommand() *cobra.Command {
	f := &runFlags{}
	cmd := &cobra.Command{
		Use:   "run [ITERATIONS]",
		Short: "Work through a plan; the same command again resumes",
		Long: "Work through a plan; the same command again resumes.\n\n" +
			"ITERATIONS caps the iterations of the whole run, and --iterations those of each task.",
		Example: "  ralph run --file PLAN.md\n  ralph run --task \"Add a /health route\" --check \"go test ./...\"\n" +
			"  ralph run --github --label ready --pr\n  ralph run --file prd.json --parallel 4 --plain --yes",
		Args: cobra.ArbitraryArgs, SuggestFor: []string{"resume", "continue", "start"},
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd, args, f) },
	}
	f.add(cmd.Flags())
	exclusive(cmd, []string{"task", "file", "specs", "github"}, []string{"task", "file", "specs", "issue"})
	a.completeRun(cmd)
	return cmd
}

func (a *app) run(cmd *cobra.Command, args []string, f *runFlags) error {
	limit, err := iterationCap(cmd, args, a.host)
	if err != nil {
		return err
	}
	settings, err := a.settings(cmd.Flags())
	if err != nil {
		return err
	}
	if limit > config.MaxLimitedIterations && !settings.Unlimited {
		return fmt.Errorf("%d iterations are more than %d: pass --unlimited to allow that", limit, config.MaxLimitedIterations)
	}
	f.yes = f.yes || f.force
	s := a.newSession(f.output, settings)
	defer s.close()
	s.options.Iterations, s.options.Redo = limit, f.redo
	s.options.Inherit = s.inheritFrom(a.args)
	if f.forgetFlags {
		s.options.Inherit = nil
	}
	source, named, err := s.namedSource(cmd.Context(), cmd.Flags(), f)
	if err != nil {
		return err
	}
	if f.dryRun {
		return s.dryRun(cmd.Context(), source, named, f.force)
	}
	if len(a.args) == 0 && !named && s.usesScreen() && loop.Store(a.repo).Busy() {
		return a.browse(cmd.Context(), false)
	}
	return s.present(cmd.Context(), func(ctx context.Context) (err error) {
		if !named {
			if source, err = s.findSource(ctx); err != nil {
				return err
			}
		}
		if s.options.Source, err = s.refine(ctx, source, f.force); err != nil {
			return err
		}
		return s.work(ctx)
	})
}

// work starts the run and stays with it to its end.
func (s *session) work(ctx context.Context) error {
	s.busy("Starting")
	s.copilot.start()
	run, err := loop.Start(ctx, s.options)
	if err != nil {
		return err
	}
	if err := s.attend(ctx, run, false); err != nil {
		return err
	}
	s.final = finalState(run)
	if code := s.final.End.Exit; code != event.ExitDone {
		return exit(code)
	}
	return nil
}

func finalState(run *loop.Run) *event.State {
	state := run.State()
	return new(state.AtRest())
}
