//go:build unix

package equip

import (
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestNothingCanBeWrittenToTheUsersFilesThroughALink(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"src/a": "committed"}, files{
		"../secrets/env": "KEY=1", "../assets/a": "asset", "../assets/back": "-> $ROOT/src", "../alias": "-> app",
		"absolute": "-> $ROOT/src", "relative": "-> src", "around": "-> ../app/src", "aliased": "-> ../alias/src",
		".env": "-> $ROOT/../secrets/env", "assets": "-> ../assets", "home": "-> ../..", "dangling": "-> ../nothing",
	})
	write(t, p.checkout, files{"src/a": "the user's edit"})
	report := p.equip()
	through := files{
		"absolute/a": "committed", "relative/a": "committed", "around/a": "committed", "aliased/a": "committed", "assets/back/a": "committed",
		".env": "KEY=1", "assets/a": "asset",
	}
	expect(t, p.workspace, through)
	expectList(t, "left out", leftOut(report), "dangling", "home")

	before := p.usersFiles()
	for name := range through {
		must(t, os.WriteFile(filepath.Join(p.workspace, name), []byte("the agent's"), 0o644))
	}
	if !maps.Equal(before, p.usersFiles()) {
		t.Error("a write has reached the user's files")
	}
}

func TestAnInterpreterStaysWhereItIsInstalled(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "a"}, files{"../python": "#!", ".venv/pyvenv.cfg": "", ".venv/bin/python": "-> $ROOT/../python"})
	p.equip()
	target, err := os.Readlink(filepath.Join(p.workspace, ".venv/bin/python"))
	must(t, err)
	if filepath.Clean(target) != filepath.Join(p.checkout, "../python") {
		t.Errorf("it points at %s", target)
	}
}

func TestALinkOfTheAgentsIsNotFollowedIntoTheCheckout(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "a"}, files{"config/a": "1", "config/b": "1", "node_modules/a": "1", "../other/b": "1", "../other/c": "1"})
	p.equip()
	other := "-> " + filepath.Join(p.checkout, "../other")
	write(t, p.workspace, files{"config": other, "node_modules": other})
	later := files{"config/a": "22", "config/b": absent, "node_modules/a": "22"}
	write(t, p.checkout, later)
	p.equip()
	expect(t, p.workspace, later)
}

func TestASharedPathIsLinkedForAsLongAsItIsShared(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{".gitignore": "data/\n", "src/a": "a"}, files{"data/set/a": "1"})
	p.equip()
	p.options.Shared = []string{"data/", "missing", "src", ".."}
	report := p.equip()
	expectList(t, "untracked", report.Untracked, "data")
	expectList(t, "left out", leftOut(report), "..", "src")
	write(t, p.workspace, files{"data/b": "shared"})
	expect(t, p.checkout, files{"data/b": "shared"})

	p.options.Shared = nil
	expectSetAside(t, p.equip(), files{})
	write(t, p.workspace, files{"data/b": "private"})
	expect(t, p.checkout, files{"data/b": "shared"})
}

func TestModesAreKeptAndPipesArePassedOver(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "a"}, files{"own/script": "#!", "own/key": "k"})
	must(t, os.Chmod(filepath.Join(p.checkout, "own/key"), 0o400))
	must(t, syscall.Mkfifo(filepath.Join(p.checkout, "own/pipe"), 0o600))
	report := p.equip()
	expectList(t, "copied", report.Untracked, "own/key", "own/script")
	for _, name := range report.Untracked {
		want, _ := stampAt(filepath.Join(p.checkout, name))
		got, _ := stampAt(filepath.Join(p.workspace, name))
		if got.Mode != want.Mode {
			t.Errorf("%s has the mode %s, want %s", name, got.Mode, want.Mode)
		}
	}
}

func TestATrackedLinkGetsItsSiblingOrIsReported(t *testing.T) {
	t.Parallel()
	p := newProject(t,
		files{"docs": "-> ../docs", "back": "-> $ROOT/src", "src/a": "a", "go.mod": "replace a => $ROOT/src\n", "package.json": "{}"},
		files{"../docs/page": "p"})
	expectList(t, "points back", p.equip().PointsBack, "back", "go.mod")
	expect(t, p.workspace, files{"docs/page": "p"})
}
