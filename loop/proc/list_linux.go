package proc

import (
	"bytes"
	"os"
	"strconv"
)

// taggedProcesses returns the ids of the processes that have the tag in their environment.
func taggedProcesses(tag string) []int {
	// Without /proc there is nothing to find.
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		environ, err := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if err == nil && bytes.Contains(environ, []byte(tag+"\x00")) {
			pids = append(pids, pid)
		}
	}
	return pids
}
