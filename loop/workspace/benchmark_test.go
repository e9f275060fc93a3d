package workspace

import (
	"fmt"
	"strings"
	"testing"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/recorder"
	"ralph/loop/secret"
)

func TestMain(m *testing.M) { looptest.Main(m) }

// manyFiles gives files of 2 KB, twenty to a folder.
func manyFiles(folder string, count int) looptest.Files {
	texts := looptest.Files{}
	for i := range count {
		name := fmt.Sprintf("%s/%d/%d/%d.js", folder, i/1000, i/20, i)
		texts[name] = name + strings.Repeat("const a = 1;\n", 150)
	}
	return texts
}

// BenchmarkReuse takes a workspace of 50,000 tracked files and 30,000 of dependencies from its lease to its release.
func BenchmarkReuse(b *testing.B) {
	committed := manyFiles("src", 50_000)
	committed[".gitignore"] = "node_modules\n"
	w := looptest.NewWorld(b, committed, nil)
	w.Write(manyFiles("node_modules", 30_000))
	head := w.Git("rev-parse", "HEAD")
	repo, err := gitops.Open(w.Root)
	w.Must(err)
	defer repo.Close()
	timeline := &checkpoint.Timeline{Repo: repo, Refs: repo.Refs("run"), Recorder: recorder.New(event.State{Head: head}, &secret.Set{})}
	pool := NewPool(gitops.NewWorkTree(repo, "main", gitops.Vault(b.TempDir())), timeline, nil)

	use := func() {
		leased, err := pool.lease(origin{base: head, latest: head})
		w.Must(err)
		w.Must(leased.claim("task"))
		_, err = setup{}.run(b.Context(), "task", leased, head)
		w.Must(err)
		leased.markLanded()
		leased.release(gitops.Snapshot{})
	}
	use()
	for b.Loop() {
		use()
	}
}
