package loop

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
)

// subject starts a commit's subject with the run's first word.
func (r *Run) subject(text string) string {
	return cmp.Or(strings.Trim(r.settings.BranchPrefix, "/-_"), "ralph") + ": " + text
}

// message is a commit's message in the user's form, with the trailers that tie it to the run.
func (r *Run) message(subject string, t event.Task, total int) string {
	// A subject ends in no full stop, which commit linters refuse and no agent could mend.
	inert := func(text string) string { return closing.ReplaceAllString(strings.TrimRight(text, "."), "$1 issue $2") }
	text := strings.NewReplacer(
		"{subject}", inert(subject), "{title}", inert(clip(t.Title, titleLength)), "{id}", t.ID, "{number}", strconv.Itoa(t.Number), "{total}", strconv.Itoa(total),
	).Replace(r.settings.CommitMessage)
	return strings.TrimSpace(text) + r.trailers(t.ID, t.Iteration)
}

// ownMessage is the message of a commit on the branch that is no task's.
func (r *Run) ownMessage(subject, title string) string {
	return r.message(subject, event.Task{TaskSpec: event.TaskSpec{Title: title}}, 0)
}

const titleLength = 70

// closing is what makes GitHub close an issue when a commit is merged. A word in between keeps a title from doing so.
var closing = regexp.MustCompile(`(?i)\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?)\s+(\S*#\d|gh-\d|https?://)`)

func (r *Run) trailers(task string, iteration int) string {
	text := "\n\nRalph-Run: " + r.stored.ID + "\n"
	if task != "" {
		text += fmt.Sprintf("Ralph-Task: %s\nRalph-Iteration: %d\n", clip(task, len(task)), iteration)
	}
	return text
}

// leftover finds the task whose unfinished work is in the user's work tree, if any, and the checkpoint that it builds on.
func leftover(s *event.State) (task string, base event.Checkpoint) {
	for c := s.Checkpoint(s.Current); c != nil; c = s.Checkpoint(c.Prev) {
		if base = *c; c.Task == "" || c.Kind == event.AtTask || c.Kind == event.AtAside {
			break
		}
		task = c.Task
	}
	return task, base
}

func (r *Run) leftover() (task string, base event.Checkpoint) {
	base = peek(r, func(s *event.State) (c event.Checkpoint) {
		task, c = leftover(s)
		return c
	})
	return task, base
}

// save makes a checkpoint of the user's work tree, with a commit under refs/ralph.
func (r *Run) save(c event.Checkpoint, snapshot gitops.Snapshot) (event.Checkpoint, error) {
	prev := r.current()
	parents := []string{cmp.Or(prev.Commit, snapshot.Head)}
	if prev.N > 0 && snapshot.Head != prev.Head {
		parents = append(parents, snapshot.Head) // the branch may leave those commits later
	}
	c.Head, c.Tip = snapshot.Head, snapshot.Head
	if !r.settings.AutoCommit {
		c.Tip = cmp.Or(prev.Tip, c.Tip)
	}
	err := r.commitPrivately(&c, snapshot.Tree, slices.Compact(parents)...)
	if err == nil && c.Kind != event.AtIteration {
		c.Index, err = r.keepStaged(snapshot)
	}
	if err != nil {
		return c, err
	}
	return r.place(c, parents[0])
}

func (r *Run) commitPrivately(c *event.Checkpoint, tree string, parents ...string) (err error) {
	c.Commit, err = r.repo.CommitTree(tree, c.Subject+r.trailers(c.Task, c.Iteration), parents...)
	return err
}

func (r *Run) keepStaged(snapshot gitops.Snapshot) (string, error) {
	tree, err := r.home.Staged(snapshot)
	if err != nil || tree == "" {
		return "", err
	}
	return r.keepTree(tree, "what was staged", snapshot.Head)
}

// keepTree saves a tree that is no checkpoint under refs/ralph.
func (r *Run) keepTree(tree, what, parent string) (string, error) {
	commit, err := r.repo.CommitTree(tree, r.subject(what)+r.trailers("", 0), parent)
	if err != nil {
		return "", err
	}
	return commit, r.keep(commit)
}

func (r *Run) keep(commit string) error { return r.repo.Keep(r.stored.ID, commit[:12], commit) }

// place puts a checkpoint whose commit is made on the timeline. Its lines are counted since another commit.
func (r *Run) place(c event.Checkpoint, since string) (event.Checkpoint, error) {
	kept := make(chan error, 1)
	go func() { kept <- r.keep(c.Commit) }()
	changes, err := r.repo.Changes(since, c.Commit)
	if err = errors.Join(err, <-kept); err == nil && !c.Worktree {
		c.Outside, err = r.copyOutside()
	}
	if err != nil {
		return c, err
	}
	for _, change := range r.code(changes) {
		c.Added, c.Removed = c.Added+change.Added, c.Removed+change.Removed
	}
	r.amend(c.Task, func(s *event.State) event.Body {
		c = s.Place(c, time.Now())
		return event.Checkpointed{Checkpoint: c}
	})
	return c, nil
}

// code leaves the plan's own files out of some changes.
func (r *Run) code(changes []gitops.Change) []gitops.Change {
	b := r.book.Load()
	return slices.DeleteFunc(slices.Clone(changes), func(c gitops.Change) bool { return b != nil && b.inside[c.Path] && c.From == "" })
}

// copyOutside copies the plan's files that no commit holds. One that does not exist has no copy.
func (r *Run) copyOutside() (map[string]string, error) {
	files := slices.Collect(maps.Keys(r.current().Outside))
	if b := r.book.Load(); b != nil {
		files = append(files, b.outside...)
	}
	if len(files) == 0 {
		return nil, nil
	}
	copies := map[string]string{}
	for _, file := range files {
		var err error
		if copies[file], err = r.home.Vault.Put(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return copies, nil
}

// restoreOutside is the way back from copyOutside.
func (r *Run) restoreOutside(copies map[string]string) error {
	for file, name := range copies {
		var mode fs.FileMode = 0o644
		info, err := os.Stat(file)
		if err == nil {
			mode = info.Mode()
		}
		switch {
		case name != "":
			err = r.home.Vault.Get(name, file, mode)
		case err == nil:
			err = os.Remove(file)
		default:
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// restorePlan takes the plan's files, and no others, back to a checkpoint.
func (r *Run) restorePlan(c event.Checkpoint) error {
	now, err := r.home.Snapshot()
	if err != nil {
		return err
	}
	paths, err := r.repo.ChangedPaths(now.Tree, c.Commit)
	if err != nil {
		return err
	}
	inside := r.book.Load().inside
	paths = slices.DeleteFunc(paths, func(path string) bool { return !inside[path] })
	return errors.Join(r.home.Checkout(c.Commit, paths), r.restoreOutside(c.Outside))
}
