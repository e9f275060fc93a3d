package publish

import (
	"strconv"

	"ralph/loop/event"
	"ralph/plan"
)

// landings numbers, for each task, the latest checkpoint that finished it and still stands.
func landings(s *event.State) map[string]int {
	latest := map[string]int{}
	for _, c := range s.Checkpoints {
		if isTaskCommit(c) {
			latest[c.Task] = c.N
		}
	}
	return latest
}

func runsIssues(s *event.State) bool { return s.Run.Format == string(plan.GitHub) }

func gaveUp(t *event.Task) bool { return t.Status == event.Failed || t.Status == event.Blocked }

// busyIssues has the ids of the issues that an agent is at, itself or through one of its steps.
func busyIssues(s *event.State) map[string]bool {
	ids := map[string]bool{}
	if s.End != nil || !runsIssues(s) {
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

// recordIssues notes in the memory how each issue that this run has worked on stands. It sends nothing.
func (p *Publisher) recordIssues(s *event.State) {
	issues := p.memory.issuesOf(p.options.GitHub.Name())
	planKey := p.options.GitHub.Key(p.options.Filter())
	landed := landings(s)
	busy := busyIssues(s)
	for i := range s.Tasks {
		t := &s.Tasks[i]
		number, err := strconv.Atoi(t.ID)
		workedOn := t.Iteration > 0 || busy[t.ID] || landed[t.ID] > 0
		if err != nil || !workedOn {
			continue
		}
		is := issues[number]
		if is == nil {
			is = &issue{Run: s.Run.Run, Plan: planKey}
			issues[number] = is
		}
		if is.Run != s.Run.Run {
			// Of two runs that worked on an issue, the later speaks for it.
			if !busy[t.ID] && !is.finishedBefore(s, landed[t.ID]) {
				continue
			}
			*is = issue{Run: s.Run.Run, Plan: planKey, Label: is.Label, Comment: is.Comment}
		}
		is.update(s, t, landed[t.ID])
	}
	recordRollbacks(issues, s.Run.Run, landed)
}

// recordRollbacks goes by the checkpoints, since a resumed run need not list the issues that it has closed.
func recordRollbacks(issues map[int]*issue, run string, landed map[string]int) {
	for number, is := range issues {
		workStands := landed[strconv.Itoa(number)] > is.Outdated
		if is.Run == run && is.Outcome == finished && !workStands {
			is.Outcome = undone
			is.Details = ""
		}
	}
}

// finishedBefore says that this run's landing, which is 0 for none, is later than the recorded work.
func (is *issue) finishedBefore(s *event.State, landing int) bool {
	return landing > 0 && s.Checkpoint(landing).Time.After(is.Finished)
}

// update takes over the state of the issue's task. landing is the checkpoint that finished it, or 0.
func (is *issue) update(s *event.State, t *event.Task, landing int) {
	if is.recordedWorkStands(s) && (landing > is.Landing || gaveUp(t)) {
		// It was worked on again although the first work stands, so a person has reopened it.
		is.Outdated = is.Landing
		is.Closed = no
	}
	if landing <= is.Outdated {
		if gaveUp(t) {
			is.Outcome = failed
			is.Details = taskDetails(t)
		}
		return
	}
	if is.Outcome == finished && is.Landing == landing {
		return
	}
	is.Outcome = finished
	is.Landing = landing
	is.Finished = s.Checkpoint(landing).Time
	is.Details = taskDetails(t)
	is.Pushed = false
	if !s.Run.NoCommit {
		is.Commit = verifiedCommit(s)
	}
}

func (is *issue) recordedWorkStands(s *event.State) bool {
	checkpoint := s.Checkpoint(is.Landing)
	return is.Outcome == finished && checkpoint != nil && !checkpoint.Undone
}
