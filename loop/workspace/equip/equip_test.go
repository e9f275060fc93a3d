package equip

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestUntrackedAndIgnoredFilesAreCopied(t *testing.T) {
	t.Parallel()
	theirs := files{
		".env": "KEY=1", "notes/ü draft": "d", "node_modules/a/index.js": "a", ".husky/_/h": "#!/bin/sh", ".husky/_/.gitignore": "*",
	}
	p := newProject(t, files{".gitignore": ".env\nnode_modules\n", "a": "committed"}, theirs)
	write(t, p.checkout, files{"a": "edited"})
	must(t, os.Mkdir(filepath.Join(p.checkout, "empty"), 0o755))
	var progress [2]int
	p.options.Progress = func(done, total int) { progress = [2]int{done, total} }

	report := p.equip()
	expect(t, p.workspace, theirs)
	expect(t, p.workspace, files{"a": "committed"})
	expectList(t, "untracked", report.Untracked, "notes/ü draft")
	if report.Files != 5 || report.Bytes != 17 || progress != [2]int{5, 5} {
		t.Errorf("%d files, %d bytes, progress %v", report.Files, report.Bytes, progress)
	}
	if !report.Copied(".env") || report.Copied("a") || !exists(filepath.Join(p.workspace, "empty")) {
		t.Error("the report or the empty folder is wrong")
	}

	must(t, os.WriteFile(filepath.Join(p.workspace, "node_modules/a/index.js"), []byte("written in place"), 0o644))
	expect(t, p.checkout, theirs)
}

func TestASecondCallCopiesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{".gitignore": ".env\n"}, files{".env": "DIR=$ROOT", "draft": "d", "node_modules/a/b": "b"})
	p.equip()
	report := p.equip()
	if report.Files != 0 {
		t.Errorf("it copied %d files", report.Files)
	}
	expectList(t, "untracked", report.Untracked, "draft", "node_modules/a/b")
}

func TestAProjectWithNothingUntrackedCostsOneGitCommand(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"go.mod": "module a\n"}, files{"PLAN.md": "- [ ] One"})
	p.tracked["PLAN.md"] = true
	var commands []string
	p.options.Checkout.Intercept = func(args []string) error {
		commands = append(commands, args[0])
		return nil
	}
	p.equip()
	expectList(t, "git commands", commands, "ls-files")
}

func TestTheUsersLaterChangesAreBroughtOver(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "a"}, files{"changed": "1", "old/removed": "1", "was-file": "1", "was-folder/a": "1"})
	p.equip()
	write(t, p.checkout, files{"was-file": absent})
	later := files{"changed": "22", "added": "2", "was-file/a": "2", "was-folder": "2", "old": absent}
	write(t, p.checkout, later)

	expectSetAside(t, p.equip(), files{})
	expect(t, p.workspace, later)
	if exists(filepath.Join(p.workspace, "old")) {
		t.Error("the removed folder is still there")
	}
}

func TestTheAgentsChangesToTheUsersFilesAreSetAside(t *testing.T) {
	t.Parallel()
	theirs := files{".env": "KEY=1", "deleted": "d", "folder/a": "a", "rewritten": "same", "dropped": "d", "bin/setup": "s"}
	p := newProject(t, files{".gitignore": ".env\n"}, theirs)
	p.equip()
	write(t, p.workspace, files{
		".env": "KEY=22", "deleted": absent, "folder": "a file now", "rewritten": "same", "dropped": "agent", "both": "agent", "own": "agent",
		"bin/setup": "agent",
	})
	theirs["dropped"] = absent
	theirs["both"] = "user"
	write(t, p.checkout, files{"dropped": absent, "both": "user"})

	expectSetAside(t, p.equip(), files{".env": "KEY=22", "folder": "a file now", "dropped": "agent", "both": "agent", "bin/setup": "agent"})
	expect(t, p.workspace, theirs)
	expect(t, p.workspace, files{"own": "agent"})
}

func TestTrackedFilesAreNeverOverwrittenOrRemoved(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "a"}, files{"draft": "1", "dropped": "1", "file": "1", "folder/a": "1", "vendor/a": "1"})
	p.equip()
	landed := files{"draft": "landed", "dropped": "landed", "file/a": "landed", "folder": "landed", "vendor/b": "landed"}
	write(t, p.workspace, files{"file": absent})
	write(t, p.workspace, landed)
	for name := range landed {
		p.tracked[name] = true
	}
	write(t, p.checkout, files{"draft": "22", "dropped": absent, "vendor/a": "22"})

	report := p.equip()
	expect(t, p.workspace, landed)
	expectList(t, "left out", leftOut(report), "file", "folder")
	expectList(t, "untracked", report.Untracked, "vendor/a")
}

