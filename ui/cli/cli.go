// Package cli is Ralph's commands and flags, and the line and JSON output of a run's events.
// It chooses between those and the full screen, and turns errors into exit codes. It may import any part of Ralph.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/planner"
	"ralph/ui"
)

// app is what every command has.
type app struct {
	Streams
	host Host
	args []string

	repo *gitops.Repo
	dir  string // the current folder, from the root
}

// exit ends the process with a code, when all that is to be said has been.
type exit event.Exit

func (e exit) Error() string { return fmt.Sprintf("exit %d", int(e)) }

// Main runs a command line, and returns its exit code.
func Main(ctx context.Context, args []string, host Host) int {
	a := &app{Streams: host.Streams, host: host, args: args}
	root := a.root()
	// Given nil, Cobra would read the arguments of the process.
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	if a.repo != nil {
		a.repo.Close()
	}
	if code, ok := errors.AsType[exit](err); ok || err == nil {
		return int(code)
	}
	if errors.Is(err, ui.ErrQuit) {
		return int(event.ExitInterrupted) // whoever pressed the key needs no telling
	}
	fmt.Fprintln(a.Err, "ralph:", event.Printable(err.Error()))
	switch {
	case errors.Is(err, errInterrupted):
		return int(event.ExitInterrupted)
	case errors.Is(err, planner.ErrTimeout):
		return int(event.ExitLimit)
	}
	return int(event.ExitSetup)
}

// version is set by the release build. Other builds have the toolchain's account of the checkout.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version)
	}
	return version
}

func (a *app) root() *cobra.Command {
	root := a.runCommand()
	root.Use, root.Short = "ralph [ITERATIONS]", "Work through a plan with GitHub Copilot, one verified task at a time"
	root.Long = root.Short + ".\n\nWith no arguments Ralph resumes an unfinished run, offers the plans that it finds, or asks what you would like to accomplish."
	root.Example = "  ralph\n  ralph 20          at most 20 iterations in all\n  ralph demo        try it with no account"
	root.Version, root.SilenceErrors, root.SilenceUsage, root.DisableAutoGenTag = buildVersion(), true, true, true
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetFlagErrorFunc(explainFlag)
	root.AddCommand(
		a.runCommand(), a.planCommand(), a.specsCommand(), a.statusCommand(), a.rollbackCommand(), a.scriptCommand(),
		a.initCommand(), a.configCommand(), a.modelsCommand(), a.doctorCommand(), a.cleanCommand(), a.demoCommand(), a.manCommand(),
	)
	completeHelp(root)
	explainArguments(root)
	for _, cmd := range root.Commands() {
		if cmd.Flags().Lookup("verbose") == nil {
			config.AddFlags(cmd.PersistentFlags(), "verbose")
		}
	}
	return root
}

// enter finds the repository that the current folder is in.
func (a *app) enter() error {
	if a.repo != nil {
		return nil
	}
	dir, err := filepath.Abs(a.host.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return err
	}
	if a.repo, err = gitops.Open(dir); err != nil {
		return err
	}
	if a.dir, _ = a.repo.Rel(dir); a.dir == "." {
		a.dir = ""
	}
	return nil
}

// rootOrNone is the repository's root, or "" outside one.
func (a *app) rootOrNone() string {
	if a.enter() != nil {
		return ""
	}
	return a.repo.Root
}

// settings are those in force in the repository, which there has to be.
func (a *app) settings(flags *pflag.FlagSet) (config.Settings, error) {
	if err := a.enter(); err != nil {
		return config.Settings{}, err
	}
	return config.Load(a.repo.Root, flags)
}

// finished reports a plan that has nothing left to run, which is no fault.
func finished(err error, out io.Writer) error {
	if f, ok := errors.AsType[*loop.Finished](err); ok {
		fmt.Fprintln(out, "Nothing to do:", event.Printable(f.Message)+".")
		return nil
	}
	return err
}
