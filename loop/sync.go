package loop

import (
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/guard"
)

// atHome looks at the user's work tree, which has to be on the run's branch.
func (r *Run) atHome() (gitops.Snapshot, error) {
	now, err := r.home.Snapshot()
	if err != nil {
		return now, err
	}
	if now.Branch != r.stored.Branch {
		return now, fmt.Errorf("the run is on the branch %s, and this work tree is not: run `git switch %[1]s` first", r.stored.Branch)
	}
	if r.repo.Unfinished() != "" {
		return now, r.repo.Ready()
	}
	return now, nil
}

// keepLoose copies the files that git does not have. With adoptNew, those that are new to the run are the user's too.
func (r *Run) keepLoose(adoptNew bool) error {
	uncopied, err := r.home.KeepLoose(r.current().Commit, adoptNew)
	r.secrets.AddFiles(r.repo.Root, r.home.Loose())
	if len(uncopied) > 0 && r.first("uncopied") {
		r.say("", "Too large for Ralph's private copies, so guarded but not restorable: "+guard.List(uncopied)+".")
	}
	return err
}

// sync takes in what the user has done while no task was at work in their work tree.
func (r *Run) sync(adoptNew bool) error {
	if err := r.keepLoose(adoptNew); err != nil {
		return err
	}
	now, err := r.atHome()
	if err != nil {
		return err
	}
	if err := r.reread(); err != nil {
		return err
	}
	task, _ := r.leftover()
	return r.absorb(now, event.Checkpoint{Kind: event.AtEdits, Task: task, Subject: r.subject("your edits")})
}

// absorb brings the timeline up to the work tree. Changes that belong to no task are committed,
// so that no task's commit holds work of the user's.
func (r *Run) absorb(now gitops.Snapshot, c event.Checkpoint) error {
	if now.Head != r.head() && r.settings.AutoCommit {
		commits := event.Checkpoint{Kind: event.AtEdits, Commit: now.Head, Head: now.Head, Tip: now.Head, Subject: r.subject("your commits")}
		if _, err := r.place(commits, r.current().Commit); err != nil {
			return err
		}
	}
	uncommitted, err := r.edited(now.Head, now.Tree)
	if err != nil {
		return err
	}
	if c.Task == "" && r.settings.AutoCommit && len(uncommitted) > 0 {
		return r.commitEdits(now, c)
	}
	last, err := r.repo.Read(r.current().Commit)
	if err == nil && (last.Tree != now.Tree || now.Head != r.head()) {
		_, err = r.save(c, now)
	}
	return err
}

// edited lists the files that differ between two trees, those of the plan and of Ralph aside.
func (r *Run) edited(from, to string) ([]string, error) {
	paths, err := r.repo.Differing(from, to)
	return slices.DeleteFunc(paths, r.book.Load().owns), err
}

// commitEdits runs no hooks, which might change the user's files.
func (r *Run) commitEdits(now gitops.Snapshot, c event.Checkpoint) (err error) {
	if _, err := r.keepStaged(now); err != nil {
		return err
	}
	message := r.message(c.Subject, event.Task{TaskSpec: event.TaskSpec{Title: "edits made outside the tasks"}}, 0)
	if c.Commit, err = r.repo.CommitForBranch(now.Tree, message, now.Head); err != nil {
		return err
	}
	c.Head, c.Tip = c.Commit, c.Commit
	if err := r.home.Settle(c.Head, ""); err != nil {
		return err
	}
	_, err = r.place(c, now.Head)
	return err
}

// first reports whether this is the first time that something is to be said.
func (r *Run) first(what string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	said := r.warned[what]
	r.warned[what] = true
	return !said
}