func TestAnInstallStaysUntilTheUsersCopyChanges(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{".gitignore": "node_modules\n"},
		files{"node_modules/.package-lock.json": "1", "node_modules/a/index.js": "a1", "node_modules/b/index.js": "b1"})
	p.equip()
	installed := files{
		"node_modules/.package-lock.json": "22", "node_modules/a/index.js": "a22", "node_modules/b/index.js": absent, "node_modules/c/index.js": "c",
	}
	write(t, p.workspace, installed)
	write(t, p.checkout, files{"node_modules/.cache/entry": "the user ran the tests"})
	p.equip()
	expect(t, p.workspace, installed)

	write(t, p.checkout, files{"node_modules/d/index.js": "d"})
	expectSetAside(t, p.equip(), files{})
	expect(t, p.workspace, files{
		"node_modules/a/index.js": "a1", "node_modules/b/index.js": "b1", "node_modules/c/index.js": absent, "node_modules/d/index.js": "d",
	})
}

func TestADependencyThatWasEditedOrDeletedByHandIsPutBack(t *testing.T) {
	t.Parallel()
	theirs := files{"node_modules/.package-lock.json": "1", "node_modules/a/index.js": "a"}
	p := newProject(t, files{".gitignore": "node_modules\n"}, theirs)
	p.equip()
	write(t, p.workspace, files{"node_modules/a/index.js": "patched", "node_modules/.cache/entry": "warm"})
	expectSetAside(t, p.equip(), files{"node_modules/a/index.js": "patched"})
	expect(t, p.workspace, theirs)
	expect(t, p.workspace, files{"node_modules/.cache/entry": "warm"})

	write(t, p.workspace, files{"node_modules": absent})
	p.equip()
	expect(t, p.workspace, theirs)
}

func modTime(t *testing.T, root, name string) time.Time {
	t.Helper()
	info, err := os.Stat(filepath.Join(root, name))
	must(t, err)
	return info.ModTime()
}

func TestTimesAreKeptButNeverMakeTheUsersBuildLookFresh(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{".gitignore": "program\nbuild\n", "main.c": "c"}, files{"old.c": "1", "vendor/a": "a"})
	lastYear := time.Now().AddDate(-1, 0, 0).Truncate(time.Second)
	must(t, os.Chtimes(filepath.Join(p.checkout, "old.c"), lastYear, lastYear))
	p.equip()
	for _, name := range []string{"old.c", "vendor/a"} {
		if !modTime(t, p.workspace, name).Equal(modTime(t, p.checkout, name)) {
			t.Errorf("%s has lost its time", name)
		}
	}

	write(t, p.checkout, files{"program": "the user's", "build/main.o": "the user's"})
	write(t, p.workspace, files{"old.c": "the agent's"})
	p.equip()
	for _, name := range []string{"program", "build/main.o"} {
		if !modTime(t, p.workspace, name).Before(modTime(t, p.workspace, "main.c")) {
			t.Errorf("%s looks as if it was built from the workspace's main.c", name)
		}
	}
	if modTime(t, p.workspace, "old.c").Before(modTime(t, p.workspace, "main.c")) {
		t.Error("what was built from the agent's old.c would look fresh")
	}

	write(t, p.workspace, files{"build/main.o": "built in the workspace"})
	write(t, p.checkout, files{"build/main.o": "the user's next"})
	p.equip()
	expect(t, p.workspace, files{"build/main.o": "built in the workspace"})
}

func TestBuildTreesAndCachesThatAreTiedToTheirPlaceAreLeftOut(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "a"}, files{
		"b/CMakeCache.txt": "$ROOT", "b/a.o": "o", "target/CACHEDIR.TAG": "", "target/debug/a": "a", "__pycache__/a.pyc": "a", "tsconfig.tsbuildinfo": "a",
		"env/CACHEDIR.TAG": "", "env/pyvenv.cfg": "",
	})
	report := p.equip()
	expectList(t, "left out", leftOut(report), "b", "target")
	expectList(t, "copied", report.Untracked, "env/CACHEDIR.TAG", "env/pyvenv.cfg")
}

