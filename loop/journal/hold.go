package journal

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"ralph/loop/proc"
)

// Two locks keep runs apart, and the system gives both back however a process ends. A branch's lock is held by the one
// process that has a run on it. The work tree's is shared by all runs, unless one needs the checkout to itself.

// ErrBusy says that other runs keep a command from having the work tree.
var ErrBusy = errors.New("another Ralph is running in this work tree, and one of the two needs it alone: `ralph runs` lists what is live, and `ralph stop --run BRANCH` stops one")

// Holder is the process that has a run.
type Holder struct {
	Run string `json:"run"`
	PID int    `json:"pid"`
	// Version is that of its Ralph.
	Version string `json:"version"`
	// Socket is where it takes commands.
	Socket string `json:"socket"`
	// Tag marks the processes of its agent and its checks.
	Tag string `json:"tag"`
}

// Hold is this process's claim on a run.
type Hold struct {
	workTree, branch *flock.Flock
	holderFile       string
}

const (
	lockEnding   = ".lock"
	holderEnding = ".json"
)

// holdFiles is the name of a branch's two files, without their endings.
func (s Store) holdFiles(branch string) string {
	// On some systems two names that differ in letter case are one branch.
	return filepath.Join(s.holds, fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ToLower(branch)))))
}

// Hold takes a run for this process. First it gives tidy each holder that has died, since their processes may still be at work.
func (s Store) Hold(run Run, holder Holder, tidy func(dead Holder)) (*Hold, error) {
	if err := errors.Join(os.MkdirAll(s.own, 0o700), os.MkdirAll(s.holds, 0o700)); err != nil {
		return nil, err
	}
	s.sweep(tidy)
	name := s.holdFiles(run.Branch)
	hold := &Hold{workTree: flock.New(s.File("lock")), branch: flock.New(name + lockEnding), holderFile: name + holderEnding}
	live := fmt.Errorf("another Ralph has this run, on the branch %s: see it with `ralph attach --run %s`, or stop it with `ralph stop --run %[2]s`", run.Branch, proc.Quote(run.Branch))
	if err := acquire(hold.branch.TryLockContext, live); err != nil {
		return nil, err
	}
	holder.Run = run.ID
	if err := hold.enter(holder); err != nil {
		hold.Release()
		return nil, err
	}
	return hold, nil
}

func (h *Hold) enter(holder Holder) error {
	if err := acquire(h.workTree.TryRLockContext, ErrBusy); err != nil {
		return err
	}
	data, err := json.Marshal(holder)
	if err != nil {
		return err
	}
	return atomic.WriteFile(h.holderFile, bytes.NewReader(data))
}

// TakeCheckout keeps all other runs out of the work tree from now on.
func (h *Hold) TakeCheckout() error {
	if h.workTree.Locked() {
		return nil
	}
	// Not every system can turn a shared lock into an exclusive one.
	if err := h.workTree.Unlock(); err != nil {
		return err
	}
	if err := acquire(h.workTree.TryLockContext, ErrBusy); err != nil {
		_ = acquire(h.workTree.TryRLockContext, ErrBusy) // If that is gone too, the next try for the checkout says so.
		return err
	}
	return nil
}

// Release gives the run up.
func (h *Hold) Release() {
	_ = os.Remove(h.holderFile) // One that stays is taken for a holder that has died.
	_ = h.workTree.Close()
	_ = h.branch.Close()
}

// acquire returns busy if another process has the lock.
func acquire(try func(context.Context, time.Duration) (bool, error), busy error) error {
	// Whoever looks at a lock holds it for an instant, which must not look like a run.
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	locked, err := try(ctx, 10*time.Millisecond)
	switch {
	case locked:
		return nil
	case ctx.Err() != nil:
		return busy
	}
	return fmt.Errorf("lock the run: %w", err)
}

// Lock takes the whole work tree for work that belongs to no run.
func (s Store) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(s.own, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.File("lock"))
	if err := acquire(lock.TryLockContext, ErrBusy); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// HolderOf finds the process that has a run on a branch. It writes nothing.
func (s Store) HolderOf(branch string) (Holder, bool) { return liveHolder(s.holdFiles(branch)) }

// IsLive reports whether a process has the run.
func (s Store) IsLive(run Run) bool {
	holder, isHeld := s.HolderOf(run.Branch)
	return isHeld && holder.Run == run.ID
}

// HolderOfRun finds the process that has the run with an id, for a caller that does not know its branch.
func (s Store) HolderOfRun(id string) (Holder, bool) {
	for _, holder := range s.Holders() {
		if holder.Run == id {
			return holder, true
		}
	}
	return Holder{}, false
}

// Holders lists the processes that have a run in any of the repository's work trees.
func (s Store) Holders() []Holder {
	var holders []Holder
	for _, name := range s.allHoldFiles() {
		if holder, isLive := liveHolder(name); isLive {
			holders = append(holders, holder)
		}
	}
	return holders
}

func (s Store) allHoldFiles() []string {
	entries, _ := os.ReadDir(s.holds) // There is no such folder before the first run.
	var names []string
	for _, entry := range entries {
		if name, isHolder := strings.CutSuffix(entry.Name(), holderEnding); isHolder {
			names = append(names, filepath.Join(s.holds, name))
		}
	}
	return names
}

func liveHolder(name string) (Holder, bool) {
	lock := flock.New(name+lockEnding, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	if free, err := lock.TryRLock(); err != nil || free {
		return Holder{}, false
	}
	return readHolder(name)
}

func readHolder(name string) (holder Holder, found bool) {
	data, err := os.ReadFile(name + holderEnding)
	if err != nil {
		return holder, false
	}
	err = json.Unmarshal(data, &holder)
	return holder, err == nil
}

// sweep forgets the holders that have died, once tidy has seen them.
func (s Store) sweep(tidy func(Holder)) {
	for _, name := range s.allHoldFiles() {
		// A shared lock keeps a new holder out, and does not look like one.
		lock := flock.New(name + lockEnding)
		if free, _ := lock.TryRLock(); free {
			if holder, found := readHolder(name); found {
				tidy(holder)
			}
			_ = os.Remove(name + holderEnding) // The next sweep tries again.
		}
		_ = lock.Close()
	}
}
