package recorder

import "ralph/loop/event"

// Read looks at the state while no event changes it. What it returns must share nothing that later events change.
func Read[T any](r *Recorder, read func(*event.State) T) T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return read(r.state)
}

// State is a copy of the whole state.
func (r *Recorder) State() event.State { return Read(r, (*event.State).Clone) }

// Task is a copy of a task, or the zero Task if there is none with that id.
func (r *Recorder) Task(id string) event.Task {
	return Read(r, func(s *event.State) event.Task {
		if t := s.Task(id); t != nil {
			return t.Clone()
		}
		return event.Task{}
	})
}

// TaskCount is how many tasks the plan has.
func (r *Recorder) TaskCount() int {
	return Read(r, func(s *event.State) int { return len(s.Tasks) })
}

// Count is how many tasks have one of the statuses.
func (r *Recorder) Count(statuses ...event.Status) int {
	return Read(r, func(s *event.State) int { return s.Count(statuses...) })
}

// Run is the run's latest start, with its model and limits as they stand now.
func (r *Recorder) Run() event.RunStarted {
	return Read(r, func(s *event.State) event.RunStarted { return s.Run })
}

// Head is the commit that the run has left its branch at.
func (r *Recorder) Head() string {
	return Read(r, func(s *event.State) string { return s.Head })
}

// Checkpoint is the zero Checkpoint if there is none with that number.
func (r *Recorder) Checkpoint(n int) event.Checkpoint {
	return Read(r, func(s *event.State) event.Checkpoint {
		if c := s.Checkpoint(n); c != nil {
			return *c
		}
		return event.Checkpoint{}
	})
}

// Current is the checkpoint that the user's checkout is at.
func (r *Recorder) Current() event.Checkpoint {
	return r.Checkpoint(Read(r, func(s *event.State) int { return s.Current }))
}

// Unfinished is event.State.Unfinished.
func (r *Recorder) Unfinished() (task string, base event.Checkpoint) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state.Unfinished()
}

// Running lists the tasks that the state has at work.
func (r *Recorder) Running() []event.Task {
	return Read(r, func(s *event.State) (running []event.Task) {
		for i := range s.Tasks {
			if s.Tasks[i].Status == event.Running {
				running = append(running, s.Tasks[i].Clone())
			}
		}
		return running
	})
}
