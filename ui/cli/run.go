package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/journal"
	"ralph/plan"
)

// runOptions are the command line of a run, apart from the flags that are settings.
type runOptions struct {
	// iterations caps the whole run. Zero is no cap.
	iterations int

	task, file, specs string
	github            bool
	issues            []int

	// which names a run to resume.
	which whichRun
	base  string

	dryRun, redo, force, forgetFlags, detach bool
	output                                   outputFlags

	// flags holds the settings, and tells an empty value from a flag that was not given.
	flags *pflag.FlagSet
}

func (o *runOptions) add(fs *pflag.FlagSet) {
	fs.StringVarP(&o.task, "task", "t", "", "run this `TEXT` as the one task")
	fs.StringVarP(&o.file, "file", "f", "", "run this `PLAN`")
	fs.StringVarP(&o.specs, "specs", "s", "", "run the specs in this `DIR`")
	fs.BoolVarP(&o.github, "github", "g", false, "run the repository's open issues")
	fs.IntSliceVar(&o.issues, "issue", nil, "run the issue with the number `N`")
	fs.BoolVar(&o.dryRun, "dry-run", false, "show what would run, and change nothing")
	fs.BoolVar(&o.redo, "redo", false, "run finished tasks again, on a new branch")
	fs.BoolVar(&o.force, "force", false, "--yes, and for prose and specs also --redo")
	fs.BoolVar(&o.forgetFlags, "forget-flags", false, "resume a run without the flags that it was given before")
	fs.BoolVar(&o.detach, "detach", false, "run in the background, and leave your checkout on its branch")
	fs.StringVar(&o.base, "base", "", "start a new run from this `BRANCH`, or with HEAD from what is checked out")
	fs.StringVar(&o.which.name, "run", "", "resume the run with this `ID` or branch")
	o.output.add(fs)
	config.AddFlags(fs)
	o.flags = fs
}

func newRunCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [ITERATIONS]",
		Short: "Work through a plan; the same command again resumes",
		Long: "Work through a plan; the same command again resumes.\n\n" +
			"ITERATIONS caps the iterations of the whole run, and --iterations those of each task.",
		Example: "  ralph run --file PLAN.md\n  ralph run --task \"Add a /health route\" --check \"go test ./...\"\n" +
			"  ralph run --github --label ready --pr\n  ralph run --file prd.json --parallel 4 --plain --yes\n  ralph run --file PLAN.md --detach",
		Args: cobra.ArbitraryArgs, SuggestFor: []string{"resume", "continue", "start"},
		RunE: func(cmd *cobra.Command, args []string) error {
			var err error
			o.iterations, err = iterationCap(cmd, args, a.host)
			if err != nil {
				return err
			}
			o.output.yes = o.output.yes || o.force
			return o.run(cmd.Context(), a)
		},
	}
	o.add(cmd.Flags())
	exclusive(cmd, []string{"task", "file", "specs", "github", "run"}, []string{"task", "file", "specs", "issue", "run"}, []string{"run", "redo"}, []string{"run", "base"})
	completer{a}.register(cmd)
	return cmd
}

func (o *runOptions) run(ctx context.Context, a *app) error {
	settings, err := a.loadSettings(o.flags)
	if err != nil {
		return err
	}
	if o.iterations > config.MaxLimitedIterations && !settings.Unlimited {
		return fmt.Errorf("%d iterations are more than %d: pass --unlimited to allow that", o.iterations, config.MaxLimitedIterations)
	}
	s := newSession(a, o.output, settings)
	defer s.close()
	s.options.Iterations = o.iterations
	s.options.Redo = o.redo
	s.options.Base = o.base
	s.options.Detached = o.detach
	s.options.Inherit = inheritFrom(a.project.repo.Root, a.args)
	if o.forgetFlags {
		s.options.Inherit = nil
	}

	finder := &planFinder{session: s, force: o.force, isBare: len(a.args) == 0, typedRun: slices.Contains(a.args, "run")}
	named, err := o.namedSource(ctx, s)
	if err != nil {
		return err
	}
	if named == nil {
		named = finder.forcedText()
	}
	if o.dryRun {
		return dryRun(ctx, finder, named)
	}
	return s.present(ctx, func(ctx context.Context) error {
		if !finder.isBare || named != nil || s.display.screen == nil {
			return finder.run(ctx, named)
		}
		home, err := newHome(ctx, finder)
		switch {
		case err != nil:
			return err
		case len(home.runs) == 0:
			return finder.run(ctx, nil)
		}
		return home.open(ctx)
	})
}

// namedSource is the plan that the flags, the piped input or the settings name, or nil if they name none.
func (o *runOptions) namedSource(ctx context.Context, s *session) (*journal.Source, error) {
	settings := &s.options.Settings
	switch {
	case o.flags.Changed("run"):
		found, err := loop.Find(s.project.repo, o.which.name)
		s.options.Run = found.ID
		return &found.Source, err
	case o.flags.Changed("task"):
		return &journal.Source{Text: o.task, Format: settings.Format}, checkTask(o.task)
	case o.flags.Changed("file") && o.file == "", o.flags.Changed("specs") && o.specs == "":
		return nil, errors.New("the plan's name is empty: give a path")
	case o.file != "" && isBeadsFolder(s.project.fromRoot(o.file)):
		return &journal.Source{Beads: s.project.fromRoot(o.file)}, nil
	case o.file != "" && o.file != "-":
		return &journal.Source{Paths: []string{s.project.fromRoot(o.file)}, Format: settings.Format}, nil
	case o.specs != "":
		return &journal.Source{Paths: []string{s.project.fromRoot(o.specs)}, Format: string(plan.Specs)}, nil
	case o.github || len(o.issues) > 0:
		return issuesSource(settings, o.issues), nil
	case plan.Format(settings.Format).IsTracked():
		return s.trackerSource(plan.Format(settings.Format))
	}
	text, err := readPiped(ctx, s.display.streams)
	switch {
	case err != nil:
		return nil, err
	case text != "":
		return &journal.Source{Text: text, Format: settings.Format}, nil
	case o.file == "-":
		return nil, errors.New("standard input is empty: pipe a plan in, or name a file")
	}
	return s.trackerSource(plan.Format(settings.PlanSource))
}
