package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop/agent/copilot"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/proc"
)

// checks are all that can be called by name, with the runner's limit.
func (a *app) checks() ([]check.Check, *check.Runner, error) {
	settings, err := a.settings(nil)
	if err != nil {
		return nil, nil, err
	}
	settings.SkipChecks = nil
	return slices.Concat(check.Find(a.repo.Root, a.dir, &settings), check.Scripts(a.repo.Root)),
		&check.Runner{Env: proc.Environ(copilot.Credentials), Timeout: settings.CheckTimeout}, nil
}

func (a *app) scriptCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use: "script NAME", Short: "Run one check, or one of .ralph/scripts", Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeChecks,
		Example: "  ralph script Build\n  ralph script Test --working-dir ./my-project",
		RunE: func(cmd *cobra.Command, args []string) error {
			c, runner, err := a.findScript(args[0], dir)
			if err != nil {
				return err
			}
			if err := runner.Stream(cmd.Context(), c, a.repo.Root, a.Out); cmd.Context().Err() != nil {
				return errInterrupted
			} else if err != nil {
				fmt.Fprintf(a.Err, "✗ %s failed: %v\n", c.Name, err)
				return exit(event.ExitUnfinished)
			}
			fmt.Fprintf(a.Err, "✓ %s passed\n", c.Name)
			return nil
		},
	}
	cmd.Flags().StringVarP(&dir, "working-dir", "w", "", "run it in this `DIR`")
	return cmd
}

// findScript looks in the repository of the folder that the check is to run in.
func (a *app) findScript(name, dir string) (check.Check, *check.Runner, error) {
	if dir != "" {
		a.host.Dir = a.host.resolve(dir)
		if _, err := os.ReadDir(a.host.Dir); err != nil {
			return check.Check{}, nil, fmt.Errorf("--working-dir: %w", err)
		}
	}
	checks, runner, err := a.checks()
	if err != nil {
		return check.Check{}, nil, err
	}
	if c, err := check.Lookup(check.Scripts(a.repo.Abs(a.dir)), name); err == nil {
		c.Dir = a.dir
		return c, runner, nil
	}
	c, err := check.Lookup(checks, name)
	if dir != "" {
		if scripts := filepath.FromSlash(check.ScriptDir); c.Script {
			up, _ := filepath.Rel(a.repo.Abs(a.dir), a.repo.Root) // both are absolute
			c.Command = strings.Replace(c.Command, scripts, filepath.Join(up, scripts), 1)
		}
		c.Dir = a.dir
	}
	return c, runner, err
}
