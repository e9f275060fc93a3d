package e2e

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestARollbackTakesCodePlanAndProgressBackAndTheRunGoesOn(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist(numbered(3)...)})
	w.ralph(0, runPlan()...)
	w.has(w.ralph(0, "rollback"), "Now at", "task 2/3 complete")
	equal(t, w.statuses()+w.read("part-3.txt")+w.read("PLAN.md"), "done done pending"+absent+"- [x] Part 1\n- [x] Part 2\n- [ ] Part 3\n")
	w.lacks(w.read("PROGRESS.md"), "Part 3")
	w.has(w.ralph(0, "rollback", "--list"), "Part 3  +1 -0 (rolled back)", "Part 2  +1 -0 (you are here)")
	w.has(w.ralph(2, "rollback", "--iterations", "3"), "does not go back that far")
	w.has(w.ralph(2, "rollback", "--to", "abcdef"), "not a checkpoint")
	w.ralph(0, "rollback", "--to", "HEAD~")
	equal(t, w.statuses(), "done pending pending")
	w.ralph(0, runPlan()...)
	equal(t, w.sessions(), "Part 1,Part 2,Part 3,Part 2,Part 3")
	equal(t, strings.Count(w.subjects(), "\n"), 2)
	w.git("switch", "--quiet", "main")
	w.has(w.ralph(2, "rollback"), "git switch ralph/plan")
}

func TestAnIgnoredPlanStaysIgnoredAndRollsBackWithNoCommit(t *testing.T) {
	w := newWorld(t, files{".gitignore": "PLAN.md\n"})
	w.write(files{"PLAN.md": checklist("One", "Two")})
	w.ralph(0, runPlan("--no-commit")...)
	equal(t, w.subjects()+w.git("status", "--porcelain"), "?? PROGRESS.md\n?? one.txt\n?? two.txt")
	w.lacks(w.git("log", "--all", "--name-only", "--format="), "PLAN.md")
	w.has(w.git("for-each-ref", "--format=%(subject)", "refs/ralph"), "task 2/2 complete - Two")
	w.ralph(0, "rollback")
	equal(t, w.read("PLAN.md")+w.git("status", "--porcelain"), "- [x] One\n- [ ] Two\n?? PROGRESS.md\n?? one.txt")
	w.ralph(0, runPlan("--no-commit")...)
	equal(t, w.sessions(), "One,Two,Two")
}

func TestARollbackNeverRewritesWhatWasPushed(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
	w.git("init", "--quiet", "--bare", "../origin")
	w.git("remote", "add", "origin", w.path("../origin"))
	w.ralph(0, runPlan()...)
	w.git("push", "--quiet", "origin", "HEAD")
	w.has(w.ralph(0, "rollback"), "a new commit takes it back")
	equal(t, w.statuses()+w.read("two.txt")+w.git("status", "--porcelain"), "done pending"+absent)
	w.ralph(0, runPlan()...)
	w.git("push", "--quiet", "origin", "HEAD")
}

func TestAnySequenceOfRollbacksIsUndoneToTheIdenticalTree(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist(numbered(3)...), "tracked": "x", ".gitignore": ".env\n"})
	w.write(files{"loose": "loose", ".env": "A=1"})
	w.agentAt("Part 2", shell("echo changed > loose; mkdir d; echo x > d/x; chmod +x tracked"), giveUp("No."))
	w.ralph(1, runPlan()...)
	w.must(flag.Set("rapid.checks", "8"))
	w.must(flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		var pictures []string
		for step := range rapid.IntRange(1, 4).Draw(t, "rollbacks") {
			for range rapid.IntRange(0, 2).Draw(t, "edits") {
				name := rapid.SampledFrom([]string{"tracked", "loose", "part-1.txt", "new file", "PROGRESS.md", "d/x"}).Draw(t, "file")
				w.write(files{name: fmt.Sprintln(step, rapid.Int().Draw(t, "text"))})
				if then := rapid.IntRange(0, 2).Draw(t, "then"); then > 0 {
					w.git("add", name)
					if then > 1 {
						w.git("commit", "--quiet", "--allow-empty", "--message=mine")
					}
				}
			}
			pictures = append(pictures, w.picture()+w.statuses())
			s := w.status()
			w.ralph(0, "rollback", "--to", rapid.SampledFrom(append(s.Checkpoints, s.Undone...)).Draw(t, "to").Commit)
		}
		for i := range pictures {
			w.ralph(0, "rollback", "--undo")
			if got, want := w.picture()+w.statuses(), pictures[len(pictures)-1-i]; got != want {
				t.Fatalf("after %d undos:\n%s\nwant:\n%s", i+1, got, want)
			}
		}
	})
}
