package proc

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/windows"
)

// NotFound is a batch file's exit code for a program that does not exist. A bare command line gives 1.
const NotFound = 9009

func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe does not read its command line by the rules that Go quotes for.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`, CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	return cmd
}

// startTree starts a command from shell in a job of its own. end ends all that is in the job, also once the command has gone.
func startTree(cmd *exec.Cmd) (end func(), err error) {
	tree, err := startInJob(cmd)
	return tree.close, err
}

func startInJob(cmd *exec.Cmd) (job, error) {
	tree, err := newJob()
	if err != nil {
		return job{}, err
	}
	cmd.Cancel = tree.terminate
	// It must not start a child before it is in the job.
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err := cmd.Start(); err != nil {
		tree.close()
		return job{}, err
	}
	if err := errors.Join(tree.add(cmd.Process.Pid), resume(cmd.Process.Pid)); err != nil {
		_ = cmd.Process.Kill() // Wait returns whether or not it was still there.
		_ = cmd.Wait()
		tree.close()
		return job{}, fmt.Errorf("start the command in a job: %w", err)
	}
	return tree, nil
}

// Detach has a command outlive the console that it is started from. It gets one without a window, which its own children then share.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// Quote makes a path one word of a command line.
func Quote(text string) string {
	if strings.ContainsAny(text, " \t&|<>^()%!,;=") {
		return `"` + text + `"`
	}
	return text
}

// Contain puts Ralph into a job that Windows ends, with every process in it, when Ralph exits or is killed.
func Contain() error { return contain() }

// container is that job, or nil.
var container atomic.Pointer[job]

var contain = sync.OnceValue(func() error {
	made, err := newJob()
	if err != nil {
		return err
	}
	if err := made.add(int(windows.GetCurrentProcessId())); err != nil {
		return err
	}
	container.Store(&made)
	return nil
})

// StartForUser starts a program that is the user's and not the run's, such as their editor. What it leaves running outlives Ralph.
func StartForUser(cmd *exec.Cmd) error {
	contained := container.Load()
	if contained == nil {
		return cmd.Start()
	}
	// Leaving is allowed only for this moment, since some shells leave any job that lets them.
	if err := contained.limit(windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK); err != nil {
		return err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_BREAKAWAY_FROM_JOB}
	err := cmd.Start()
	return errors.Join(err, contained.limit(0))
}

// Reap does nothing here: the job of Contain ends the processes.
func Reap(string) {}
