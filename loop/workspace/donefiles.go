package workspace

import (
	"os"
	"path"
	"time"

	"ralph/gitops"
)

// doneFiles watches for a file named DONE, with which prompts for other tools have the agent say that it has finished.
type doneFiles struct {
	paths []string
	// projects are those that the project had already, with the time that each was last written.
	projects map[string]time.Time
}

func watchDoneFiles(files *gitops.WorkTree, dir string) *doneFiles {
	d := &doneFiles{paths: []string{files.Abs("DONE"), files.Abs(".ralph/DONE"), files.Abs(path.Join(dir, "DONE"))}}
	d.projects = d.find()
	return d
}

func (d *doneFiles) find() map[string]time.Time {
	found := map[string]time.Time{}
	for _, name := range d.paths {
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
			found[name] = info.ModTime()
		}
	}
	return found
}

// collect reports whether one has been written since the last call. One that is new is only a signal, and is removed.
func (d *doneFiles) collect() (written bool, err error) {
	for name, writtenAt := range d.find() {
		before, existed := d.projects[name]
		if existed {
			written = written || !before.Equal(writtenAt)
			d.projects[name] = writtenAt
			continue
		}
		written = true
		if err := os.Remove(name); err != nil {
			return written, err
		}
	}
	return written, nil
}
