// Package tracker is what Ralph needs of a place that keeps tasks outside the plan's files, and has the two that are
// programs: Beads, and the user's own commands. Those on GitHub are in loop/publish, which also decides when any
// tracker is told. It imports plan, loop/proc and loop/check.
package tracker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"ralph/plan"
)

// Tracker lists tasks, and is told how the work on them stands.
type Tracker interface {
	// Name tells this tracker's tasks from those of any other. It is stored, so it must not change.
	Name() string
	// List reads the tasks, and changes nothing. A plan without tasks is no error.
	List(ctx context.Context) (*plan.Plan, error)
	// Tell makes the tracker true to the news. It is called again and again for each task that
	// Ralph has worked on, so it goes by told, keeps that up to date, and sends only what is new.
	Tell(ctx context.Context, news News, told *Told) error
}

// Outcome is how the work on a task has ended. The values are stored.
type Outcome string

// The outcomes. A task whose first attempt is under way has none.
const (
	Done     Outcome = "finished"
	Failed   Outcome = "failed"
	Reopened Outcome = "undone"
)

// Word is the outcome as it is written for others.
func (o Outcome) Word() string {
	return map[Outcome]string{Done: "done", Failed: "failed", Reopened: "reopened"}[o]
}

// News is how a task stands.
type News struct {
	ID, Title string
	Outcome   Outcome
	// Busy says that an agent is at the task now.
	Busy bool
	// Note is the agent's summary, or why the task failed. Details says all about it, in Markdown that is safe to post.
	Note, Details string

	Run, Branch string
	// Commit holds the finished work. It is "" under --no-commit.
	Commit string
	Pushed bool
	// PullURL is the run's pull request, and PullCloses says that merging it will close the issues that it names.
	PullURL    string
	PullCloses bool
}

// Told is what a tracker has been told of one task. It is stored between runs.
type Told struct {
	Label  Fact `json:"label,omitempty"`
	Closed Fact `json:"closed,omitempty"`
	// Comment is the id of Ralph's comment, and Digest that of the text which was last sent.
	Comment int64  `json:"comment,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// Gone says that the tracker no longer has the task.
	Gone bool `json:"gone,omitempty"`

	// Save stores all of this at once.
	Save func() error `json:"-"`
}

// Fact is whether something, such as a label, is set in the tracker.
type Fact string

// Perhaps is stored before a request, since Ralph may die before the reply.
const (
	No      Fact = ""
	Yes     Fact = "yes"
	Perhaps Fact = "perhaps"
)

// Sync brings one of the facts to what is wanted, if it may differ.
func (t *Told) Sync(fact *Fact, want bool, request func() error) error {
	goal := No
	if want {
		goal = Yes
	}
	if *fact == goal {
		return nil
	}
	*fact = Perhaps
	if err := t.Save(); err != nil {
		return err
	}
	if err := request(); err != nil {
		return err
	}
	*fact = goal
	return nil
}

// SendChanges is Tell for a tracker that takes one message for each outcome. A task is reopened only if the tracker may have it as done.
func (t *Told) SendChanges(news News, send func(Outcome) error) error {
	err := t.Sync(&t.Closed, news.Outcome == Done, func() error {
		t.Digest = ""
		if news.Outcome == Done {
			return send(Done)
		}
		return send(Reopened)
	})
	failure := Digest(news.Run + news.Note)
	if err != nil || news.Outcome != Failed || t.Digest == failure {
		return err
	}
	if err := send(Failed); err != nil {
		return err
	}
	t.Digest = failure
	return nil
}

// Digest stands for a text in what is stored.
func Digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// refusal is an error that is about one task, so that the tracker is still worth telling of the others.
type refusal struct{ error }

// Refuse marks an error as a refusal.
func Refuse(err error) error { return refusal{err} }

// IsRefusal reports whether an error is one of Refuse's.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused
}
