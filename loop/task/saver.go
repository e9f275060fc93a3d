package task

import (
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/recorder"
	"ralph/loop/secret"
)

// saver makes the checkpoints of one attempt.
type saver struct {
	task     string
	space    Workspace
	messages checkpoint.Messages
	recorder *recorder.Recorder
	secrets  *secret.Set

	// upToDate is false from when an agent may have written until its work is in a checkpoint or has landed.
	upToDate bool
}

// save makes a checkpoint of unfinished work.
func (s *saver) save(work guard.Work, summary string, checks event.Outcome) error {
	return s.space.Save(s.describe(summary, checks), work.Snapshot)
}

// saveVerified makes a checkpoint of work that has passed, so that no agent is paid again if its commit fails.
func (s *saver) saveVerified(work guard.Work, checks event.Outcome) error {
	c := s.describe(s.recorder.Task(s.task).Summary, checks)
	c.Verified = true
	return s.space.Save(c, work.Snapshot)
}

// saveAmended makes a checkpoint of verified work that the user has changed. Its review stands, and no commit is made before the checks have run again.
func (s *saver) saveAmended(work guard.Work, amendment event.Amendment) error {
	c := s.describe(amendment.Deed(), "")
	c.Verified = true
	return s.space.Save(c, work.Snapshot)
}

func (s *saver) describe(summary string, checks event.Outcome) event.Checkpoint {
	c := s.messages.Iteration(s.recorder.Task(s.task), s.recorder.TaskCount(), s.secrets.Clean(summary))
	c.Checks = checks
	return c
}

// holdsVerified reports whether the latest checkpoint is verified, and is of this tree.
func (s *saver) holdsVerified(tree string) bool {
	return s.recorder.Task(s.task).Verified && s.isLatest(tree)
}

// isLatest reports whether the latest checkpoint is of this tree.
func (s *saver) isLatest(tree string) bool {
	latest, err := s.space.Inspector().Guard().Work.ReadCommit(s.space.Latest())
	return err == nil && latest.Tree == tree
}
