package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ralph/config/textfile"
)

// Source says where a plan is.
type Source struct {
	// Root is the repository's root, where PROGRESS.md lives.
	Root string
	// Path is a file or a folder of specs. A relative one starts at Root.
	Path string
	// Text is the plan itself, if there is no Path. Without a Format it is prose, or a checklist if it starts with a box.
	Text string
	// Format is detected if it is "".
	Format Format
	// Discovered says that nobody named the file, so it is not run as prose (.ralph/tasks aside).
	Discovered bool
	// Mask, if set, takes secrets out of the title that is made for prose, which goes into PROGRESS.md.
	Mask interface{ Clean(text string) string }
}

// resolve makes a path that is relative to the root absolute.
func (s Source) resolve(path string) string {
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Root, path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return absolute
}

// file is the absolute path of the plan, or "" for text.
func (s Source) file() string { return s.resolve(s.Path) }

// relative is a path as a user would write it, from the root.
func (s Source) relative(path string) string {
	if rel, err := filepath.Rel(s.resolve("."), path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// name is what a message calls the plan.
func (s Source) name() string {
	if s.Path == "" {
		return "the task text"
	}
	return s.relative(s.file())
}

// isSpecFolder says that the plan is a folder. It is an error if there is nothing
// at the path, or if a folder is to be read in another format.
func (s Source) isSpecFolder() (bool, error) {
	if s.Path == "" {
		return false, nil
	}
	info, err := os.Stat(s.file())
	if errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("%s: %w: check the path, or write a plan with `ralph plan`", s.name(), fs.ErrNotExist)
	}
	if err != nil {
		return false, err
	}
	if info.IsDir() && s.Format != "" && !s.Format.IsFolder() {
		return false, fmt.Errorf("%s is a folder, which can only hold specs: name a file, or leave out --format", s.name())
	}
	return info.IsDir(), nil
}

// input is the text of a plan and where it came from.
type input struct {
	Source
	textfile.Text
	// pending is the change to a companion file that a mark is about to make, or nil.
	pending *companion
}

// readInput returns the text of a plan that is not a folder.
func (s Source) readInput() (input, error) {
	if s.Path == "" {
		return input{Source: s, Text: textfile.Text{Body: strings.TrimPrefix(s.Text, "\uFEFF")}}, nil
	}
	text, err := textfile.Read(s.file())
	return input{Source: s, Text: text}, err
}
