package proc

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

// listProcesses lists the user's processes.
func listProcesses(tag string) []process {
	// Without a list there is nothing to find.
	listed, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var processes []process
	for _, each := range listed {
		pid := int(each.Proc.P_pid)
		// procargs2 is the arguments and then the environment, each ended by a NUL. It fails for a process that has ended.
		args, err := unix.SysctlRaw("kern.procargs2", pid)
		if err == nil {
			processes = append(processes, process{pid: pid, parent: int(each.Eproc.Ppid), group: int(each.Eproc.Pgid), isTagged: bytes.Contains(args, []byte(tag+"\x00"))})
		}
	}
	return processes
}
