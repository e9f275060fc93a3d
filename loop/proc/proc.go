// Package proc runs the user's commands through the system's shell, and sees that
// nothing which they or the agent started outlives the run, or passes for the user. It imports no other part of Ralph.
package proc

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// waitDelay keeps a child that holds the output open from keeping Ralph waiting.
const waitDelay = 200 * time.Millisecond

// Shell prepares a command line that the user wrote. Cancelling the context ends its whole process tree.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := shell(ctx, line)
	cmd.WaitDelay = waitDelay
	return cmd
}

// Run runs a command from Shell, and then ends whatever it left running.
func Run(cmd *exec.Cmd) error { return run(cmd, startTree) }

// RunHook is Run for a command that acts for the user. While it runs, IsWorker is false of it and of what it starts.
func RunHook(cmd *exec.Cmd) error { return run(cmd, startHook) }

func run(cmd *exec.Cmd, start func(*exec.Cmd) (end func(), err error)) error {
	endTree, err := start(cmd)
	if err != nil {
		return err
	}
	err = cmd.Wait()
	endTree()
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// Environ is Ralph's environment without the named variables.
func Environ(hidden []string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		// Windows finds a variable in any letter case.
		return slices.Contains(hidden, strings.ToUpper(name))
	})
}

// Tag is an environment entry that marks what this Ralph starts. Children inherit it,
// so Reap finds them even when they have left their process group, or a Ralph that crashed started them.
var Tag = "RALPH_PROCESS_TAG=" + rand.Text()
