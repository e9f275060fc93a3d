// Package question puts a run's questions to the person watching, and waits for the answers. It imports only loop/event.
package question

import (
	"cmp"
	"context"
	"sync"
	"time"

	"ralph/loop/event"
)

// Emitter records events.
type Emitter interface {
	Emit(task string, body event.Body)
}

// Desk holds the questions that are open. It is safe for concurrent use.
type Desk struct {
	events   Emitter
	attended bool
	timeout  time.Duration

	mu     sync.Mutex
	lastID int
	open   map[int]chan event.Answer
}

// NewDesk returns a desk whose questions wait so long, or for ever if the timeout is zero.
// Unless it is attended, it asks nothing.
func NewDesk(events Emitter, attended bool, timeout time.Duration) *Desk {
	return &Desk{events: events, attended: attended, timeout: timeout, open: map[int]chan event.Answer{}}
}

// Attended reports whether a person is there to answer.
func (d *Desk) Attended() bool { return d.attended }

// Ask puts a question to the user. With nobody there, or no answer in time, it takes the safe choice.
func (d *Desk) Ask(ctx context.Context, q event.Question) event.Answer {
	answer := event.Answer{Choice: q.Safe}
	if !d.attended || ctx.Err() != nil {
		return answer
	}
	if d.timeout > 0 {
		q.Deadline = time.Now().Add(d.timeout)
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, q.Deadline)
		defer cancel()
	}
	id, answered := d.add()
	defer d.remove(id)
	q.ID = id
	d.events.Emit(q.About, event.Asked{Question: q})
	unattended := false
	select {
	case answer = <-answered:
	case <-ctx.Done():
		unattended = true
	}
	if answer.Choice < 0 || answer.Choice >= len(q.Choices) {
		answer.Choice = q.Safe
	}
	d.events.Emit(q.About, event.Answered{ID: id, Answer: cmp.Or(answer.Text, q.Choices[answer.Choice]), Unattended: unattended})
	return answer
}

// Confirm asks for a yes about a task, where no is safe.
func (d *Desk) Confirm(ctx context.Context, task, title, detail string) bool {
	const yes, no = 0, 1
	q := event.Question{About: task, Title: title, Detail: detail, Choices: []string{yes: "Yes", no: "No"}, Safe: no}
	return d.Ask(ctx, q).Choice == yes
}

// Answer settles a question, if it is still open.
func (d *Desk) Answer(answer event.Answer) {
	if answered := d.remove(answer.ID); answered != nil {
		answered <- answer
	}
}

func (d *Desk) add() (id int, answered <-chan event.Answer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastID++
	d.open[d.lastID] = make(chan event.Answer, 1)
	return d.lastID, d.open[d.lastID]
}

// remove closes a question, and returns where its answer goes, or nil if it was closed already.
func (d *Desk) remove(id int) chan<- event.Answer {
	d.mu.Lock()
	defer d.mu.Unlock()
	answered := d.open[id]
	delete(d.open, id)
	return answered
}
