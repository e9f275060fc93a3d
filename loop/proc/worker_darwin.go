package proc

import (
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Contain does nothing here: a run's processes are found by their tag.
func Contain() error { return nil }

func descendsFromRun(pid int, tags []string) (bool, error) {
	self := process{pid: os.Getpid(), group: syscall.Getpgrp()}
	return slices.ContainsFunc(tags, func(tag string) bool { return kinOfTagged(listProcesses(tag), self)[pid] }), nil
}

func peerPID(socket uintptr) (int, error) {
	return unix.GetsockoptInt(int(socket), unix.SOL_LOCAL, unix.LOCAL_PEERPID)
}
