package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// markSpec is Mark for a folder. A spec with a status in its front matter is marked there, and any other by a sibling.
func markSpec(src Source, id string, done bool) error {
	folder, err := listSpecFolder(src)
	if err != nil {
		return err
	}
	specs, err := specsForMark(src, folder, id)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(specs, func(s spec) bool { return s.ID == id })
	if index < 0 {
		return missingTaskError(src, id)
	}
	s := &specs[index]
	switch {
	case (s.Done || folder.isDone(s.path)) == done:
		return nil
	case s.hasStatus && s.Done != done:
		err = markFrontMatter(s.path, backlogWords(readBacklogConfig(src), specs), done)
	case done:
		err = createDoneFile(s.path)
	}
	if err != nil || done {
		return err
	}
	for _, path := range doneFiles(s.path) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// specsForMark reads only the spec that the id names, so that an empty one beside it does not stop
// the mark. Backlog.md's ids are inside the files, so all of those have to be read.
func specsForMark(src Source, folder specFolder, id string) ([]spec, error) {
	index := slices.IndexFunc(folder.specs, func(path string) bool { return stem(path) == id })
	if index >= 0 && src.Format == Specs {
		folder.specs = folder.specs[index : index+1]
	}
	specs, _, err := folder.read(src)
	return specs, err
}

// createDoneFile insists on a new file. Where names ignore letter case, writing to
// "a.done" could otherwise go to an "a.Done", which does not count as a mark.
func createDoneFile(spec string) error {
	file, err := os.OpenFile(doneFiles(spec)[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot mark %s as done: %w", filepath.Base(spec), err)
	}
	return file.Close()
}
