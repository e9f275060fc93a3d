package proc

import (
	"fmt"
	"sync"

	"golang.org/x/sys/unix"
)

// A process can drop its environment, leave its session and lose its parent. It cannot raise a hard limit again.
// So a run lowers one that Linux has not enforced since 2.4, and all that it starts carries that mark for good.
const markedLimit = unix.RLIMIT_LOCKS

// mark is the limit that this process has set. It is one below what it found, so that a Ralph
// which itself runs in a check, as in Ralph's own tests, can tell its workers from its user.
var mark = sync.OnceValues(func() (uint64, error) {
	const highest = 1 << 30
	var limit unix.Rlimit
	if err := unix.Getrlimit(markedLimit, &limit); err != nil {
		return 0, err
	}
	limit.Max = max(min(limit.Max, highest), 1) - 1
	limit.Cur = min(limit.Cur, limit.Max)
	return limit.Max, unix.Setrlimit(markedLimit, &limit)
})

// Contain marks all processes that this one starts from now on. Reap finds them by their tag.
func Contain() error {
	if _, err := mark(); err != nil {
		return fmt.Errorf("mark the run's processes: %w", err)
	}
	return nil
}

func descendsFromRun(pid int, _ []string) (bool, error) {
	ours, err := mark()
	if err != nil {
		return false, err
	}
	var theirs unix.Rlimit
	if err := unix.Prlimit(pid, markedLimit, nil, &theirs); err != nil {
		return false, err
	}
	return theirs.Max <= ours, nil
}

func peerPID(socket uintptr) (int, error) {
	peer, err := unix.GetsockoptUcred(int(socket), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(peer.Pid), nil
}
