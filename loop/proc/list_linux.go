package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

// listProcesses lists the processes whose environment the user may read.
func listProcesses(tag string) []process {
	// Without /proc there is nothing to find.
	entries, _ := os.ReadDir("/proc")
	var processes []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		environ, err := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if err != nil {
			continue
		}
		found := process{pid: pid, isTagged: bytes.Contains(environ, []byte(tag+"\x00"))}
		// The line is "PID (NAME) STATE PARENT GROUP ...", and the name may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		var state string
		_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &found.parent, &found.group)
		if err == nil && state != "Z" {
			processes = append(processes, found)
		}
	}
	return processes
}
