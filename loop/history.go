package loop

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"ralph/config/textfile"
	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/verify"
	"ralph/loop/workspace"
	"ralph/plan"
)

// History reads what a run has made. It changes nothing, so it is safe beside a live run.
type History struct {
	repo   *gitops.Repo
	stored journal.Run
	state  func() event.State
}

// NewHistory reads a stored run, which stands at the state.
func NewHistory(repo *gitops.Repo, stored journal.Run, state event.State) *History {
	return &History{repo: repo, stored: stored, state: func() event.State { return state }}
}

// span is the two ends of a diff, each a tree or a commit.
type span struct{ from, to string }

// Diff is the unified diff of a checkpoint, a task or the run.
func (h *History) Diff(ctx context.Context, scope event.Scope) (string, error) {
	ends, err := h.spanOf(scope)
	if err != nil {
		return "", err
	}
	options := gitops.DiffOptions{Context: scope.Context, IgnoreSpace: scope.IgnoreSpace}
	diff, err := gitops.DiffWith(ctx, h.repo, options, ends.from, ends.to)
	return markGenerated(h.repo, diff), err
}

// Files lists the files of a diff.
func (h *History) Files(scope event.Scope) ([]event.FileChange, error) {
	ends, err := h.spanOf(scope)
	if err != nil {
		return nil, err
	}
	return h.changes(ends)
}

// Preview lists what a rollback to the checkpoint would change.
func (h *History) Preview(_ context.Context, n int) ([]event.FileChange, error) {
	state := h.state()
	target := state.Checkpoint(n)
	if target == nil {
		return nil, errors.New("there is no such checkpoint")
	}
	if !state.WorksInPlace() {
		return h.changes(span{from: state.Checkpoint(state.Current).Commit, to: state.BaseOf(n).Commit})
	}
	now, err := h.liveTree("")
	if err != nil {
		return nil, err
	}
	return h.changes(span{from: now, to: target.Commit})
}

// Transcript reads a task's events, or with "" the run's own.
func (h *History) Transcript(task string) ([]event.Event, error) { return h.stored.Transcript(task) }

// Progress is the text of PROGRESS.md.
func (h *History) Progress() (string, error) {
	name := plan.ProgressPath(h.repo.Root)
	// The checkout may be behind the run, or on another branch.
	if state := h.state(); !state.WorksInPlace() && state.Current > 0 {
		if current := state.Checkpoint(state.Current).Commit; h.repo.Has(current, filepath.Base(name)) && state.Checkpoint(state.Current).Outside[name] == "" {
			return h.repo.File(current, filepath.Base(name))
		}
	}
	text, err := textfile.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text.Body, err
}

func (h *History) changes(ends span) ([]event.FileChange, error) {
	changes, err := h.repo.Changes(ends.from, ends.to)
	return verify.FileChanges(changes), err
}

// liveTree is a workspace as it is now, or with "" the user's checkout.
func (h *History) liveTree(root string) (string, error) {
	if root != "" {
		return workspace.LiveTree(h.repo, root, vaultOf(h.stored))
	}
	files := gitops.NewWorkTree(h.repo, "", vaultOf(h.stored))
	if err := files.LoadUntracked(); err != nil {
		return "", err
	}
	now, err := files.Snapshot()
	return now.Tree, err
}

func (h *History) spanOf(scope event.Scope) (span, error) {
	state := h.state()
	if len(state.Checkpoints) == 0 {
		return span{from: state.Run.Base, to: state.Run.Base}, nil
	}
	if c := state.Checkpoint(scope.Checkpoint); c != nil {
		return h.checkpointSpan(&state, c)
	}
	if t := state.Task(scope.Task); t != nil {
		if scope.SinceRejection && t.Rejected > 0 {
			return h.spanSinceRejection(&state, t)
		}
		return h.taskSpan(&state, t)
	}
	if synced := state.LastSync(); synced != nil {
		return span{from: synced.Merged, to: state.Checkpoint(state.Current).Commit}, nil
	}
	return span{from: state.Checkpoints[0].Commit, to: state.Checkpoint(state.Current).Commit}, nil
}

// taskSpan is a task's work: as it stands in its workspace, as it landed, or as it was before it was set aside.
func (h *History) taskSpan(state *event.State, t *event.Task) (span, error) {
	if t.Status == event.Running {
		now, err := h.liveTree(t.Worktree)
		return span{from: t.Base, to: now}, err
	}
	last := state.Checkpoint(t.Latest)
	for last != nil && last.Kind == event.AtAside {
		last = state.Checkpoint(last.Prev)
	}
	switch {
	case last == nil || last.Task != t.ID:
		return span{from: state.Run.Base, to: state.Run.Base}, nil
	case last.Kind == event.AtTask:
		return h.checkpointSpan(state, last)
	}
	return span{from: t.Base, to: last.Commit}, nil
}

// checkpointSpan is what a checkpoint has changed. For a task's commit that is the work of all its iterations.
func (h *History) checkpointSpan(state *event.State, c *event.Checkpoint) (span, error) {
	previous := state.Checkpoint(c.Prev)
	for c.Kind == event.AtTask && previous.Task == c.Task && previous.Kind != event.AtAside && previous.Kind != event.AtTask {
		previous = state.Checkpoint(previous.Prev)
	}
	if previous != nil && !c.Worktree {
		return span{from: previous.Commit, to: c.Commit}, nil
	}
	commit, err := h.repo.ReadCommit(c.Commit)
	return span{from: cmp.Or(commit.Parent, c.Commit), to: c.Commit}, err
}
