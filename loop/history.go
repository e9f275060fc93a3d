package loop

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"ralph/config/textfile"
	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
)

// History reads what a run has made. It changes nothing, so it is safe beside a live run.
type History struct {
	repo   *gitops.Repo
	stored journal.Run
	state  func() event.State
}

// NewHistory reads a stored run, which stands at the state.
func NewHistory(repo *gitops.Repo, stored journal.Run, state event.State) History {
	return History{repo, stored, func() event.State { return state }}
}

// tree is a work tree as it is now; "" is the user's own.
func (h *History) tree(dir string) (string, error) {
	repo := h.repo
	if dir != "" {
		var err error
		if repo, err = gitops.Open(dir); err != nil {
			return "", err
		}
		defer repo.Close()
	}
	w := gitops.NewWorkTree(repo, "", vault(h.stored))
	if err := w.LoadUntracked(); err != nil {
		return "", err
	}
	now, err := w.Snapshot()
	return now.Tree, err
}

// span is the two ends of a diff.
func (h *History) span(scope event.Scope) (from, to string, err error) {
	s := h.state()
	c, t := s.Checkpoint(scope.Checkpoint), s.Task(scope.Task)
	switch {
	case len(s.Checkpoints) == 0:
		return s.Run.Base, s.Run.Base, nil
	case c != nil:
	case t == nil:
		return s.Checkpoints[0].Commit, s.Checkpoint(s.Current).Commit, nil
	case t.Status == event.Running:
		to, err = h.tree(t.Worktree)
		return t.Base, to, err
	default:
		c = s.Checkpoint(t.Latest)
		for c != nil && c.Kind == event.AtAside {
			c = s.Checkpoint(c.Prev)
		}
		if c == nil || c.Task != t.ID {
			return s.Run.Base, s.Run.Base, nil
		} else if c.Kind != event.AtTask {
			return t.Base, c.Commit, nil
		}
	}
	prev := s.Checkpoint(c.Prev)
	for c.Kind == event.AtTask && prev.Task == c.Task && prev.Kind != event.AtAside && prev.Kind != event.AtTask {
		prev = s.Checkpoint(prev.Prev)
	}
	if prev == nil || c.Worktree {
		commit, err := h.repo.ReadCommit(c.Commit)
		return cmp.Or(commit.Parent, c.Commit), c.Commit, err
	}
	return prev.Commit, c.Commit, nil
}

// Diff is the unified diff of a checkpoint, a task or the run.
func (h *History) Diff(ctx context.Context, scope event.Scope) (string, error) {
	from, to, err := h.span(scope)
	if err != nil {
		return "", err
	}
	return h.repo.Diff(ctx, from, to)
}

// Files lists the files of a diff.
func (h *History) Files(scope event.Scope) ([]event.FileChange, error) {
	from, to, err := h.span(scope)
	if err != nil {
		return nil, err
	}
	return h.changes(from, to)
}

// Preview lists what a rollback to the checkpoint would change.
func (h *History) Preview(_ context.Context, n int) ([]event.FileChange, error) {
	s := h.state()
	target := s.Checkpoint(n)
	if target == nil {
		return nil, errors.New("there is no such checkpoint")
	}
	now, err := h.tree("")
	if err != nil {
		return nil, err
	}
	return h.changes(now, target.Commit)
}

func (h *History) changes(from, to string) ([]event.FileChange, error) {
	changes, err := h.repo.Changes(from, to)
	return fileChanges(changes), err
}

func fileChanges(changes []gitops.Change) []event.FileChange {
	files := make([]event.FileChange, len(changes))
	for i, c := range changes {
		files[i] = event.FileChange{Path: event.Printable(c.Path), Status: c.Status, Added: c.Added, Removed: c.Removed}
	}
	return files
}

// Transcript reads a task's events, or with "" the run's own.
func (h *History) Transcript(task string) ([]event.Event, error) { return h.stored.Transcript(task) }

// Progress is the text of PROGRESS.md.
func (h *History) Progress() (string, error) {
	text, err := textfile.Read(plan.ProgressPath(h.repo.Root))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text.Body, err
}
