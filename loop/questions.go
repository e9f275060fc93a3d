package loop

import (
	"cmp"
	"context"
	"sync"
	"time"

	"ralph/loop/event"
)

// questions are those that wait for the user.
type questions struct {
	mu   sync.Mutex
	last int
	open map[int]chan event.Answer
}

func (q *questions) answer(a event.Answer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if reply, ok := q.open[a.ID]; ok {
		delete(q.open, a.ID)
		reply <- a
	}
}

func (q *questions) add() (id int, reply chan event.Answer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == nil {
		q.open = map[int]chan event.Answer{}
	}
	q.last++
	q.open[q.last] = make(chan event.Answer, 1)
	return q.last, q.open[q.last]
}

// ask puts a question to the user. With nobody there, or no answer in time, it takes the safe choice.
func (r *Run) ask(ctx context.Context, q event.Question) (choice int, text string) {
	if !r.attended() || ctx.Err() != nil {
		return q.Safe, ""
	}
	if timeout := r.settings.AnswerTimeout; timeout > 0 {
		var cancel context.CancelFunc
		q.Deadline = time.Now().Add(timeout)
		ctx, cancel = context.WithDeadline(ctx, q.Deadline)
		defer cancel()
	}
	var reply chan event.Answer
	q.ID, reply = r.questions.add()
	r.emit(q.About, event.Asked{Question: q})
	a, unattended := event.Answer{ID: q.ID, Choice: q.Safe}, false
	select {
	case a = <-reply:
	case <-ctx.Done():
		unattended = true
		r.questions.answer(a)
	}
	if a.Choice < 0 || a.Choice >= len(q.Choices) {
		a.Choice = q.Safe
	}
	r.emit(q.About, event.Answered{ID: q.ID, Answer: cmp.Or(a.Text, q.Choices[a.Choice]), Unattended: unattended})
	return a.Choice, a.Text
}

// unasked is a context in which every question gets its safe answer at once.
func unasked() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

// confirm asks for a yes, where no is safe.
func (r *Run) confirm(ctx context.Context, task, title, detail string) bool {
	choice, _ := r.ask(ctx, event.Question{About: task, Title: title, Detail: detail, Choices: []string{"Yes", "No"}, Safe: 1})
	return choice == 0
}
