// Package recorder owns a live run's State. The state changes only when an event is given to the Recorder,
// which masks it, folds it in, writes it to the journal and queues it for the reader, in one order for all.
// It imports loop/event, loop/journal, loop/mailbox and loop/secret.
package recorder

import (
	"slices"
	"sync"
	"time"

	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/mailbox"
	"ralph/loop/secret"
)

// Listeners are told what the Recorder does. They are called with its lock held, so they must not block or call it.
type Listeners struct {
	// OnEvent gets each event. A backdated one records what a crash left, and is no news.
	OnEvent func(e event.Event, backdated bool)
	// OnError is told that the journal cannot be written.
	OnError func(error)
}

// Recorder is safe for concurrent use, and never waits for the reader of its events.
type Recorder struct {
	outbox *mailbox.Box[event.Event]

	mu        sync.Mutex
	listeners Listeners
	masker    secret.Masker
	state     *event.State
	journal   *journal.Journal // nil before Attach and after Close, when events are dropped
	backdate  time.Time
	said      map[string]bool
}

// New returns a recorder that can be read, at the state of a stored run. It records nothing until Attach.
func New(state event.State, secrets *secret.Set) *Recorder {
	return &Recorder{outbox: mailbox.New[event.Event](), masker: secret.Masker{Set: secrets}, state: &state, said: map[string]bool{}}
}

// Attach starts recording into a journal, whose state takes the place of the one that New was given.
func (r *Recorder) Attach(j *journal.Journal, listeners Listeners) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.journal = j
	r.state = j.State()
	r.listeners = listeners
}

// Emit records an event about a task, or with "" about the run.
func (r *Recorder) Emit(task string, body event.Body) {
	r.Amend(task, func(*event.State) event.Body { return body })
}

// Amend records the event that decide makes of the state, with no other event in between. nil is no event.
func (r *Recorder) Amend(task string, decide func(*event.State) event.Body) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if body := decide(r.state); body != nil {
		r.masker.Pass(task, body, func(masked event.Body) { r.record(task, masked) })
	}
}

func (r *Recorder) record(task string, body event.Body) {
	if r.journal == nil {
		return
	}
	e := event.Event{Time: time.Now(), Task: task, Body: body}
	backdated := !r.backdate.IsZero()
	if backdated {
		e.Time = r.backdate
	}
	if err := r.journal.Append(e); err != nil {
		r.listeners.OnError(err)
	}
	r.listeners.OnEvent(e, backdated)
	r.outbox.Post(e)
}

// Notice tells the user something.
func (r *Recorder) Notice(task, text string) { r.Emit(task, event.Notice{Text: text}) }

// Warn tells the user of something that went wrong.
func (r *Recorder) Warn(task, text string) { r.Emit(task, event.Notice{Warning: true, Text: text}) }

// Mask is a text with the run's secrets masked, as it would be in an event.
func (r *Recorder) Mask(text string) string { return r.masker.Set.Clean(text) }

// FirstTime is true only the first time that it is given a key. It keeps a notice from being repeated.
func (r *Recorder) FirstTime(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	said := r.said[key]
	r.said[key] = true
	return !said
}

// Found records a finding of the guard's. Each refusal is news, and anything else only once a task.
func (r *Recorder) Found(task string, kind event.FindingKind, text string) {
	finding := event.Finding{Kind: kind, Text: r.masker.Set.Clean(text)}
	r.Amend(task, func(s *event.State) event.Body {
		if t := s.Task(task); t != nil && kind != event.Refused && slices.Contains(t.Findings, finding) {
			return nil
		}
		return event.Found{Finding: finding}
	})
}

// SetPhase moves a running task to a phase, unless it is there already.
func (r *Recorder) SetPhase(task string, phase event.Phase) {
	r.Amend(task, func(s *event.State) event.Body {
		if t := s.Task(task); t == nil || t.Phase == phase {
			return nil
		}
		return event.PhaseChanged{Phase: phase}
	})
}

// Backdate gives all events the same time until stop is called. What a crash left is
// recorded as of the crash, so that the hours since then count against no time limit.
func (r *Recorder) Backdate(to time.Time) (stop func()) {
	set := func(t time.Time) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.backdate = t
	}
	set(to)
	return func() { set(time.Time{}) }
}

// Flush writes the streamed text that a task's transcript still holds back.
func (r *Recorder) Flush(task string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.journal != nil {
		_ = r.journal.Flush(task) // the next event reports a journal that cannot be written
	}
}

// Deliver starts to hand the events to a reader, in batches of whatever has gathered since it last read.
// It is called once. The channel is closed after Close.
func (r *Recorder) Deliver() <-chan []event.Event {
	batches := make(chan []event.Event)
	go func() {
		defer close(batches)
		for range r.outbox.Arrived() {
			batch, closed := r.outbox.Take()
			if len(batch) > 0 {
				batches <- batch
			}
			if closed {
				return
			}
		}
	}()
	return batches
}

// Close ends the journal. then runs before the reader learns of it.
func (r *Recorder) Close(then func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.journal != nil {
		_ = r.journal.Close() // only the end of a transcript can be lost with it
		r.journal = nil
	}
	then()
	r.outbox.Close()
}
