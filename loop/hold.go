package loop

import (
	"os"
	"path/filepath"

	"ralph/loop/journal"
	"ralph/loop/proc"
)

// holdRun takes a run for this process, and ends what any Ralph that crashed in this repository has left running.
func holdRun(o Options, stored journal.Run) (*journal.Hold, error) {
	if err := proc.Contain(); err != nil {
		return nil, err
	}
	self := journal.Holder{PID: os.Getpid(), Version: o.Version, Socket: o.Socket, Tag: o.ProcessTag}
	return Store(o.Repo).Hold(stored, self, func(dead journal.Holder) {
		// An empty tag would match processes that are not Ralph's.
		if dead.Tag != "" && dead.Tag != o.ProcessTag {
			proc.Reap(dead.Tag)
		}
		// The socket has a folder of its own, which goes only if that leaves it empty.
		if os.Remove(dead.Socket) == nil {
			_ = os.Remove(filepath.Dir(dead.Socket))
		}
	})
}
