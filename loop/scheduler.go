package loop

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"ralph/loop/event"
	"ralph/loop/proc"
)

// scheduler is what the run's own goroutine knows. Others reach it only through post.
type scheduler struct {
	mail *mailbox

	workers map[string]*worker // by task
	chore   context.CancelCauseFunc
	chores  []chore // each waits until nothing else runs

	ended     bool
	halting   *halt
	stopping  bool
	gone      bool   // Stop did not wait
	measured  string // the commit that the checks last ran on outside a task
	concluded bool   // the checks at the run's end have run
	failures  int    // tasks that have failed in a row
	rejected  string // the task whose new work the user is to see
	hold      *event.Held
}

type mailbox struct {
	mu      sync.Mutex
	letters []func()
	arrived chan struct{}
}

// chore is work that needs the work tree to itself. then runs on the scheduler.
type chore struct {
	do   func(context.Context) error
	then func(error)
}

func newScheduler() scheduler {
	return scheduler{mail: &mailbox{arrived: make(chan struct{}, 1)}, workers: map[string]*worker{}}
}

// post has the scheduler do something. It never blocks.
func (r *Run) post(do func()) {
	r.mail.mu.Lock()
	defer r.mail.mu.Unlock()
	r.mail.letters = append(r.mail.letters, do)
	signal(r.mail.arrived)
}

func (m *mailbox) take() (letters []func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	letters, m.letters = m.letters, nil
	return letters
}

// Send gives the run a command. It never blocks.
func (r *Run) Send(c event.Command) { r.post(func() { r.obey(c) }) }

func (r *Run) abort(h *halt) { r.post(func() { r.halt(h) }) }

func (r *Run) launch() {
	go r.deliver()
	go r.serve()
}

func (r *Run) serve() {
	for !r.gone {
		if r.advance(); r.stopping && r.ended && r.idle() {
			r.outside.hooks.wait()
			r.outside.syncs.wait()
			r.seal(r.unlock)
			return
		}
		select {
		case <-r.mail.arrived:
		case <-r.alarm():
		}
		for _, do := range r.mail.take() {
			do()
		}
	}
	// The jobs may still be at work, so the lock goes only with the process. The next start takes it for a crash.
	r.seal(func() { proc.Reap(proc.Tag) })
}

func (r *Run) idle() bool { return r.chore == nil && len(r.workers) == 0 }

// spawn runs a job. A panic in it ends the run like any other fault, with the terminal restored.
func (r *Run) spawn(do func(context.Context) error, then func(error)) context.CancelCauseFunc {
	ctx, cancel := context.WithCancelCause(r.life)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("a fault in Ralph itself: %v\n%s", cause, debug.Stack())
			}
			cancel(nil)
			r.post(func() { then(err) })
		}()
		err = do(ctx)
	}()
	return cancel
}

// startChore starts one now; the caller knows that nothing else runs.
func (r *Run) startChore(c chore) {
	r.chore = r.spawn(c.do, func(err error) {
		r.chore = nil
		c.then(err)
	})
}

// orHalt ends the run on an error.
func (r *Run) orHalt(err error) {
	if err != nil && err != errPreempted { //nolint:errorlint // a cause is passed on as it is
		r.halt(haltFor(err))
	}
}

// halt ends the run once its jobs have stopped. The first reason holds, unless it would have let them finish.
func (r *Run) halt(h *halt) {
	if r.ended {
		return
	}
	if r.halting == nil || r.halting.gentle && !h.gentle {
		r.halting = h
	}
	if !h.gentle {
		r.interrupt(h)
	}
}

func (r *Run) interrupt(cause error) {
	for _, w := range r.workers {
		w.cancel(cause)
	}
	if r.chore != nil {
		r.chore(cause)
	}
}
