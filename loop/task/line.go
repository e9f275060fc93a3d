package task

import (
	"context"
	"errors"
	"slices"
	"sync"

	"ralph/loop/workspace"
)

// line is the order in which claimed work will land. Each claim is checked on top of the one before it, as that will land,
// so all are checked at the same time, and yet each on its own tree. The line only saves time: a landing
// that finds another tree than was foreseen runs its checks again. The zero value is ready, and any goroutine may use it.
type line struct {
	mu     sync.Mutex
	places []*place
	// moved is closed at the next change, if anyone waits for one.
	moved chan struct{}
}

// place is one claim's place in the line. Only that claim's task calls its methods.
type place struct {
	line *line
	task string

	// The line's lock guards the rest. tree is what the claim will land as, or "" while that is not known.
	tree string
	// round ends with errOutdated when the work that the claim was put on top of will not land as foreseen.
	round    context.Context
	endRound context.CancelCauseFunc
}

var errOutdated = errors.New("the work before it in the queue has changed")

// join puts a claim at the end of the line.
func (l *line) join(ctx context.Context, task string) *place {
	p := &place{line: l, task: task}
	p.round, p.endRound = context.WithCancelCause(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.places = append(l.places, p)
	return p
}

// await returns once isReady is true, which is asked under the lock. onWait is called if that takes a while.
func (l *line) await(ctx context.Context, onWait func(), isReady func() bool) error {
	for ctx.Err() == nil {
		l.mu.Lock()
		// A round ends under the lock, so it cannot end between this question and the answer.
		ready := ctx.Err() == nil && isReady()
		if l.moved == nil {
			l.moved = make(chan struct{})
		}
		moved := l.moved
		l.mu.Unlock()
		if ready {
			return nil
		}
		onWait()
		select {
		case <-moved:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// wake is called with the lock held.
func (l *line) wake() {
	if l.moved != nil {
		close(l.moved)
		l.moved = nil
	}
}

// index is called with the lock held.
func (p *place) index() int { return slices.Index(p.line.places, p) }

// beginRound waits until it is known what the claim will land on, and returns that. It is the zero Forecast for the first in line.
func (p *place) beginRound(ctx context.Context, onWait func()) (basis workspace.Forecast, err error) {
	err = p.line.await(ctx, onWait, func() bool {
		if i := p.index(); i > 0 {
			before := p.line.places[i-1]
			basis = workspace.Forecast{Task: before.task, Tree: before.tree}
			if basis.Tree == "" {
				return false
			}
		} else {
			basis = workspace.Forecast{}
		}
		p.endRound(nil)
		p.round, p.endRound = context.WithCancelCause(ctx)
		return true
	})
	return basis, err
}

// awaitFront returns once all claims before this one have landed, or else the cause of its round's end.
func (p *place) awaitFront(onWait func()) error {
	return p.line.await(p.round, onWait, func() bool { return p.index() == 0 })
}

// foresee tells those behind what the claim will land as. With "" they have to wait.
func (p *place) foresee(tree string) {
	p.line.mu.Lock()
	defer p.line.mu.Unlock()
	if p.round.Err() == nil && p.tree != tree {
		p.outdateThoseBehind()
		p.tree = tree
		p.line.wake()
	}
}

// outdateThoseBehind is called with the lock held. Nobody builds on a claim whose tree is not known.
func (p *place) outdateThoseBehind() {
	if p.tree == "" {
		return
	}
	for _, behind := range p.line.places[p.index()+1:] {
		behind.tree = ""
		behind.endRound(errOutdated)
	}
}

// before lists the tasks that will land first.
func (p *place) before() (tasks []string) {
	p.line.mu.Lock()
	defer p.line.mu.Unlock()
	for _, each := range p.line.places[:p.index()] {
		tasks = append(tasks, each.task)
	}
	return tasks
}

// leave gives the place up.
func (p *place) leave(hasLanded bool) {
	p.line.mu.Lock()
	defer p.line.mu.Unlock()
	if !hasLanded {
		p.outdateThoseBehind()
	}
	i := p.index()
	p.line.places = slices.Delete(p.line.places, i, i+1)
	p.endRound(nil)
	p.line.wake()
}
