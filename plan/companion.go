package plan

import (
	"errors"
	"io/fs"
	"os"

	"ralph/config/textfile"
)

// companion is a new version of a file that holds some of a plan's state, such as
// PROGRESS.md or a BMAD story. A nil text removes the file.
type companion struct {
	path string
	text *textfile.Text
}

// readCompanion returns a file as the mark that is being made would leave it. It is nil if there is no such file.
func (in input) readCompanion(path string) (*textfile.Text, error) {
	if in.pending != nil && in.pending.path == path {
		return in.pending.text, nil
	}
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &text, err
}

func (c companion) save() error {
	if c.text == nil {
		return os.Remove(c.path)
	}
	return c.text.Write(c.path)
}

// saveTogether writes all of the files, or leaves all as they were.
func saveTogether(files []companion) error {
	var before []companion
	for _, file := range files {
		old, err := input{}.readCompanion(file.path)
		if err == nil {
			err = file.save()
		}
		if err != nil {
			for _, written := range before {
				err = errors.Join(err, written.save())
			}
			return err
		}
		before = append(before, companion{file.path, old})
	}
	return nil
}