func TestLargeDataIsLeftOutAndNamed(t *testing.T) {
	defer func(usual sizeLimits) { limits = usual }(limits)
	limits = sizeLimits{file: 5, folder: size{files: 2, bytes: 8}, dependencies: size{files: 3, bytes: 100}, total: size{files: 100, bytes: 10}}
	p := newProject(t, files{"a": "a"}, files{
		"large": "123456", "heavy/a": "12345", "heavy/b": "12345", "web/many/a": "", "web/many/b": "", "web/many/c": "", "web/small": "12345",
		"web/node_modules/a": "123456789", "web/node_modules/b": "", "web/node_modules/c": "",
		"vendor/x/a": "", "vendor/x/b": "", "vendor/x/c": "", "vendor/x/d": "", "x/a": "12345", "y/a": "1",
	})
	report := p.equip()
	expectList(t, "left out", leftOut(report), "heavy", "large", "vendor", "web/many", "y")
	expectList(t, "copied", report.Untracked, "web/node_modules/a", "web/node_modules/b", "web/node_modules/c", "web/small", "x/a")
	if want := (Omission{Path: "heavy", Why: "it holds more than 2 files or 8 B", TooLarge: true}); report.LeftOut[0] != want {
		t.Errorf("got %+v", report.LeftOut[0])
	}
}

func TestSiblingsThatManifestsNameAreCopiedBesideTheWorkspace(t *testing.T) {
	t.Parallel()
	siblings := files{
		"../golib/go.mod": "module golib\nreplace (\n\tdeep v1.0.0 => ../../deep // local\n)\n", "../../deep/go.mod": "module deep\n",
		"../crates/Cargo.toml": "[workspace]", "../crates/one/Cargo.toml": "[package]",
		"../jslib/package.json": "{}", "../jslib/node_modules/a": "a", "../packed.tgz": "z", "../pylib/setup.py": "",
		"../go.work": "use (\n\t./app\n\t../used\n)\n", "../../used/go.mod": "module used\n",
	}
	p := newProject(t, files{
		"go.mod":           "module app\nreplace golib => ../golib\nreplace far => ../../../../far\n",
		"rust/Cargo.toml":  `one = { path = "../../crates/one" }`,
		"package.json":     `{"dependencies": {"a": "file:../jslib", "b": "file:../packed.tgz"}, "main": "../private"}`,
		"requirements.txt": "-e ../pylib\n",
	}, siblings)
	write(t, p.checkout, files{"../crates/.git/HEAD": "", "../private/key": "k", "../../../../far/go.mod": ""})

	report := p.equip()
	expect(t, p.workspace, siblings)
	expect(t, p.workspace, files{"../private/key": absent, "../crates/.git/HEAD": absent})
	expectList(t, "left out", leftOut(report), "../../../../far")
	expectList(t, "untracked", report.Untracked)
}

func TestAFolderAboveTheProjectIsCopiedWithoutTheCheckout(t *testing.T) {
	t.Parallel()
	above := files{"../../go.mod": "module top\n", "../lib/go.mod": "module lib\n", "../lib/vendor/a": "a"}
	p := newProject(t, files{"go.mod": "replace lib => ../lib\nreplace top => ../..\n", "a": "committed"}, above)
	write(t, p.checkout, files{"a": "edited"})
	if report := p.equip(); report.Files != 3 {
		t.Errorf("it copied %d files", report.Files)
	}
	expect(t, p.workspace, above)
	expect(t, p.workspace, files{"a": "committed"})
}

func TestChangedNamesTheIgnoredFilesThatTheCheckoutLacks(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{".gitignore": "*.local\nnode_modules\ndist\n"}, files{
		"changed.local": "1", "deleted.local": "1", "same.local": "1", "draft": "1", "node_modules/a": "1", "dist/a": "1",
	})
	p.equip()
	write(t, p.workspace, files{
		"changed.local": "22", "deleted.local": absent, "same.local": "1", "new/made.local": "2", "new/source": "2",
		"draft": "22", "node_modules/a": "22", "node_modules/b": "2", "dist/a": "22", "dist/b": "2",
	})
	changed, err := Changed(t.Context(), p.options)
	must(t, err)
	expectList(t, "changed", changed, "changed.local", "deleted.local", "new/made.local")
}

func TestACallThatWasCutShortOrLostItsStateIsMadeGood(t *testing.T) {
	t.Parallel()
	theirs := files{"draft": "d", "node_modules/a": "whole"}
	p := newProject(t, files{"a": "a"}, theirs)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Equip(cancelled, p.options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	p.equip()
	write(t, p.options.Slot, files{stateFile: "damaged"})
	write(t, p.workspace, files{"node_modules/a": "wh", "draft" + partialSuffix: ""})

	expectSetAside(t, p.equip(), files{})
	expect(t, p.workspace, theirs)
	expect(t, p.workspace, files{"draft" + partialSuffix: absent})
}
