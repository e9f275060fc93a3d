package scorecard

import (
	"cmp"
	"time"

	"ralph/loop/event"
)

// runTally adds one run's events to the scores.
type runTally struct {
	scores   scores
	tasks    map[string]*taskTally
	scripted bool
}

// taskTally follows one task through a run.
type taskTally struct {
	// asked is the model that the iteration was started with, and worker the one that has answered last. That is nil until one has.
	asked  string
	worker *Score
	tried  map[*Score]bool
	claims int
	landed bool
	// since is when the time that no model bears yet began. It is zero while the task does not run, or waits for a person.
	since time.Time
}

func (r *runTally) add(e event.Event) {
	if started, ok := e.Body.(event.RunStarted); ok {
		r.scripted = started.Scripted
		// The gap before a start is time in which nothing ran, as after a crash.
		for _, t := range r.tasks {
			t.since = time.Time{}
		}
	}
	if e.Task == "" || r.scripted {
		return
	}
	if r.tasks[e.Task] == nil {
		r.tasks[e.Task] = &taskTally{tried: map[*Score]bool{}}
	}
	r.tasks[e.Task].add(e, r.scores)
}

func (t *taskTally) add(e event.Event, all scores) {
	t.chargeTime(e.Time)
	switch b := e.Body.(type) {
	case event.IterationStarted:
		t.asked = b.Model
		t.worker = nil
		t.landed = false
		t.since = e.Time
	case event.Used:
		if b.Role == event.Executor {
			t.setWorker(all.of(cmp.Or(b.Model, t.asked)), e.Time)
		}
		if t.worker != nil {
			t.worker.Spent.Add(b.Tokens)
		}
	case event.Claimed:
		// A provider need not report what it has used.
		if t.worker == nil {
			t.setWorker(all.of(t.asked), e.Time)
		}
		t.claims++
	case event.Asked:
		t.since = time.Time{}
	case event.Answered:
		t.since = e.Time
	case event.PhaseChanged:
		t.since = e.Time
		if b.Phase == event.PhaseApproval || b.Phase == event.PhaseQueued {
			t.since = time.Time{}
		}
	case event.TaskEnded:
		t.landed = b.Status == event.Done && t.claims > 0
		t.since = time.Time{}
	}
}

func (t *taskTally) setWorker(worker *Score, now time.Time) {
	t.worker = worker
	t.tried[worker] = true
	t.chargeTime(now)
}

func (t *taskTally) chargeTime(now time.Time) {
	if t.worker != nil && !t.since.IsZero() {
		t.worker.Took += max(now.Sub(t.since), 0)
		t.since = now
	}
}

// countTasks comes after the run's last event, since a task that has landed may be rejected and worked again.
func (r *runTally) countTasks() {
	for _, t := range r.tasks {
		for score := range t.tried {
			score.Tried++
		}
		if !t.landed || t.worker == nil {
			continue
		}
		t.worker.Finished++
		if t.claims == 1 {
			t.worker.AtFirstClaim++
		}
	}
}
