//go:build unix

package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

// restore puts back a repository as the release 5a4e523 left it. testdata/README.md describes the files.
func (w *world) restore(fixture string) {
	w.Helper()
	dir := filepath.Join("testdata", "5a4e523", fixture)
	pack, err := os.Open(filepath.Join(dir, "objects.pack"))
	w.Must(err)
	defer pack.Close()
	unpack := exec.Command("git", "-C", w.Root, "unpack-objects", "-q")
	unpack.Stdin = pack
	w.Must(unpack.Run())

	data, err := os.ReadFile(filepath.Join(dir, "files.json"))
	w.Must(err)
	cache, err := os.UserCacheDir()
	w.Must(err)
	var stored struct {
		Texts    map[string]string
		Binaries map[string][]byte
	}
	placed := strings.NewReplacer("{root}", w.Root, "{cache}", cache).Replace(string(data))
	w.Must(json.Unmarshal([]byte(placed), &stored))
	for path, content := range stored.Binaries {
		stored.Texts[path] = string(content)
	}
	for path, text := range stored.Texts {
		w.Must(os.MkdirAll(filepath.Dir(path), 0o755))
		w.Must(os.WriteFile(path, []byte(text), 0o644))
		if filepath.Base(path) == ".git" {
			w.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(path)) })
		}
	}
}

// Each run is of the tasks One, Two and Three, with a check and a model. A killed one has half of Two done.
func TestARunOfAnEarlierReleaseOpensResumesAndRollsBack(t *testing.T) {
	t.Parallel()
	for fixture, c := range map[string]struct{ statuses, sessions, half string }{
		"finished":        {"done done done", "Four", looptest.Absent},
		"killed":          {"done pending pending", "Two,Three,Four", "half\n"},
		"killed-parallel": {"done pending done", "Two,Four", "half\n"},
	} {
		t.Run(fixture, func(t *testing.T) {
			t.Parallel()
			// The two share the folder of the run's worktrees, so they take turns.
			t.Run("resumes", func(t *testing.T) {
				w := makeWorld(t, nil)
				w.restore(fixture)
				looptest.Equal(t, w.Statuses(), c.statuses)
				w.Has(w.Ralph(0, "status", "--files", "--history"), "one.txt +1 -0", "complete - One", "AT FIRST CLAIM")
				w.Has(w.Ralph(0, "log", "1"), "iteration 1: One", "✓ check true passed", "✓ task 1/3 done: One (")
				w.Has(w.Ralph(0, "log"), "Running PLAN.md", "✓ task 1/3 done: One (")
				if fixture != "finished" {
					w.Has(w.Ralph(2, "retry", "2"), "has died", "`ralph run --run ")
					w.Has(w.Ralph(0, "--yes"), "Resuming", "3 of 3 tasks done")
				}
				w.Write(looptest.Files{"PLAN.md": w.Read("PLAN.md") + looptest.Checklist("Four")})
				w.Has(w.Ralph(0, clitest.RunPlan()...), "Resuming", "with gpt-4o", "✓ check true passed", "4 of 4 tasks done")
				looptest.Equal(t, w.Sessions(), c.sessions)
				looptest.Equal(t, w.Read("half"), c.half)
				looptest.Equal(t, strings.Count(w.Subjects(), "complete"), 4)
				w.rollsBackToMain()
			})
			t.Run("rolls back", func(t *testing.T) {
				w := makeWorld(t, nil)
				w.restore(fixture)
				before := w.Picture()
				w.rollsBackToMain()
				w.Ralph(0, "rollback", "--undo")
				looptest.Equal(t, w.Picture(), before)
				looptest.Equal(t, w.Statuses(), c.statuses)
			})
		})
	}
}

func (w *world) rollsBackToMain() {
	w.Helper()
	w.Ralph(0, "rollback", "--all")
	looptest.Equal(w, w.Subjects()+w.Git("status", "--porcelain"), "")
	looptest.Equal(w, w.Read("PLAN.md"), looptest.Checklist("One", "Two", "Three"))
}
