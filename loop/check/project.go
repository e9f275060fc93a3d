package check

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// project is a folder whose files tell which checks it has.
type project struct {
	// root is the work tree, and dir the folder's path from there, with slashes.
	root, dir string
}

// path is where a file of the project lies on disk.
func (p project) path(name string) string { return filepath.Join(p.root, p.dir, name) }

// at is the project in another folder, which is named from this one.
func (p project) at(dir string) project { return project{p.root, path.Join(p.dir, dir)} }

// andAbove lists the project and each folder above it, nearest first.
func (p project) andAbove() []project {
	projects := []project{p}
	for p.dir != "." {
		p.dir = path.Dir(p.dir)
		projects = append(projects, p)
	}
	return projects
}

// pathTo names a folder below this one.
func (p project) pathTo(member project) string { return strings.TrimPrefix(member.dir, p.dir+"/") }

// has reports whether any of the globs matches a file.
func (p project) has(globs ...string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return len(p.matching(glob)) > 0 })
}

func (p project) matching(glob string) []string {
	// A malformed glob matches nothing.
	matches, _ := fs.Glob(os.DirFS(p.path("")), path.Clean(glob))
	return matches
}

// text is the content of the first of the files that has any, or "".
func (p project) text(names ...string) string {
	for _, name := range names {
		// A file that is missing, or is not text, calls for no check.
		text, _ := textfile.Read(p.path(name))
		if text.Body != "" {
			return text.Body
		}
	}
	return ""
}

// mentions reports whether any of the files holds the words.
func (p project) mentions(words string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(p.text(name), words) })
}

// wrapperOr returns the command for a script that fetches the project's own version of a tool, or else the tool.
func (p project) wrapperOr(wrapper, tool string) string {
	if runtime.GOOS == "windows" {
		if p.has(wrapper+".cmd", wrapper+".bat") {
			return `.\` + wrapper
		}
		return tool
	}
	if !p.has(wrapper) {
		return tool
	}
	// A wrapper that was committed on Windows often lacks the right to be executed.
	if _, err := exec.LookPath(p.path(wrapper)); err != nil {
		return "bash ./" + wrapper
	}
	return "./" + wrapper
}
