package tracker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ralph/loop/proc"
	"ralph/plan"
)

// BeadsFolder is where Beads keeps a project's issues.
const BeadsFolder = ".beads"

// Beads is a project's Beads database. Only its program, bd, reads and changes it.
type Beads struct {
	// Place has the folder in which BeadsFolder is.
	Place
	// Folder is the path of BeadsFolder from the repository's root.
	Folder string
}

// Name implements Tracker.
func (b Beads) Name() string { return "beads:" + b.Folder }

// List implements Tracker. Of bd's commands only export has all issues with their dependencies, in old versions and new.
func (b Beads) List(ctx context.Context) (*plan.Plan, error) {
	output, err := b.bd(ctx, "export")
	if err != nil {
		return nil, err
	}
	listed, err := parseBeads(output)
	if err != nil {
		return nil, fmt.Errorf("the output of `bd export`: %w", err)
	}
	return listed, nil
}

// Tell implements Tracker. A task that has failed stays open, and gets a comment.
func (b Beads) Tell(ctx context.Context, news News, told *Told) error {
	return told.SendChanges(news, func(outcome Outcome) error {
		var err error
		switch outcome {
		case Done:
			_, err = b.bd(ctx, "close", "--reason="+closingReason(news), "--", news.ID)
		case Reopened:
			_, err = b.bd(ctx, "reopen", "--reason=Rolled back in Ralph.", "--", news.ID)
		case Failed:
			err = b.comment(ctx, news.ID, "Ralph could not finish this. "+news.Note)
		}
		if IsRefusal(err) && strings.Contains(err.Error(), "no issue found") {
			told.Gone = true
			return nil
		}
		return err
	})
}

func closingReason(news News) string {
	if news.Commit == "" {
		return "Finished by Ralph, and not committed yet."
	}
	return fmt.Sprintf("Finished by Ralph at %.12s.", news.Commit)
}

// comment hands the text over in a file. On Windows bd may be a batch file, whose arguments a shell reads.
func (b Beads) comment(ctx context.Context, id, text string) error {
	dir, err := os.MkdirTemp("", "ralph-beads-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "comment.txt")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return err
	}
	_, err = b.bd(ctx, "comments", "add", "--file="+file, "--", id)
	return err
}

// bd starts no shell. It does without the daemon of older versions, which writes the export later, at a moment that nobody knows.
func (b Beads) bd(ctx context.Context, args ...string) ([]byte, error) {
	place := b.Place
	place.Env = slices.Concat(b.Env, []string{"BEADS_NO_DAEMON=1"})
	output, err := place.run(ctx, func(ctx context.Context) *exec.Cmd { return proc.Program(ctx, "bd", args...) }, nil)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is read and changed only through bd, which is not on the PATH: install Beads (%w)", b.Folder, exec.ErrNotFound)
	case err != nil:
		return nil, fmt.Errorf("`bd %s` failed, and `bd doctor` may say why: %w", args[0], err)
	}
	return output, nil
}
