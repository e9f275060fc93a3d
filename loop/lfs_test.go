//go:build lfs

package loop_test

import (
	"path/filepath"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
)

func TestLFSFilesComeFromTheUsersStoreAndNewOnesGoThere(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Git("lfs", "install", "--local")
		w.Git("lfs", "track", "*.bin")
		neverFetched := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 5\n"
		w.Commit(files{"here.bin": "content\n", "elsewhere.bin": neverFetched})
		w.AgentAt("One", shell("echo made > new.bin"), finish("Done."))

		said := w.run(event.ExitDone, "--check", "grep content here.bin")

		w.Has(said, "The workspace lacks elsewhere.bin")
		equal(w, w.state().WorksInPlace(), false)
		equal(w, w.Read("new.bin"), "made\n")
		equal(w, w.Read(looptest.FileOf("Two")), "done\n")
		w.Has(w.Git("show", "HEAD:new.bin"), "oid sha256:")
		equal(w, w.Exec("find", filepath.Join(".git", "lfs", "objects"), "-type", "f", "-links", "+1"), "")
	})
}
