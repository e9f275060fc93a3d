// Package looptest is what tests of whole runs share, in-process and end to end: a user with a real
// git repository, and a scripted model that remembers what it was told. Only tests import it.
package looptest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Files are texts by their paths, from the repository's root.
type Files map[string]string

// Absent is what World.Read gives for a file that is not there.
const Absent = "(no such file)"

// Credential has the form of a token, and is none.
const Credential = "glpat" + "-q8Zr41LmW0xPb7Kd93Vn"

// World is a user with a repository. Its methods fail the test on an error.
type World struct {
	testing.TB
	*Model
	// Root is the repository's, and Dir is where commands run.
	Root, Dir string
	// Env is the environment of those commands.
	Env []string
}

// NewWorld makes a repository, and commits the files on main if there are any. Its commands get the environment, which has to give git an identity.
func NewWorld(tb testing.TB, committed Files, env []string) *World {
	tb.Helper()
	w := &World{TB: tb, Model: newModel(), Env: env}
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	w.Must(err)
	w.Root = filepath.Join(dir, "project")
	w.Dir = w.Root
	w.Must(os.Mkdir(w.Root, 0o755))
	w.Git("init", "--quiet", "--initial-branch=main", "--template=")
	if len(committed) > 0 {
		w.Commit(committed)
	}
	return w
}

// Must fails the test on an error.
func (w *World) Must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// Path is a file's full name. "../x" lies beside the repository.
func (w *World) Path(name string) string { return filepath.Join(w.Root, name) }

// Write writes files, and makes one that starts with #! executable.
func (w *World) Write(texts Files) {
	w.Helper()
	for name, text := range texts {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		w.Must(os.MkdirAll(filepath.Dir(w.Path(name)), 0o755))
		w.Must(os.WriteFile(w.Path(name), []byte(text), mode))
	}
}

// Read is a file's text, or Absent.
func (w *World) Read(name string) string {
	data, err := os.ReadFile(w.Path(name))
	if err != nil {
		return Absent
	}
	return string(data)
}

// Commit writes files, and commits all that has changed.
func (w *World) Commit(texts Files) {
	w.Helper()
	w.Write(texts)
	w.Git("add", "--all")
	w.Git("commit", "--quiet", "--message=the user's commit")
}

// Try runs a program that may fail, and trims its output.
func (w *World) Try(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = w.Dir
	cmd.Env = w.Env
	output, err := cmd.CombinedOutput()
	return strings.TrimRight(string(output), "\n"), err
}

// Exec runs a program that has to succeed, and trims its output.
func (w *World) Exec(program string, args ...string) string {
	w.Helper()
	output, err := w.Try(program, args...)
	if err != nil {
		w.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return output
}

// Git is Exec for git.
func (w *World) Git(args ...string) string {
	w.Helper()
	return w.Exec("git", args...)
}

// Subjects are those of the commits since main, oldest first.
func (w *World) Subjects() string {
	w.Helper()
	return w.Git("log", "--reverse", "--format=%s", "main..")
}

// Picture is every file with its mode, the index and the commit that is checked out.
func (w *World) Picture() string {
	w.Helper()
	var picture strings.Builder
	w.Must(fs.WalkDir(os.DirFS(w.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == ".git":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			picture.WriteString(path + " " + info.Mode().String() + " " + w.Read(path) + "\n")
		}
		return err
	}))
	return picture.String() + w.Git("ls-files", "--stage") + "\n" + w.Git("rev-parse", "HEAD")
}

// Has fails the test unless the text has all of the parts.
func (w *World) Has(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// Lacks fails the test if the text has any of the parts.
func (w *World) Lacks(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			w.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

// Equal fails the test unless two values are equal.
func Equal[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}
