package equip

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ralph/gitops"
)

func TestMain(m *testing.M) {
	// The tests have none of the developer's git settings.
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Tester", "GIT_AUTHOR_EMAIL": "tester@example.com",
		"GIT_COMMITTER_NAME": "Tester", "GIT_COMMITTER_EMAIL": "tester@example.com",
	} {
		os.Setenv(name, value)
	}
	m.Run()
}

// files are texts by their paths. A text that starts with "-> " is a link, and one that starts with #! is executable.
type files map[string]string

// absent stands for the text of a file that is not there.
const absent = "(absent)"

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// write replaces $ROOT in each text with the root.
func write(tb testing.TB, root string, texts files) {
	tb.Helper()
	for name, text := range texts {
		file := filepath.Join(root, name)
		text = strings.ReplaceAll(text, "$ROOT", root)
		must(tb, os.RemoveAll(file))
		if text == absent {
			continue
		}
		must(tb, os.MkdirAll(filepath.Dir(file), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must(tb, os.Symlink(target, file))
			continue
		}
		mode := fs.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		must(tb, os.WriteFile(file, []byte(text), mode))
	}
}

// expect reads through links, and replaces $ROOT in each wanted text with the root.
func expect(tb testing.TB, root string, texts files) {
	tb.Helper()
	for name, want := range texts {
		want = strings.ReplaceAll(want, "$ROOT", root)
		got := absent
		if data, err := os.ReadFile(filepath.Join(root, name)); err == nil {
			got = string(data)
		}
		if got != want {
			tb.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func expectList(tb testing.TB, what string, got []string, want ...string) {
	tb.Helper()
	if !slices.Equal(got, want) {
		tb.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func git(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	cmd := exec.Command("git", append([]string{"-c", "protocol.file.allow=always", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		tb.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit writes files into a repository, which it makes if need be, and commits all that is not ignored.
func commit(tb testing.TB, root string, texts files) {
	tb.Helper()
	write(tb, root, texts)
	git(tb, root, "init", "--quiet", "--template=")
	git(tb, root, "add", "--all")
	git(tb, root, "commit", "--quiet", "--allow-empty", "--message=Change")
}

// project is a user's checkout and a workspace for it.
type project struct {
	testing.TB
	options   Options
	home      string // holds all of the user's files
	checkout  string
	workspace string
	tracked   map[string]bool
}

func newProject(tb testing.TB, committed, untracked files) *project {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	must(tb, err)
	p := &project{TB: tb, home: filepath.Join(dir, "home")}
	p.checkout = filepath.Join(p.home, "me", "code", "work", "app")
	commit(tb, p.checkout, committed)
	write(tb, p.checkout, untracked)
	p.options.Checkout, err = gitops.Open(p.checkout)
	must(tb, err)
	p.options.Skip = func(name string) bool { return p.tracked[name] }
	p.newWorkspace(filepath.Join(dir, "slot"))
	return p
}

// newWorkspace makes a repository that shares the checkout's objects, and checks out its HEAD.
func (p *project) newWorkspace(slot string) {
	p.Helper()
	p.options.Slot = slot
	p.workspace = Place(slot, p.checkout)
	must(p, os.MkdirAll(p.workspace, 0o755))
	git(p, p.workspace, "init", "--quiet", "--template=")
	write(p, p.workspace, files{".git/objects/info/alternates": filepath.Join(p.checkout, ".git", "objects") + "\n"})
	p.checkOut("HEAD")
}

func (p *project) checkOut(revision string) {
	p.Helper()
	git(p, p.workspace, "checkout", "--quiet", "--force", "--detach", git(p, p.checkout, "rev-parse", revision))
	p.tracked = map[string]bool{}
	for name := range strings.SplitSeq(git(p, p.workspace, "ls-files", "-z"), "\x00") {
		p.tracked[name] = true
	}
}

// equip also holds Equip to its promise that it leaves the user's files alone.
func (p *project) equip() Report {
	p.Helper()
	before := p.usersFiles()
	report, err := Equip(p.Context(), p.options)
	must(p, err)
	if !maps.Equal(before, p.usersFiles()) {
		p.Error("the user's files have changed")
	}
	return report
}

func (p *project) usersFiles() map[string]string {
	p.Helper()
	all := map[string]string{}
	must(p, filepath.Walk(p.home, func(file string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		all[file] = fmt.Sprint(stampOf(info))
		// Git renews the time of a shared object that it would otherwise write, to keep it from being pruned.
		if strings.Contains(filepath.ToSlash(file), "/.git/objects/") {
			all[file] = fmt.Sprint(info.Mode())
		}
		return nil
	}))
	return all
}

func leftOut(report Report) (paths []string) {
	for _, omission := range report.LeftOut {
		paths = append(paths, omission.Path)
	}
	return paths
}

// expectSetAside checks that exactly these files were set aside, with these texts.
func expectSetAside(tb testing.TB, report Report, want files) {
	tb.Helper()
	got := files{}
	for _, moved := range report.SetAside {
		data, _ := os.ReadFile(moved.To) // A folder has no text.
		got[moved.Path] = string(data)
	}
	if !maps.Equal(got, want) {
		tb.Errorf("set aside %q, want %q", got, want)
	}
}
