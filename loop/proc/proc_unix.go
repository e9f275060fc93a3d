//go:build !windows

package proc

import (
	"context"
	"os/exec"
	"syscall"

	"mvdan.cc/sh/v3/syntax"
)

// NotFound is the shell's exit code for a program that does not exist.
const NotFound = 127

func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	// In a session of its own it can neither read the terminal nor be hit by its Ctrl+C.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// startTree starts a command from shell. end ends its process group, also once the command has gone.
func startTree(cmd *exec.Cmd) (end func(), err error) {
	end = func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // The group may be empty by now.
	cmd.Cancel = func() error {
		end()
		return nil
	}
	return end, cmd.Start()
}

// Quote makes text one word of a command line.
func Quote(text string) string {
	// Quote fails only on a NUL, which no path has.
	quoted, _ := syntax.Quote(text, syntax.LangBash)
	return quoted
}

// Detach has a command outlive the terminal that it is started from.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// StartForUser starts a program that is the user's and not the run's, such as their editor. It has no tag, so it outlives Ralph.
func StartForUser(cmd *exec.Cmd) error { return cmd.Start() }
