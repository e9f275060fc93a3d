package gitops

import (
	"errors"
	"fmt"
	"sync"
)

// Saved is the proof that a tree is safe: a commit holds it, and a ref keeps that commit from being pruned.
// Only Refs makes one, and everything in this package that overwrites or deletes files takes one.
// So a caller cannot destroy work after a save that failed, or by forgetting to save.
type Saved struct {
	commit string
	tree   string
}

// Commit names the commit that the user can get the files back from.
func (s Saved) Commit() string { return s.commit }

var errNotSaved = errors.New("the files were not saved first, so they stay as they are")

// check refuses the zero Saved, which is all that a failed save returns.
func (s Saved) check() error {
	if s.commit == "" {
		return errNotSaved
	}
	return nil
}

// Refs are the private refs of one run. They are safe for concurrent use.
type Refs struct {
	repo *Repo
	// prefix lies two levels below refs/ralph, since git would take refs/ralph/x for the branch ralph/x.
	prefix string

	mu    sync.Mutex
	trees map[string]Saved
}

// Refs returns the private refs of the run with that id.
func (r *Repo) Refs(run string) *Refs {
	return &Refs{repo: r, prefix: "refs/ralph/runs/" + run + "/", trees: map[string]Saved{}}
}

// Keep gives a commit a ref.
func (r *Refs) Keep(commit string) (Saved, error) {
	read, err := r.repo.ReadCommit(commit)
	if err != nil {
		return Saved{}, fmt.Errorf("read the commit %.12s: %w", commit, err)
	}
	if _, err := r.repo.git("update-ref", r.prefix+read.ID[:12], read.ID); err != nil {
		return Saved{}, err
	}
	saved := Saved{commit: read.ID, tree: read.Tree}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trees[read.Tree] = saved
	return saved, nil
}

// Save keeps a tree in a commit with the message and the parent, unless a ref holds that tree already.
func (r *Refs) Save(tree, message, parent string) (Saved, error) {
	r.mu.Lock()
	saved, known := r.trees[tree]
	r.mu.Unlock()
	if known {
		return saved, nil
	}
	commit, err := r.repo.CommitTree(tree, message, parent)
	if err != nil {
		return Saved{}, err
	}
	return r.Keep(commit)
}

// Delete removes all of the run's refs. It is only for a run that the user has asked to clean away.
func (r *Refs) Delete() error {
	deletions, err := r.repo.git("for-each-ref", "--format=delete %(refname)", r.prefix)
	if err != nil || deletions == "" {
		return err
	}
	_, err = r.repo.run(call{args: []string{"update-ref", "--stdin"}, stdin: deletions + "\n"})
	return err
}
