//go:build !windows

package gitops

import (
	"os/exec"
	"syscall"
)

// detach takes git away from the terminal, so that it can neither prompt nor be cut short by Ctrl+C.
// When cancelled it is asked to stop, with its hooks, and so removes its locks.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
