package proc

import (
	"context"
	"os/exec"
)

// Program is Shell for a program and its arguments, which no shell reads.
func Program(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	// Run ends a whole process group, so the program needs one of its own.
	Detach(cmd)
	cmd.WaitDelay = waitDelay
	return cmd
}
