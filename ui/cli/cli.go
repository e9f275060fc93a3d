// Package cli is Ralph's commands and flags, and the line and JSON output of a run's events.
// It chooses between those and the full screen, and turns errors into exit codes. It may import any part of Ralph.
//
// Each command has a file, in which newXCommand parses the command line into an xOptions, whose run method does the work.
package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"ralph/config"
	"ralph/loop/event"
	"ralph/loop/planner"
	"ralph/ui"
)

// Main runs a command line, and returns its exit code.
func Main(ctx context.Context, args []string, host Host) int {
	a := &app{host: host, args: args}
	defer a.close()
	root := newRootCommand(a)
	// Given nil, Cobra would read the arguments of the process.
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	return int(a.reportError(err))
}

// exitError ends the process with a code, when all that is to be said has been.
type exitError event.Exit

func (e exitError) Error() string { return fmt.Sprintf("exit %d", int(e)) }

// reportError prints a command's error, unless the user knows of it already, and returns its exit code.
func (a *app) reportError(err error) event.Exit {
	if err == nil {
		return event.ExitDone
	}
	if code, ok := errors.AsType[exitError](err); ok {
		return event.Exit(code)
	}
	if errors.Is(err, ui.ErrQuit) {
		return event.ExitInterrupted
	}
	fmt.Fprintln(a.host.Streams.Err, "ralph:", event.Printable(a.advise(err.Error())))
	switch {
	case errors.Is(err, errInterrupted):
		return event.ExitInterrupted
	case errors.Is(err, planner.ErrTimeout):
		return event.ExitLimit
	}
	return event.ExitSetup
}

// version is set by the release build. Other builds have the toolchain's account of the checkout.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version)
	}
	return version
}

// buildID tells this Ralph from others. Builds from a checkout may share a version, and then their code differs.
func buildID() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return buildVersion()
	}
	return fmt.Sprintf("%s build %.3x", buildVersion(), sha256.Sum256([]byte(info.String())))
}

// newRootCommand is `ralph` itself, which runs a plan as `ralph run` does.
func newRootCommand(a *app) *cobra.Command {
	root := newRunCommand(a)
	root.Use = "ralph [ITERATIONS]"
	root.Short = "Work through a plan with GitHub Copilot, one verified task at a time"
	root.Long = root.Short + ".\n\nWith no arguments Ralph offers your runs and the plans that it finds, resumes the only unfinished run, or asks what you would like to accomplish."
	root.Example = "  ralph\n  ralph 20          at most 20 iterations in all\n  ralph demo        try it with no account"
	root.Version = buildVersion()
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.DisableAutoGenTag = true
	root.SetOut(a.host.Streams.Out)
	root.SetErr(a.host.Streams.Err)
	root.SetFlagErrorFunc(explainFlag)
	addGroup(root, "Start", newRunCommand(a), newPlanCommand(a), newSpecsCommand(a), newDemoCommand(a), newServeCommand(a))
	addGroup(root, "Look", newRunsCommand(a), newStatusCommand(a), newAttachCommand(a), newLogCommand(a), newWaitCommand(a))
	addGroup(root, "Decide", newPauseCommand(a), newApproveCommand(a), newRejectCommand(a), newAnswerCommand(a), newSteerCommand(a),
		newSkipCommand(a), newRetryCommand(a), newStopCommand(a), newRollbackCommand(a), newTakeBackCommand(a))
	addGroup(root, "Finish", newReviewCommand(a), newSyncCommand(a), newMergeCommand(a), newCleanCommand(a))
	addGroup(root, "Set up", newInitCommand(a), newConfigCommand(a), newModelsCommand(a), newDoctorCommand(a), newScriptCommand(a), newManCommand(a))
	completeHelp(root)
	explainArguments(root)
	for _, cmd := range root.Commands() {
		if cmd.Flags().Lookup("verbose") == nil {
			config.AddFlags(cmd.PersistentFlags(), "verbose")
		}
	}
	return root
}
