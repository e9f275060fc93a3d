package workspace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// userCopies watches a workspace's copies of the user's untracked files.
//
// They are the user's, so they stay out of commits. A change to one is taken back, or else the checks would pass on something that
// never lands. The exception is a file that the task is about: the agent's version of that is adopted, unless it judges the agent.
type userCopies struct {
	task     string
	files    *gitops.WorkTree
	checkout *gitops.Repo
	recorder *recorder.Recorder
	isCopy   func(path string) bool
	// mayAdopt reports whether the task is about a file.
	mayAdopt func(path string) bool
	isFrozen func(path string) bool

	stamps map[string]stamp // of the copies as they were made, which their originals had too
}

// stamp is enough of a file's description to tell that it has been written.
type stamp struct {
	size    int64
	written time.Time
}

func stampOf(name string) stamp {
	info, err := os.Lstat(name)
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), written: info.ModTime()}
}

// watch starts from the copies that git does not ignore, and those of any kind below some paths that judge the agent.
func (u *userCopies) watch(untracked, judging []string) {
	u.stamps = map[string]stamp{}
	for _, path := range untracked {
		// A name with a slash at its end is another repository's.
		if !gitops.Regenerated(path, true) && !strings.HasSuffix(path, "/") {
			u.stamps[path] = stampOf(u.files.Abs(path))
		}
	}
	for _, top := range judging {
		_ = filepath.WalkDir(u.files.Abs(top), func(name string, entry fs.DirEntry, err error) error {
			if path, _ := u.files.Rel(name); err == nil && !entry.IsDir() && u.isCopy(path) {
				u.stamps[path] = stampOf(name)
			}
			return nil // What is not there needs no watching.
		})
	}
	u.files.StaysOut = func(path string) bool { return u.isCopy(path) && !u.isAdopted(path) }
}

// forgetTracked stops watching the files that a commit has, when the work moves onto that. They are no copies any more,
// and to put one back would bring the user's uncommitted edits to it into the task's commit.
func (u *userCopies) forgetTracked(commit string) {
	maps.DeleteFunc(u.stamps, func(path string, _ stamp) bool { return u.files.Has(commit, path) })
}

func (u *userCopies) hasChanged(path string) bool {
	was, watched := u.stamps[path]
	return watched && was != stampOf(u.files.Abs(path))
}

func (u *userCopies) isAdopted(path string) bool {
	return u.hasChanged(path) && u.mayAdopt(path) && !u.isFrozen(path)
}

// adopted lists the adopted files in some work whose originals the user has not touched meanwhile.
func (u *userCopies) adopted(work guard.Work) []string {
	return slices.DeleteFunc(gitops.Paths(work.Changes), func(path string) bool {
		return !u.isAdopted(path) || stampOf(u.checkout.Abs(path)) != u.stamps[path]
	})
}

// audit puts back the copies that have been changed and are not adopted. It returns those that the agent may have meant to be part of its work.
func (u *userCopies) audit() (dropped []string, err error) {
	var judging []string
	for _, path := range slices.Sorted(maps.Keys(u.stamps)) {
		isGone := stampOf(u.files.Abs(path)) == stamp{}
		if !u.hasChanged(path) || u.isAdopted(path) || isGone && !u.isFrozen(path) {
			continue
		}
		differed, err := u.restore(path)
		switch {
		case err != nil:
			return nil, fmt.Errorf("put back the copy of %s: %w", path, err)
		case !differed:
		case u.isFrozen(path):
			judging = append(judging, path)
		// A check may well write to a log or the like, which is no work of the agent's.
		case !gitops.Regenerated(path, false):
			dropped = append(dropped, path)
		}
	}
	if len(judging) > 0 {
		u.recorder.Found(u.task, event.Repaired, phrase.List(judging)+" decides how the work is judged; a change to it is taken back")
	}
	if len(dropped) > 0 {
		u.recorder.Found(u.task, event.Repaired, "the change to "+phrase.List(dropped)+" is taken back: the user has not added that to git, and the task does not name it")
	}
	return dropped, nil
}

// restore copies a file from the checkout again, and reports whether the workspace had another text. The vault keeps that.
func (u *userCopies) restore(path string) (differed bool, err error) {
	original := u.checkout.Abs(path)
	info, err := os.Lstat(original)
	if err != nil || info.IsDir() {
		// The user has removed it meanwhile, so the workspace does without it too.
		delete(u.stamps, path)
		return true, u.files.Vault.Take(u.files.Abs(path))
	}
	name, err := u.files.Vault.Put(original)
	if err != nil {
		return false, err
	}
	differed = !u.files.Holds(path, name)
	err = u.files.Vault.Get(name, u.files.Abs(path), info.Mode())
	u.stamps[path] = stampOf(u.files.Abs(path))
	return differed, err
}
