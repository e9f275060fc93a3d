package proc

import (
	"bytes"
	"os"
	"strconv"
)

func tagged(tag string) (pids []int) {
	entries, _ := os.ReadDir("/proc") // without /proc there is nothing to find
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if environ, err := os.ReadFile("/proc/" + entry.Name() + "/environ"); err == nil && bytes.Contains(environ, []byte(tag+"\x00")) {
			pids = append(pids, pid)
		}
	}
	return pids
}
