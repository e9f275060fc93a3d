package gitops

import (
	"os/exec"
	"syscall"
)

// detach keeps Ctrl+C from cutting git short.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
