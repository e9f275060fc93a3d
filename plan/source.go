package plan

import (
	"cmp"
	"path/filepath"
)

// Source says where a plan is.
type Source struct {
	// Root is the repository's root, where PROGRESS.md lives.
	Root string
	// Path is a file or a folder of specs. A relative one starts at Root.
	Path string
	// Text is the plan itself, if there is no Path. It is prose unless Format says otherwise.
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
	abs, _ := filepath.Abs(path)
	return cmp.Or(abs, path)
}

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
