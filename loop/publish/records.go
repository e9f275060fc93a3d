package publish

import (
	"ralph/loop/event"
	"ralph/loop/tracker"
	"ralph/plan"
)

// landings numbers, for each task, the latest checkpoint that finished it and still stands.
// A task that was opened again keeps its checkpoint, so its status has the last word.
func landings(s *event.State) map[string]int {
	latest := map[string]int{}
	for _, c := range s.Checkpoints {
		t := s.Task(c.Task)
		if c.IsStandingTask() && (t == nil || t.Status == event.Done) {
			latest[c.Task] = c.N
		}
	}
	return latest
}

func runsTrackedTasks(s *event.State) bool { return plan.Format(s.Run.Format).IsTracked() }

func runsIssues(s *event.State) bool { return s.Run.Format == string(plan.GitHub) }

func gaveUp(t *event.Task) bool { return t.Status == event.Failed || t.Status == event.Blocked }

// busyTasks has the ids of the tracker's tasks that an agent is at, itself or through one of its steps.
func busyTasks(s *event.State) map[string]bool {
	ids := map[string]bool{}
	if s.End != nil || !runsTrackedTasks(s) {
		return ids
	}
	for i := range s.Tasks {
		if t := &s.Tasks[i]; t.Status == event.Running {
			ids[t.ID] = true
			ids[t.StepOf] = true
		}
	}
	return ids
}

// recordTasks notes in the memory how each task that this run has worked on stands. It sends nothing.
func (p *Publisher) recordTasks(s *event.State) {
	records := p.memory.recordsOf(p.tracker.Name())
	planKey := p.options.planKey()
	landed := landings(s)
	busy := busyTasks(s)
	for i := range s.Tasks {
		t := &s.Tasks[i]
		workedOn := t.Iteration > 0 || busy[t.ID] || landed[t.ID] > 0
		if !t.IsInPlan() || !workedOn {
			continue
		}
		r := records[t.ID]
		if r == nil {
			r = &record{Run: s.Run.Run, Plan: planKey}
			records[t.ID] = r
		}
		if r.Run != s.Run.Run {
			// Of two runs that worked on a task, the later speaks for it.
			if !busy[t.ID] && !r.finishedBefore(s, landed[t.ID]) {
				continue
			}
			*r = record{Run: s.Run.Run, Plan: planKey, Told: r.stillOwed()}
		}
		r.update(s, t, landed[t.ID])
	}
	recordRollbacks(records, s.Run.Run, landed)
}

// recordRollbacks goes by the checkpoints, since a resumed run need not list the tasks that it has closed.
func recordRollbacks(records map[string]*record, run string, landed map[string]int) {
	for id, r := range records {
		if r.Run == run && r.Outcome == tracker.Done && landed[id] == 0 {
			r.Outcome = tracker.Reopened
			r.Details = ""
		}
	}
}

// stillOwed is what a later run takes over: the label, the comment, and a reopening that has not arrived yet.
func (r *record) stillOwed() tracker.Told {
	told := tracker.Told{Label: r.Label, Comment: r.Comment}
	if r.Outcome != tracker.Done {
		told.Closed = r.Closed
	}
	return told
}

// finishedBefore says that this run's landing, which is 0 for none, is later than the recorded work.
func (r *record) finishedBefore(s *event.State, landing int) bool {
	return landing > 0 && s.Checkpoint(landing).Time.After(r.Finished)
}

// update takes over the state of the task. landing is the checkpoint that finished it, or 0.
func (r *record) update(s *event.State, t *event.Task, landing int) {
	if landing == 0 {
		if gaveUp(t) {
			r.Outcome = tracker.Failed
			r.describe(t, t.Ending.Reason)
		}
		return
	}
	if r.Outcome == tracker.Done && r.Landing == landing {
		return
	}
	r.Outcome = tracker.Done
	r.Landing = landing
	r.Finished = s.Checkpoint(landing).Time
	r.describe(t, t.Summary)
	r.Pushed = false
	if !s.Run.NoCommit {
		r.Commit = verifiedCommit(s)
	}
}

func (r *record) describe(t *event.Task, note string) {
	r.Title = t.Title
	r.Note = shorten(event.Printable(note), summarySize)
	r.Details = taskDetails(t)
}
