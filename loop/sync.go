package loop

import (
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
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
	if r.repo.OperationInProgress() != "" {
		return now, r.repo.Ready()
	}
	return now, nil
}

// keepLoose copies the files that git does not have. With adoptNew, those that are new to the run are the user's too.
func (r *Run) keepLoose(adoptNew bool) error {
	uncopied, err := r.home.CopyUntracked(r.current().Commit, adoptNew)
	r.secrets.AddFiles(r.repo.Root, r.home.Untracked())
	if len(uncopied) > 0 && r.first("uncopied") {
		r.say("", "Too large for Ralph's private copies, so guarded but not restorable: "+phrase.List(uncopied)+".")
	}
	return err
}

// sync takes in what the user has done while no task was at work in their work tree.
func (r *Run) sync(adoptNew bool) error {
	now, err := r.survey(adoptNew)
	if err != nil {
		return err
	}
	return r.takeIn(now)
}

// keepUp is sync for when a parallel task needs the user's work tree, which mostly has not changed.
func (r *Run) keepUp() error {
	now, err := r.atHome()
	if err != nil {
		return err
	}
	if differs, err := r.offCheckpoint(now); err != nil || differs {
		return r.sync(true)
	}
	return r.takeIn(now)
}

// survey is the user's work tree, once its loose files are copied.
func (r *Run) survey(adoptNew bool) (gitops.Snapshot, error) {
	if err := r.keepLoose(adoptNew); err != nil {
		return gitops.Snapshot{}, err
	}
	return r.atHome()
}

func (r *Run) takeIn(now gitops.Snapshot) error {
	if err := r.reread(); err != nil {
		return err
	}
	task, base := r.leftover()
	work := r.current().Commit
	// One that is marked done has been finished by the user.
	if task == "" || r.task(task).Status == event.Done {
		task, work = "", ""
	}
	if err := r.absorbCommits(now); err != nil {
		return err
	}
	if err := r.commitEdits(&now, work); err != nil {
		return err
	}
	if task != "" {
		if err := r.underlay(now, base.Commit, work); err != nil {
			return err
		}
	}
	return r.absorb(now, event.Checkpoint{Kind: event.AtEdits, Task: task, Subject: r.subject("your edits")})
}

// underlay puts the user's edits that no commit took, as to a check script or with --no-commit, beneath a task's
// unfinished work, which lies between from and work. Otherwise they would be judged, repaired or set aside as the agent's.
func (r *Run) underlay(now gitops.Snapshot, from, work string) error {
	_, base := r.leftover()
	paths, err := r.repo.ChangedPaths(base.Commit, now.Tree)
	if err != nil {
		return err
	}
	touched, err := r.repo.ChangedPaths(from, work)
	inside := r.book.Load().inside
	if paths = slices.DeleteFunc(without(paths, touched), func(path string) bool { return inside[path] }); err != nil || len(paths) == 0 {
		return err
	}
	if now.Tree, err = r.repo.Overlay(base.Commit, now.Tree, paths); err != nil {
		return err
	}
	_, err = r.save(event.Checkpoint{Kind: event.AtEdits, Subject: r.subject("your edits")}, now)
	return err
}

// without takes out of paths those in a sorted list.
func without(paths, sorted []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		_, found := slices.BinarySearch(sorted, path)
		return found
	})
}

func (r *Run) absorbCommits(now gitops.Snapshot) (err error) {
	if now.Head != r.head() && r.settings.AutoCommit {
		_, err = r.place(event.Checkpoint{Kind: event.AtEdits, Commit: now.Head, Head: now.Head, Tip: now.Head, Subject: r.subject("your commits")}, r.current().Commit)
	}
	return err
}

// absorb makes a checkpoint if the work tree is not at the current one.
func (r *Run) absorb(now gitops.Snapshot, c event.Checkpoint) error {
	differs, err := r.offCheckpoint(now)
	if err == nil && differs {
		_, err = r.save(c, now)
	}
	return err
}

// offCheckpoint reports whether the work tree or the branch has moved since the current checkpoint.
func (r *Run) offCheckpoint(now gitops.Snapshot) (bool, error) {
	last, err := r.repo.ReadCommit(r.current().Commit)
	return last.Tree != now.Tree || now.Head != r.head(), err
}

// edited lists the files that differ between two trees, those of the plan and of Ralph aside.
func (r *Run) edited(from, to string) ([]string, error) {
	paths, err := r.repo.ChangedPaths(from, to)
	return slices.DeleteFunc(paths, r.book.Load().owns), err
}

// usersTree is the branch's tree with the user's edits, or "" if there are none. Beside the commit
// of a task's unfinished work, those are the changes to files that it had not touched.
func (r *Run) usersTree(now gitops.Snapshot, work string) (string, error) {
	paths, err := r.edited(now.Head, now.Tree)
	if err == nil && work != "" {
		var touched []string
		touched, err = r.edited(now.Head, work)
		paths = without(paths, touched)
	}
	switch {
	case err != nil || len(paths) == 0:
		return "", err
	case work == "":
		return now.Tree, nil
	}
	return r.repo.Overlay(now.Head, now.Tree, paths)
}

// commitEdits gives the user's edits a commit of their own, so that no task takes them in or sets them aside.
// It runs no hooks, which might change the user's files.
func (r *Run) commitEdits(now *gitops.Snapshot, work string) error {
	if !r.settings.AutoCommit {
		return nil
	}
	tree, err := r.usersTree(*now, work)
	if err != nil || tree == "" {
		return err
	}
	if _, err := r.keepStaged(*now); err != nil {
		return err
	}
	c := event.Checkpoint{Kind: event.AtEdits, Subject: r.subject("your edits")}
	if c.Commit, err = r.repo.CommitForBranch(tree, r.ownMessage(c.Subject, "edits made outside the tasks"), now.Head); err != nil {
		return err
	}
	c.Head, c.Tip = c.Commit, c.Commit
	if err := r.home.ResetHead(c.Head, ""); err != nil {
		return err
	}
	if _, err := r.place(c, now.Head); err != nil {
		return err
	}
	*now, err = r.home.Snapshot()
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
