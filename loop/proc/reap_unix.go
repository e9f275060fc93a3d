//go:build !windows

package proc

import (
	"os"
	"syscall"
)

// process is one of the user's.
type process struct {
	pid, parent, group int
	isTagged           bool
}

// Reap ends every process that carries the tag, and their kin.
func Reap(tag string) {
	// A process may start another before it dies, so the search is repeated.
	const maxRounds = 10
	for range maxRounds {
		pids := kinOfTagged(listProcesses(tag), process{pid: os.Getpid(), group: syscall.Getpgrp()})
		if len(pids) == 0 {
			return
		}
		for pid := range pids {
			// The process may have ended by itself.
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

// kinOfTagged are the tagged processes, their descendants, and the rest of their groups. A process may have dropped its
// environment, and macOS shows none for its own programs, such as /bin/bash and /bin/sleep.
func kinOfTagged(processes []process, self process) map[int]bool {
	alive := map[int]bool{}
	for _, p := range processes {
		alive[p.pid] = true
	}
	kin := map[int]bool{}
	groups := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range processes {
			// A group whose leader is a stranger, such as the user's shell or a script that has run Ralph, is not Ralph's to end.
			isInOurGroup := groups[p.group] && p.group != self.group && (kin[p.group] || !alive[p.group])
			if !kin[p.pid] && p.pid != self.pid && (p.isTagged || kin[p.parent] || isInOurGroup) {
				kin[p.pid] = true
				groups[p.group] = true
				grew = true
			}
		}
	}
	return kin
}
