package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// Pool hands out a checkout's workspaces, and makes more as they are needed. It is safe for concurrent use.
type Pool struct {
	checkout *gitops.WorkTree
	timeline *checkpoint.Timeline
	recorder *recorder.Recorder
	shared   []string

	mu       sync.Mutex
	leased   map[string]bool         // by the slot's folder
	reserved map[string]*flock.Flock // by the slot's folder: the slots that no other run may use
	history  map[string]*slotHistory // by the slot's folder
	template *gitops.CloneTemplate
}

// NewPool returns the pool for a run in a checkout. shared are the paths that its workspaces link to, and do not copy.
func NewPool(checkout *gitops.WorkTree, timeline *checkpoint.Timeline, shared []string) *Pool {
	return &Pool{checkout: checkout, timeline: timeline, recorder: timeline.Recorder, shared: shared, leased: map[string]bool{}, reserved: map[string]*flock.Flock{}, history: map[string]*slotHistory{}}
}

// lease returns a workspace with the files of an origin's latest commit. It is not equipped yet.
func (p *Pool) lease(from origin) (*lease, error) {
	leased, err := p.take()
	if err != nil {
		return nil, err
	}
	if err := leased.fill(from); err != nil {
		leased.giveBack()
		return nil, fmt.Errorf("prepare the workspace %s: %w; `ralph clean` removes it", leased.slot.root(), err)
	}
	return leased, nil
}

// take reserves a free slot. That of the last task to land comes first: its caches are the warmest, and it has what that task has installed.
func (p *Pool) take() (*lease, error) {
	parent, err := slotsDir(p.checkout.Root)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.template == nil {
		p.template, err = gitops.NewCloneTemplate(p.checkout.Repo)
		if err != nil {
			return nil, err
		}
	}
	for n := 0; ; n++ {
		free := numberedSlot(parent, p.checkout.Root, n)
		if n == 0 {
			free = lastLandedSlot(parent, p.checkout.Root)
		}
		if p.leased[free.dir] || free.has(busyFile) {
			continue
		}
		isOurs, err := p.reserve(free)
		if err != nil {
			return nil, err
		}
		if !isOurs {
			continue
		}
		p.leased[free.dir] = true
		if p.history[free.dir] == nil {
			p.history[free.dir] = &slotHistory{}
		}
		return &lease{pool: p, slot: free, history: p.history[free.dir], clone: p.open(free), template: p.template}, nil
	}
}

// reserve keeps other runs out of a slot until Close, since this one remembers what it has left there. It is false if another was first.
func (p *Pool) reserve(s slot) (bool, error) {
	if p.reserved[s.dir] != nil {
		return true, nil
	}
	if err := os.MkdirAll(filepath.Dir(s.dir), 0o700); err != nil {
		return false, fmt.Errorf("make a place for the agent's workspace: %w; or pass --in-place", err)
	}
	lock := flock.New(s.dir + ".lock")
	locked, err := lock.TryLock()
	if locked {
		p.reserved[s.dir] = lock
	}
	return locked, err
}

// Close leaves the run's slots to other runs.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, lock := range p.reserved {
		_ = lock.Close() // It goes with the process at the latest.
	}
	clear(p.reserved)
}

func (p *Pool) open(s slot) *gitops.Clone {
	clone := s.open(p.checkout.Repo, p.checkout.Vault)
	clone.Files.IsSecret = p.checkout.IsSecret
	clone.Files.IsPlanFile = p.checkout.IsPlanFile
	return clone
}

// Refresh has the next workspace read the user's git settings and refs again, which they may have changed.
func (p *Pool) Refresh() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.template = nil
}

// causeOr is why a context has ended, if it has, and otherwise the error.
func causeOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (p *Pool) owner(task string) string { return p.timeline.Messages.Run + "\n" + task }

// free notes the files of a slot that no commit may hold, so that `ralph clean` leaves them, and ends its claim.
func (p *Pool) free(s slot, last gitops.Snapshot) error {
	var unsaved []string
	for _, leftOut := range last.LeftOut {
		if !gitops.Regenerated(leftOut.Path, true) {
			unsaved = append(unsaved, leftOut.Path)
		}
	}
	if listed := phrase.List(unsaved); listed != "" {
		if p.recorder.FirstTime(s.dir + listed) {
			p.recorder.Warn("", fmt.Sprintf("Your checkout lacks %s, which no commit may hold. It is in the workspace, %s.", listed, s.root()))
		}
		if err := s.write(unsavedFile, listed); err != nil {
			return err
		}
	}
	return s.write(busyFile, "")
}

// Tidy frees the slots that this run has claimed for tasks that are no longer running, as after a crash.
func (p *Pool) Tidy() {
	running := p.recorder.Running()
	for _, each := range existingSlots(p.checkout.Root) {
		task, isOurs := strings.CutPrefix(each.read(busyFile), p.owner(""))
		if isOurs && !slices.ContainsFunc(running, func(t event.Task) bool { return t.ID == task }) {
			_ = each.write(busyFile, "") // A slot that stays claimed only takes up room.
		}
	}
}
