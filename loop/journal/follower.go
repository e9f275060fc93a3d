package journal

import (
	"errors"
	"slices"
	"time"

	"ralph/loop/event"
)

// Follower reads a run that another process is writing.
type Follower struct {
	run     Run
	offset  int64
	offsets map[string]int64 // into the transcripts of the tasks that have run meanwhile
}

// Follow starts reading at the run's present state.
func (r Run) Follow() (*Follower, event.State, error) {
	f, err := r.fold()
	if err != nil {
		return nil, event.State{}, err
	}
	follower := &Follower{run: r, offset: f.Offset, offsets: map[string]int64{"": fileSize(r.transcriptPath(""))}}
	for _, t := range f.State.Tasks {
		if t.Status == event.Running {
			follower.offsets[t.ID] = fileSize(r.transcriptPath(t.ID))
		}
	}
	return follower, f.State, nil
}

// Next returns the events since the last call.
func (f *Follower) Next() (events []event.Event, err error) {
	f.offset, err = scan(f.run.Path(eventsFile), f.offset, failOnDamage, func(e event.Event) { events = append(events, e) })

	// A task that has just appeared may have an earlier attempt's output in its transcript, which is not news.
	notBefore := map[string]time.Time{}
	for _, e := range events {
		if _, known := f.offsets[e.Task]; !known {
			f.offsets[e.Task] = 0
			notBefore[e.Task] = events[0].Time
		}
	}
	for task := range f.offsets {
		output, outputErr := f.nextOutput(task, notBefore[task])
		events = append(events, output...)
		err = errors.Join(err, outputErr)
	}
	slices.SortStableFunc(events, func(a, b event.Event) int { return a.Time.Compare(b.Time) })
	return events, err
}

// nextOutput reads on in a task's transcript. It leaves out the events that the run's own file has too.
func (f *Follower) nextOutput(task string, notBefore time.Time) ([]event.Event, error) {
	var output []event.Event
	end, err := scan(f.run.transcriptPath(task), f.offsets[task], skipDamage, func(e event.Event) {
		if !e.ChangesState() && !e.Time.Before(notBefore) {
			output = append(output, e)
		}
	})
	f.offsets[task] = end
	return output, err
}
