package loop

import (
	"fmt"
	"os"

	"ralph/loop/proc"
)

// withLock takes the work tree for a run that open returns, and gives it back if there is none.
func withLock(o Options, open func(unlock func()) (*Run, error)) (*Run, error) {
	unlock, err := Store(o.Repo).Lock()
	if err != nil {
		return nil, err
	}
	var run *Run
	err = adoptProcesses(o)
	if err == nil {
		o.Repo.Hidden = o.Credentials
		run, err = open(unlock)
	}
	if err != nil {
		unlock()
	}
	return run, err
}

// adoptProcesses ends what a Ralph that crashed in this work tree has left running, and notes this one's tag for the next.
func adoptProcesses(o Options) error {
	file := Store(o.Repo).File("tag")
	earlier, _ := os.ReadFile(file) // there is none before the first run
	// A tag that a crash cut short could match processes that are not Ralph's.
	if len(earlier) == len(o.ProcessTag) && string(earlier) != o.ProcessTag {
		proc.Reap(string(earlier))
	}
	if err := os.WriteFile(file, []byte(o.ProcessTag), 0o600); err != nil {
		return fmt.Errorf("note which processes are this run's: %w", err)
	}
	return proc.Contain()
}
