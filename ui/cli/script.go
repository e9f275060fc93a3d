package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ralph/config"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/proc"
)

type scriptOptions struct{ name, workingDir string }

func newScriptCommand(a *app) *cobra.Command {
	var o scriptOptions
	cmd := &cobra.Command{
		Use: "script NAME", Short: "Run one check, or one of .ralph/scripts", Args: cobra.ExactArgs(1), ValidArgsFunction: completer{a}.checks,
		Example: "  ralph script Build\n  ralph script Test --working-dir ./my-project",
		RunE: func(cmd *cobra.Command, args []string) error {
			o.name = args[0]
			return o.run(cmd.Context(), a)
		},
	}
	cmd.Flags().StringVarP(&o.workingDir, "working-dir", "w", "", "run it in this `DIR`")
	return cmd
}

func (o scriptOptions) run(ctx context.Context, a *app) error {
	if o.workingDir != "" {
		// The check is looked for in the repository of the folder that it is to run in.
		a.host.Dir = a.host.resolve(o.workingDir)
		if _, err := os.ReadDir(a.host.Dir); err != nil {
			return fmt.Errorf("--working-dir: %w", err)
		}
	}
	settings, err := a.loadSettings(nil)
	if err != nil {
		return err
	}
	found, err := o.find(a.project, settings)
	if err != nil {
		return err
	}
	streams := a.host.Streams
	runner := &check.Runner{Env: proc.Environ(credentialsOf(&settings)), Timeout: settings.CheckTimeout}
	err = runner.Stream(ctx, found, a.project.repo.Root, streams.Out)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		fmt.Fprintf(streams.Err, "✗ %s failed: %v\n", found.Name, err)
		return exitError(event.ExitUnfinished)
	}
	fmt.Fprintf(streams.Err, "✓ %s passed\n", found.Name)
	return nil
}

// find prefers a script of the user's folder to the checks of the whole project.
func (o scriptOptions) find(p *project, settings config.Settings) (check.Check, error) {
	local, err := check.Lookup(check.Scripts(p.here()), o.name)
	if err == nil {
		local.Dir = p.dir
		return local, nil
	}
	found, err := check.Lookup(callableChecks(p, settings), o.name)
	if err != nil || o.workingDir == "" {
		return found, err
	}
	found.Dir = p.dir
	if found.Script {
		// The command names the script from the root, and now runs in another folder.
		toRoot, _ := filepath.Rel(p.here(), p.repo.Root) // It cannot fail for two absolute paths.
		scripts := filepath.FromSlash(check.ScriptDir)
		found.Command = strings.Replace(found.Command, scripts, filepath.Join(toRoot, scripts), 1)
	}
	return found, nil
}

// callableChecks are all that can be called by name, also those that a run skips.
func callableChecks(p *project, settings config.Settings) []check.Check {
	settings.SkipChecks = nil
	return slices.Concat(p.findChecks(&settings).All(), check.Scripts(p.repo.Root))
}

// findChecks finds what a run would, but for the commands of its plan.
func (p *project) findChecks(settings *config.Settings) check.Findings {
	search := check.Search{Root: p.repo.Root, Dir: p.dir, Settings: settings}
	search.Listed = search.FromWorkflows()
	return search.Run()
}
