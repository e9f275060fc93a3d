package proc

import (
	"errors"
	"net"
)

// peerOf asks the system which process has made a connection.
func peerOf(conn *net.UnixConn) (int, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var pid int
	var peerErr error
	err = raw.Control(func(socket uintptr) { pid, peerErr = peerPID(socket) })
	if err := errors.Join(err, peerErr); err != nil {
		return 0, err
	}
	if pid == 0 {
		return 0, errors.New("it is in another container")
	}
	return pid, nil
}
