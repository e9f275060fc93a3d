package task

import (
	"context"
	"errors"
	"slices"
	"sync"

	"ralph/loop/workspace"
)

// landingQueue is the order in which claimed work will land. Each claim is checked on top of the one before it, as that will land,
// so all are checked at the same time, and yet each on its own tree. The queue only saves time: a landing
// that finds another tree than was foreseen runs its checks again. The zero value is ready, and any goroutine may use it.
type landingQueue struct {
	mu     sync.Mutex
	places []*queuePlace
	// changed is closed at the next change, if anyone waits for one.
	changed chan struct{}
}

// queuePlace is one claim's place in the queue. Only that claim's task calls its methods.
type queuePlace struct {
	queue *landingQueue
	task  string

	// The queue's lock guards the rest. tree is what the claim will land as, or "" while that is not known.
	tree string
	// round ends with errOutdated when the work that the claim was put on top of will not land as foreseen.
	round    context.Context
	endRound context.CancelCauseFunc
}

var errOutdated = errors.New("the work before it in the queue has changed")

// join puts a claim at the end of the queue.
func (q *landingQueue) join(ctx context.Context, task string) *queuePlace {
	p := &queuePlace{queue: q, task: task}
	p.round, p.endRound = context.WithCancelCause(ctx)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.places = append(q.places, p)
	return p
}

// await returns once isReady is true, which is asked under the lock. onWait is called if that takes a while.
func (q *landingQueue) await(ctx context.Context, onWait func(), isReady func() bool) error {
	for ctx.Err() == nil {
		q.mu.Lock()
		// A round ends under the lock, so it cannot end between this question and the answer.
		ready := ctx.Err() == nil && isReady()
		if q.changed == nil {
			q.changed = make(chan struct{})
		}
		changed := q.changed
		q.mu.Unlock()
		if ready {
			return nil
		}
		onWait()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// wake is called with the lock held.
func (q *landingQueue) wake() {
	if q.changed != nil {
		close(q.changed)
		q.changed = nil
	}
}

// index is called with the lock held.
func (p *queuePlace) index() int { return slices.Index(p.queue.places, p) }

// beginRound waits until it is known what the claim will land on, and returns that. It is the zero ExpectedTree for the first in the queue.
func (p *queuePlace) beginRound(ctx context.Context, onWait func()) (basis workspace.ExpectedTree, err error) {
	err = p.queue.await(ctx, onWait, func() bool {
		if i := p.index(); i > 0 {
			before := p.queue.places[i-1]
			basis = workspace.ExpectedTree{Task: before.task, Tree: before.tree}
			if basis.Tree == "" {
				return false
			}
		} else {
			basis = workspace.ExpectedTree{}
		}
		p.endRound(nil)
		p.round, p.endRound = context.WithCancelCause(ctx)
		return true
	})
	return basis, err
}

// awaitFront returns once all claims before this one have landed, or else the cause of its round's end.
func (p *queuePlace) awaitFront(onWait func()) error {
	return p.queue.await(p.round, onWait, func() bool { return p.index() == 0 })
}

// foresee tells those behind what the claim will land as. With "" they have to wait.
func (p *queuePlace) foresee(tree string) {
	p.queue.mu.Lock()
	defer p.queue.mu.Unlock()
	if p.round.Err() == nil && p.tree != tree {
		p.outdateThoseBehind()
		p.tree = tree
		p.queue.wake()
	}
}

// outdateThoseBehind is called with the lock held. Nobody builds on a claim whose tree is not known.
func (p *queuePlace) outdateThoseBehind() {
	if p.tree == "" {
		return
	}
	for _, behind := range p.queue.places[p.index()+1:] {
		behind.tree = ""
		behind.endRound(errOutdated)
	}
}

// tasksBefore lists the tasks that will land first.
func (p *queuePlace) tasksBefore() (tasks []string) {
	p.queue.mu.Lock()
	defer p.queue.mu.Unlock()
	for _, each := range p.queue.places[:p.index()] {
		tasks = append(tasks, each.task)
	}
	return tasks
}

// leave gives the place up.
func (p *queuePlace) leave(hasLanded bool) {
	p.queue.mu.Lock()
	defer p.queue.mu.Unlock()
	if !hasLanded {
		p.outdateThoseBehind()
	}
	i := p.index()
	p.queue.places = slices.Delete(p.queue.places, i, i+1)
	p.endRound(nil)
	p.queue.wake()
}
