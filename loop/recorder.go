package loop

import (
	"cmp"
	"sync"
	"time"

	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/secret"
)

// recorder is the one place where events are made. Each is masked, folded into the state, written
// to the journal and queued for the reader, in one order for all. It never waits for the reader.
type recorder struct {
	secrets secret.Masker
	broke   func(error)       // told when the journal cannot be written
	observe func(event.Event) // told of each event; it must not block or emit
	out     chan []event.Event

	order   sync.Mutex
	journal *journal.Journal
	queue   []event.Event
	queued  chan struct{}
	closed  bool
	clock   time.Time // if set, the time of all events: what a crash left is recorded as of the crash
}

func newRecorder() *recorder {
	return &recorder{out: make(chan []event.Event), queued: make(chan struct{}, 1)}
}

func (r *recorder) emit(task string, body event.Body) {
	r.order.Lock()
	defer r.order.Unlock()
	r.mask(task, body)
}

// amend emits what decide makes of the state, with no other event in between. nil is no event.
func (r *recorder) amend(task string, decide func(*event.State) event.Body) {
	r.order.Lock()
	defer r.order.Unlock()
	if body := decide(r.journal.State()); body != nil {
		r.mask(task, body)
	}
}

func (r *recorder) mask(task string, body event.Body) {
	r.secrets.Pass(task, body, func(safe event.Body) { r.record(task, safe) })
}

func (r *recorder) record(task string, body event.Body) {
	if r.closed || r.journal == nil {
		return
	}
	e := event.Event{Time: cmp.Or(r.clock, time.Now()), Task: task, Body: body}
	if err := r.journal.Append(e); err != nil {
		r.broke(err)
	}
	r.observe(e)
	r.queue = append(r.queue, e)
	signal(r.queued)
}

// signal leaves word in a channel that holds one.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// deliver hands the reader whatever has gathered since it last read.
func (r *recorder) deliver() {
	defer close(r.out)
	for range r.queued {
		r.order.Lock()
		batch, closed := r.queue, r.closed
		r.queue = nil
		r.order.Unlock()
		if len(batch) > 0 {
			r.out <- batch
		}
		if closed {
			return
		}
	}
}

// seal ends the journal. then runs before the reader learns of it.
func (r *recorder) seal(then func()) {
	r.order.Lock()
	defer r.order.Unlock()
	r.closed = true
	if r.journal != nil {
		_ = r.journal.Close() // only the end of a transcript can be lost with it
	}
	then()
	signal(r.queued)
}

func (r *recorder) setClock(t time.Time) {
	r.order.Lock()
	defer r.order.Unlock()
	r.clock = t
}

func (r *recorder) flush(task string) {
	r.order.Lock()
	defer r.order.Unlock()
	_ = r.journal.Flush(task) // the next event reports a journal that cannot be written
}

// peek reads the state. What it returns must share nothing that later events change.
func peek[T any](r *Run, read func(*event.State) T) T {
	r.order.Lock()
	defer r.order.Unlock()
	return read(r.journal.State())
}

func (r *Run) snapshot() event.State { return peek(r, (*event.State).Clone) }

// task is the zero Task if there is none of that id.
func (r *Run) task(id string) event.Task {
	return peek(r, func(s *event.State) event.Task {
		if t := s.Task(id); t != nil {
			return t.Clone()
		}
		return event.Task{}
	})
}

func (r *Run) started() event.RunStarted {
	return peek(r, func(s *event.State) event.RunStarted { return s.Run })
}

func (r *Run) head() string { return peek(r, func(s *event.State) string { return s.Head }) }

// checkpoint is the zero Checkpoint if there is none of that number.
func (r *Run) checkpoint(n int) event.Checkpoint {
	return peek(r, func(s *event.State) event.Checkpoint {
		if c := s.Checkpoint(n); c != nil {
			return *c
		}
		return event.Checkpoint{}
	})
}

func (r *Run) current() event.Checkpoint {
	return r.checkpoint(peek(r, func(s *event.State) int { return s.Current }))
}
