package journal

import "ralph/loop/event"

// EachChange reads the events that the run's state is folded from, oldest first. It is safe beside a live run.
func (r Run) EachChange(each func(event.Event)) error {
	_, err := scan(r.Path(eventsFile), 0, failOnDamage, each)
	return err
}

// EachInTranscript reads all of a task's transcript, however long that is. It is safe beside a live run.
func (r Run) EachInTranscript(task string, each func(event.Event)) error {
	_, err := scan(r.transcriptPath(task), 0, skipDamage, each)
	return err
}
