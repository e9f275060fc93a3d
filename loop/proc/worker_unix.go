//go:build !windows

package proc

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// hookSessions are the sessions of the hooks that are running. No process can join a session that it was not born in.
var hookSessions = struct {
	sync.Mutex
	ids []int
}{}

// startHook is startTree for a command whose processes act for the user until they are ended.
func startHook(cmd *exec.Cmd) (end func(), err error) {
	hookSessions.Lock()
	defer hookSessions.Unlock()
	endTree, err := startTree(cmd)
	if err != nil {
		return nil, err
	}
	session := cmd.Process.Pid
	hookSessions.ids = append(hookSessions.ids, session)
	return func() {
		endTree()
		hookSessions.Lock()
		defer hookSessions.Unlock()
		hookSessions.ids = slices.DeleteFunc(hookSessions.ids, func(id int) bool { return id == session })
	}, nil
}

func isInHook(pid int) bool {
	session, err := unix.Getsid(pid)
	hookSessions.Lock()
	defer hookSessions.Unlock()
	return err == nil && slices.Contains(hookSessions.ids, session)
}

// IsWorker reports whether the process at the other end of a connection was started by the agent or a check of
// this run, or of one with any of these tags. A hook is the user's own, and so no worker.
func IsWorker(conn *net.UnixConn, tags []string) (bool, error) {
	pid, err := peerOf(conn)
	if err != nil || pid == os.Getpid() || isInHook(pid) {
		return false, err
	}
	return descendsFromRun(pid, tags)
}
