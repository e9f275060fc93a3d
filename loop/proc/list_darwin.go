package proc

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

// taggedProcesses returns the ids of the user's processes that have the tag in their environment.
func taggedProcesses(tag string) []int {
	// Without a list there is nothing to find.
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var pids []int
	for _, process := range processes {
		pid := int(process.Proc.P_pid)
		// procargs2 is the arguments and then the environment, each ended by a NUL.
		args, err := unix.SysctlRaw("kern.procargs2", pid)
		if err == nil && bytes.Contains(args, []byte(tag+"\x00")) {
			pids = append(pids, pid)
		}
	}
	return pids
}
