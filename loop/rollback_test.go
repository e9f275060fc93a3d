package loop_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ralph/loop/event"
)

func TestARollbackTakesCodePlanAndProgressBackAndTheRunGoesOn(t *testing.T) {
	scenarioBothWays(t, plan(numbered(3)...), func(w *world) {
		w.run(0)
		w.rollBack(1)
		equal(w, w.statuses()+w.Read("part-3.txt")+w.Read("PLAN.md"), "done done pending"+absent+"- [x] Part 1\n- [x] Part 2\n- [ ] Part 3\n")
		w.Lacks(w.Read("PROGRESS.md"), "Part 3")
		w.rollBack(1)
		equal(w, w.statuses(), "done pending pending")
		w.run(0)
		equal(w, w.Sessions(), "Part 1,Part 2,Part 3,Part 2,Part 3")
		equal(w, strings.Count(w.Subjects(), "\n"), 2)
		w.Git("switch", "--quiet", "main")
		said := w.rewind(event.Rollback{To: 1})
		if w.inPlace {
			w.Has(said, "git switch ralph/plan")
		} else {
			equal(w, w.Git("branch", "--show-current")+w.Git("rev-parse", "ralph/plan"), "main"+w.Git("rev-parse", "main"))
		}
	})
}

func TestARollbackTakesTheChecksResultsAndTheVerdictBack(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		check := []string{"--check", "test -e fix"}
		w.run(1, check...)
		w.Commit(files{"fix": ""})
		w.run(0, check...)
		w.rollBack(1)
		equal(w, w.state().End.Exit, event.ExitUnfinished)
		w.undo()
		equal(w, w.state().End.Exit, event.ExitDone)
		w.rollBack(1)
		w.Has(w.run(1, check...), "is red")
	})
}

func TestAnIgnoredPlanStaysIgnoredAndRollsBackWithNoCommit(t *testing.T) {
	scenarioBothWays(t, files{".gitignore": "PLAN.md\n"}, func(w *world) {
		w.Write(plan("One", "Two"))
		w.run(0, "--no-commit")
		equal(w, w.Subjects()+w.Git("status", "--porcelain"), "?? PROGRESS.md\n?? one.txt\n?? two.txt")
		w.Lacks(w.Git("log", "--all", "--name-only", "--format="), "PLAN.md")
		w.Has(w.Git("for-each-ref", "--format=%(subject)", "refs/ralph"), "task 2/2 complete - Two")
		w.rollBack(1, "--no-commit")
		equal(w, w.Read("PLAN.md")+w.Git("status", "--porcelain"), "- [x] One\n- [ ] Two\n?? PROGRESS.md\n?? one.txt")
		w.run(0, "--no-commit")
		equal(w, w.Sessions(), "One,Two,Two")
	})
}

func TestARollbackNeverRewritesWhatWasPushed(t *testing.T) {
	scenarioBothWays(t, plan("One", "Two"), func(w *world) {
		w.Git("init", "--quiet", "--bare", "../origin")
		w.Git("remote", "add", "origin", w.Path("../origin"))
		w.run(0)
		w.Git("push", "--quiet", "origin", "HEAD")
		w.Has(w.rollBack(1), "a new commit takes it back")
		equal(w, w.statuses()+w.Read("two.txt")+w.Git("status", "--porcelain"), "done pending"+absent)
		w.run(0)
		w.Git("push", "--quiet", "origin", "HEAD")
	})
}

func TestAfterPushedWorkIsRolledBackTheCommitToPublishIsTheOneThatTakesItBack(t *testing.T) {
	scenarioBothWays(t, plan("One", "Two"), func(w *world) {
		w.Git("init", "--quiet", "--bare", "../origin")
		w.Git("remote", "add", "origin", w.Path("../origin"))
		w.run(0)
		w.Git("push", "--quiet", "origin", "HEAD")
		w.rollBack(1)
		w.Agent(giveUp("No."))
		w.run(1, "-n", "1")
		state := w.state()
		equal(w, state.Checkpoint(state.Current).Tip, state.Head)
	})
}

func TestARollbackToAnIterationLeavesTheCheckoutAloneAndTheTaskGoesOnFromThere(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Agent(shell("echo half > half"), giveUp("No."))
		w.run(1, "--parallel", "2", "-n", "1")
		checkpoints := w.state().Checkpoints
		at := slices.IndexFunc(checkpoints, func(c event.Checkpoint) bool { return c.Kind == event.AtIteration })
		w.rollBackTo(checkpoints[at].N)
		equal(w, w.Subjects()+w.Read("half"), absent)
		w.Cast(event.Executor, diligent)
		w.run(0)
		equal(w, w.Read("half")+w.Read("one.txt"), "half\ndone\n")
	})
}

func init() {
	// Each case of a property works on real git, so there are few, and always the same.
	for name, value := range map[string]string{"rapid.checks": "5", "rapid.seed": "1"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

func TestAnySequenceOfRollbacksIsUndoneToTheIdenticalTree(t *testing.T) {
	t.Parallel()
	for name, inPlace := range map[string]bool{"in a workspace": false, "in place": true} {
		t.Run(name, func(t *testing.T) { rollBackAndUndoAtRandom(t, inPlace) })
	}
}

func rollBackAndUndoAtRandom(t *testing.T, inPlace bool) {
	t.Helper()
	t.Parallel()
	project := files{"PLAN.md": checklist(numbered(3)...), "tracked": "x", ".gitignore": ".env\n"}
	w := newWorld(t, project)
	w.inPlace = inPlace
	w.Write(files{"untracked": "untracked", ".env": "A=1"})
	w.AgentAt("Part 2", shell("echo changed > untracked; mkdir d; echo x > d/x; chmod +x tracked"), giveUp("No."))
	w.run(1)
	edit := func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"tracked", "untracked", "part-1.txt", "new file", "PROGRESS.md", "d/x"}).Draw(t, "file")
		then := rapid.SampledFrom([]string{"leave", "stage", "commit"}).Draw(t, "then")
		// Beside a workspace, a rollback has nothing to do with uncommitted edits.
		if !inPlace {
			then = "commit"
		}
		w.Write(files{name: fmt.Sprintln(rapid.Int().Draw(t, "text"))})
		if then != "leave" {
			w.Git("add", name)
		}
		if then == "commit" {
			w.Git("commit", "--quiet", "--allow-empty", "--message=mine", name)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		var pictures []string
		for range rapid.IntRange(1, 4).Draw(t, "rollbacks") {
			for range rapid.IntRange(0, 2).Draw(t, "edits") {
				edit(t)
			}
			pictures = append(pictures, w.Picture()+w.statuses())
			w.rollBackTo(rapid.IntRange(1, len(w.state().Checkpoints)).Draw(t, "to"))
		}
		for _, want := range slices.Backward(pictures) {
			w.undo()
			if got := w.Picture() + w.statuses(); got != want {
				t.Fatalf("after an undo:\n%s\nwant:\n%s", got, want)
			}
		}
	})
}
