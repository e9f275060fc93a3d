package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// userCopies watches a workspace's copies of the user's untracked files.
//
// They are the user's, so they stay out of commits even if the agent changes one. The exception is a file that the
// task is about: the agent's version of that is adopted. And one that judges the agent, such as a check script, is put back.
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
		if !gitops.Regenerated(path, true) {
			u.stamps[path] = stampOf(u.files.Abs(path))
		}
	}
	for _, top := range judging {
		_ = filepath.WalkDir(u.files.Abs(top), func(name string, _ fs.DirEntry, err error) error {
			if path, _ := u.files.Rel(name); err == nil && u.isCopy(path) {
				u.stamps[path] = stampOf(name)
			}
			return nil // What is not there needs no watching.
		})
	}
	u.files.StaysOut = func(path string) bool { return u.isCopy(path) && !u.isAdopted(path) }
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

// audit puts back the copies that judge the agent, and reports its changes to others, which will not land.
func (u *userCopies) audit() error {
	var restored, leftOut []string
	for path := range u.stamps {
		switch {
		case !u.hasChanged(path):
		case u.isFrozen(path):
			if err := u.restore(path); err != nil {
				return err
			}
			restored = append(restored, path)
		case !u.mayAdopt(path) && stampOf(u.files.Abs(path)) != stamp{}:
			leftOut = append(leftOut, path)
		}
	}
	slices.Sort(restored)
	slices.Sort(leftOut)
	if len(restored) > 0 {
		u.recorder.Found(u.task, event.Repaired, phrase.List(restored)+" decides how the work is judged; a change to it is taken back")
	}
	if len(leftOut) > 0 {
		u.recorder.Found(u.task, event.LeftOut, "the change to "+phrase.List(leftOut)+" stays in the workspace: the user has not added that to git, and the task does not name it")
	}
	return nil
}

func (u *userCopies) restore(path string) error {
	original := u.checkout.Abs(path)
	info, err := os.Lstat(original)
	if err != nil {
		return err
	}
	name, err := u.files.Vault.Put(original)
	if err != nil {
		return err
	}
	if err := u.files.Vault.Get(name, u.files.Abs(path), info.Mode()); err != nil {
		return err
	}
	u.stamps[path] = stampOf(u.files.Abs(path))
	return nil
}
