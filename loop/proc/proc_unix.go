//go:build !windows

package proc

import (
	"context"
	"os"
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
	cmd.Cancel = func() error {
		endGroup(cmd)
		return nil
	}
	return cmd
}

func endGroup(cmd *exec.Cmd) {
	// The group may be empty by now.
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
}

// Quote makes text one word of a command line.
func Quote(text string) string {
	// Quote fails only on a NUL, which no path has.
	quoted, _ := syntax.Quote(text, syntax.LangBash)
	return quoted
}

// Contain does nothing here: Reap finds processes by their tag.
func Contain() error { return nil }

// Reap ends every process that carries the tag.
func Reap(tag string) {
	// A process may start another before it dies, so the search is repeated.
	const maxRounds = 10
	for range maxRounds {
		pids := taggedProcesses(tag)
		if len(pids) == 0 {
			return
		}
		for _, pid := range pids {
			if pid != os.Getpid() {
				// The process may have ended by itself.
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
