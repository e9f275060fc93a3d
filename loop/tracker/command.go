package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"

	"ralph/loop/proc"
	"ralph/plan"
)

// Command is any tracker, reached through two command lines of the user's. docs/trackers.md has their contract.
type Command struct {
	Place
	// ListLine prints the tasks. TellLine reads one message, and may be "".
	ListLine, TellLine string
}

// message is what the second command reads. A task's text reaches it only in here, and never as part of a command line.
type message struct {
	Event  string `json:"event"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Note   string `json:"note"`
	Run    string `json:"run"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// Name implements Tracker. It leaves the command lines out, so that a mended one is still told what the broken one missed.
func (Command) Name() string { return string(plan.Command) }

// List implements Tracker.
func (c Command) List(ctx context.Context) (*plan.Plan, error) {
	output, err := c.runLine(ctx, c.ListLine, nil)
	if err != nil {
		return nil, fmt.Errorf("the command in tracker.list failed, so run `%s` yourself to see why: %w", c.ListLine, err)
	}
	listed, err := parseListing(output)
	if err != nil {
		return nil, fmt.Errorf("the output of tracker.list (`%s`): %w", c.ListLine, err)
	}
	return listed, nil
}

// Tell implements Tracker.
func (c Command) Tell(ctx context.Context, news News, told *Told) error {
	return told.SendChanges(news, func(outcome Outcome) error {
		if c.TellLine == "" {
			return nil
		}
		m := message{Event: outcome.Word(), ID: news.ID, Title: news.Title, Run: news.Run, Branch: news.Branch}
		if outcome != Reopened {
			m.Note = news.Note
		}
		if outcome == Done {
			m.Commit = news.Commit
		}
		line, err := json.Marshal(m)
		if err != nil {
			return err
		}
		if _, err := c.runLine(ctx, c.TellLine, append(line, '\n')); err != nil {
			return fmt.Errorf("the command in tracker.tell was not told that %s is %s: %w", news.ID, m.Event, err)
		}
		return nil
	})
}

func (c Command) runLine(ctx context.Context, line string, input []byte) ([]byte, error) {
	return c.run(ctx, func(ctx context.Context) *exec.Cmd { return proc.Shell(ctx, line) }, input)
}
