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
	open   map[int]*openQuestion
}

// openQuestion is how the user reaches the goroutine that asks. Each channel has room for one value, so that sending never waits.
type openQuestion struct {
	answered chan event.Answer
	lifted   chan struct{}
}

// NewDesk returns a desk whose questions wait so long, or for ever if the timeout is zero.
// Unless it is attended, it asks nothing.
func NewDesk(events Emitter, attended bool, timeout time.Duration) *Desk {
	return &Desk{events: events, attended: attended, timeout: timeout, open: map[int]*openQuestion{}}
}

// Attended reports whether a person is there to answer.
func (d *Desk) Attended() bool { return d.attended }

// Ask puts a question to the user. With nobody there, or no answer in time, it takes the safe choice.
func (d *Desk) Ask(ctx context.Context, q event.Question) event.Answer {
	return d.AskWithin(ctx, q, d.timeout)
}

// AskWithin is Ask with a timeout of the question's own. Zero is none.
func (d *Desk) AskWithin(ctx context.Context, q event.Question, timeout time.Duration) event.Answer {
	if !d.attended || ctx.Err() != nil {
		return event.Answer{Choice: q.Safe}
	}
	if timeout > 0 {
		q.Deadline = time.Now().Add(timeout)
	}
	id, open := d.add()
	defer d.remove(id)
	q.ID = id
	d.events.Emit(q.About, event.Asked{Question: q})
	answer, wasGiven := d.await(ctx, q, open)
	if answer.Choice < 0 || answer.Choice >= len(q.Choices) {
		answer.Choice = q.Safe
	}
	d.events.Emit(q.About, event.Answered{ID: id, Answer: cmp.Or(answer.Text, q.Choices[answer.Choice]), Unattended: !wasGiven})
	return answer
}

// await returns the safe choice unless an answer is given in time.
func (d *Desk) await(ctx context.Context, q event.Question, open *openQuestion) (answer event.Answer, wasGiven bool) {
	var expired <-chan time.Time
	if !q.Deadline.IsZero() {
		expired = time.After(time.Until(q.Deadline))
	}
	for {
		select {
		case answer = <-open.answered:
			return answer, true
		case <-open.lifted:
			expired = nil
			d.events.Emit(q.About, event.DeadlineLifted{ID: q.ID})
		case <-expired:
			return event.Answer{Choice: q.Safe}, false
		case <-ctx.Done():
			return event.Answer{Choice: q.Safe}, false
		}
	}
}

// Confirm asks for a yes about a task, where no is safe.
func (d *Desk) Confirm(ctx context.Context, task, title, detail string) bool {
	const yes, no = 0, 1
	q := event.Question{About: task, Title: title, Detail: detail, Choices: []string{yes: "Yes", no: "No"}, Safe: no}
	return d.Ask(ctx, q).Choice == yes
}

// Answer settles a question, if it is still open.
func (d *Desk) Answer(answer event.Answer) {
	if open := d.remove(answer.ID); open != nil {
		open.answered <- answer
	}
}

// LiftDeadline has a question wait for as long as it takes, if it is still open.
func (d *Desk) LiftDeadline(id int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if open := d.open[id]; open != nil && len(open.lifted) == 0 {
		open.lifted <- struct{}{}
	}
}

func (d *Desk) add() (id int, open *openQuestion) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastID++
	d.open[d.lastID] = &openQuestion{answered: make(chan event.Answer, 1), lifted: make(chan struct{}, 1)}
	return d.lastID, d.open[d.lastID]
}

// remove closes a question. It returns nil if that was closed already.
func (d *Desk) remove(id int) *openQuestion {
	d.mu.Lock()
	defer d.mu.Unlock()
	open := d.open[id]
	delete(d.open, id)
	return open
}
