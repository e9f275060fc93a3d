package proc

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

func tagged(tag string) (pids []int) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid()) // without a list there is nothing to find
	for _, p := range processes {
		pid := int(p.Proc.P_pid)
		// procargs2 is the arguments and then the environment, each ended by a NUL.
		if args, err := unix.SysctlRaw("kern.procargs2", pid); err == nil && bytes.Contains(args, []byte(tag+"\x00")) {
			pids = append(pids, pid)
		}
	}
	return pids
}
