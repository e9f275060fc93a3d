package loop_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

const reviewTime = time.Minute

// reviewSlowly has each review take a while. The first so many of a task fail.
func (w *world) reviewSlowly(failures map[string]int) {
	w.Cast(event.Reviewer, func(r request) reply {
		verdict := judge(w.reviewsOf(r.Task()) > failures[r.Task()], "Do better.")
		verdict.Delay = reviewTime
		return verdict
	})
}

func (w *world) reviewsOf(task string) (n int) {
	for _, r := range w.Requests(event.Reviewer) {
		if r.Task() == task {
			n++
		}
	}
	return n
}

// agents gives some tasks turns of their own, and the others a diligent agent.
func (w *world) agents(turns map[string][]reply) {
	w.Cast(event.Executor, func(r request) reply {
		if own, has := turns[r.Task()]; has {
			return r.Play(own...)
		}
		return diligent(r)
	})
}

// filesOfCommit lists what a commit of the branch changes, beside the plan's files.
func (w *world) filesOfCommit(commit string) string {
	return strings.Join(strings.Fields(w.Git("show", "--name-only", "--format=", commit, "--", ":!PLAN.md", ":!PROGRESS.md")), " ")
}

const chain = "- [ ] One\n- [ ] Two\n  Depends on: One\n- [ ] Three\n"

func TestTheNextTaskStartsOnAClaimAndLandsAfterIt(t *testing.T) {
	scenario(t, files{"PLAN.md": chain}, func(w *world) {
		w.agents(map[string][]reply{
			"One": {shell("echo first > one.txt"), finish("Done.", "Use tabs.")},
			"Two": {shell("cp one.txt two.txt; git status --short > status.txt"), finish("Done.")},
		})
		w.reviewSlowly(nil)
		s := w.watch("--check", "git hash-object PLAN.md >> "+w.Path("../checked"))
		time.Sleep(reviewTime / 2)
		s.do()
		equal(w, w.statuses(), "running running pending")
		equal(w, s.task("two").After, "one")
		equal(w, s.task("two").Phase, event.PhaseQueued)
		equal(w, w.reviewsOf("Two"), 0)
		w.Has(w.Requests(event.Executor)[2].Prompt, "Use tabs.", "Done before this task: One", "+first")

		time.Sleep(5 * reviewTime)
		s.do()
		equal(w, s.State().End.Exit, event.ExitDone)
		equal(w, w.Sessions(), "One,Two,Three")
		equal(w, w.filesOfCommit("HEAD~"), "status.txt two.txt")
		equal(w, w.Read("two.txt"), "first\n")
		w.Lacks(w.Read("status.txt"), "one.txt")
		w.Lacks(w.Requests(event.Reviewer)[1].Prompt, "+++ b/one.txt")
		for _, commit := range []string{"HEAD~2", "HEAD~", "HEAD"} {
			w.Has(w.Read("../checked"), w.Git("rev-parse", commit+":PLAN.md"))
		}
	})
}

func TestWorkAheadMovesOnTopOfTheMendedTaskBeforeItRunsACommand(t *testing.T) {
	scenario(t, files{"PLAN.md": chain, "tool": "cat one.txt > two.txt\n"}, func(w *world) {
		w.agents(map[string][]reply{
			"One": {shell("echo wrong > one.txt"), finish("Done."), shell("echo right > one.txt"), finish("Mended.")},
			"Two": {shell("echo early > note.txt"), shell("sh tool"), shell("sh tool"), finish("Done.")},
		})
		w.reviewSlowly(map[string]int{"One": 1})
		w.Has(w.run(0), "`sh tool` waits for this task's turn")
		w.Has(w.Told(event.Executor), "That was not run. Other work has landed meanwhile, changing one.txt")
		equal(w, w.Sessions(), "One,Two,Three")
		equal(w, w.Read("two.txt")+w.Read("note.txt"), "right\nearly\n")
		equal(w, w.filesOfCommit("HEAD~"), "note.txt two.txt")
	})
}

func TestCommandsAheadRunAtOnceIfTheUserSaysSo(t *testing.T) {
	project := files{"PLAN.md": chain, ".ralph/config.json": `{"commandsAhead": "run"}`}
	scenario(t, project, func(w *world) {
		w.AgentAt("Two", script("touch two "+w.Path("../ran")), finish("Done."))
		w.reviewSlowly(nil)
		s := w.watch()
		time.Sleep(reviewTime / 2)
		s.do()
		equal(w, w.statuses()+w.Read("../ran"), "running running pending")
	})
}

func TestWorkAheadOfATaskThatFailsIsSetAsideAndNoneOfThatTaskLands(t *testing.T) {
	for name, c := range map[string]struct{ plan, work, statuses, landed string }{
		"it depends on it":       {chain, "touch two.txt", "failed blocked done", "three.txt"},
		"it stands by itself":    {checklist("One", "Two"), "test -e two.txt || ls one.txt > two.txt", "failed done", "two.txt"},
		"it has edited its file": {checklist("One", "Two"), "echo two >> one.txt", "failed done", "one.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, files{"PLAN.md": c.plan}, func(w *world) {
				w.agents(map[string][]reply{
					"One": {shell("echo refuted > one.txt"), finish("Done."), giveUp("No.")},
					"Two": {shell(c.work), finish("Done.")},
				})
				w.reviewSlowly(map[string]int{"One": 9})
				w.Has(w.run(1), event.ErrSetBack.Error())
				equal(w, w.statuses(), c.statuses)
				equal(w, w.filesOfCommit("HEAD"), c.landed)
				w.Lacks(w.Git("log", "-p", "main..", "--", "*.txt"), "refuted")
				state := w.state()
				w.Has(w.Git("ls-tree", "--name-only", state.Checkpoint(firstWorkOf(state, "two")).Commit), "one.txt")
			})
		})
	}
}

func firstWorkOf(state *event.State, task string) int {
	for _, c := range state.Checkpoints {
		if c.Task == task {
			return c.N
		}
	}
	return 0
}

func TestLookingAheadNeverPassesAPause(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.reviewSlowly(nil)
		s := w.watch()
		time.Sleep(reviewTime / 2)
		s.do(event.Pause{})
		time.Sleep(5 * reviewTime)
		s.do()
		equal(w, w.statuses(), "done pending")
		equal(w, s.State().Hold.Finished, "one")
		equal(w, s.task("two").Budget.Iterations, 0)

		// The work that it had done is still there, also once the task that it was made on is redone.
		w.AgentAt("Two", finish("It is there."))
		s.do(event.Reject{Task: "one", Note: "Again."})
		time.Sleep(2 * reviewTime)
		s.do(event.Approve{})
		time.Sleep(2 * reviewTime)
		s.do()
		equal(w, w.statuses(), "done done")
	})
}

func TestWorkAheadOutlastsAStop(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.reviewSlowly(nil)
		s := w.watch()
		time.Sleep(reviewTime / 2)
		s.stop()
		w.Agent(finish("It is there."))
		w.run(0)
		equal(w, w.filesOfCommit("HEAD~")+" "+w.filesOfCommit("HEAD"), "one.txt two.txt")
	})
}

func TestNoTaskStartsAheadWhereThatIsUnwantedOrWasteful(t *testing.T) {
	for name, flags := range map[string][]string{
		"turned off":         {"--no-look-ahead"},
		"with approvals":     {"--pause-between-tasks"},
		"before its set-up":  {"--setup", "true"},
		"in place":           {"--in-place"},
		"near a run's limit": {"--max-run-tokens", "60"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One", "Two"), func(w *world) {
				w.reviewSlowly(nil)
				s := w.watch(flags...)
				time.Sleep(reviewTime / 2)
				s.do()
				equal(w, w.Sessions(), "One")
			})
		})
	}
}

func TestNoTaskStartsAheadWithoutWhatTheLastOneHasInstalled(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), ".gitignore": "node_modules\n"}, func(w *world) {
		w.agents(map[string][]reply{
			"One": {shell("mkdir node_modules; touch one node_modules/.package-lock.json"), finish("Done.")},
			"Two": {shell("ls -A node_modules > two"), finish("Done.")},
		})
		w.reviewSlowly(nil)
		w.run(0)
		equal(w, w.Read("two"), ".package-lock.json\n")
	})
}

func TestLookingAheadStopsWhileClaimsKeepFailing(t *testing.T) {
	scenario(t, plan(numbered(5)...), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			file := looptest.FileOf(r.Task())
			return r.Play(shell("echo try > "+file), finish("Done."), shell("echo mend > "+file), finish("Done."))
		})
		w.reviewSlowly(map[string]int{"Part 1": 1, "Part 2": 1, "Part 3": 1})
		w.run(0)
		var ahead []string
		for _, c := range w.state().Checkpoints {
			if c.After != "" && !strings.Contains(fmt.Sprint(ahead), c.Task) {
				ahead = append(ahead, c.Task)
			}
		}
		equal(w, strings.Join(ahead, " "), "part-2 part-3")
	})
}

func TestATaskThatTheUserPutsFirstIsNotOvertaken(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.reviewSlowly(nil)
		s := w.watch()
		time.Sleep(reviewTime / 2)
		s.do()
		w.Write(files{"PLAN.md": checklist("One", "Urgent", "Two")})
		time.Sleep(6 * reviewTime)
		s.do()
		equal(w, w.filesOfCommit("HEAD~")+" "+w.filesOfCommit("HEAD"), "urgent.txt two.txt")
	})
}

func TestTheFirstPromptShowsTheFilesThatTheTaskNamesAndNoSecret(t *testing.T) {
	project := files{
		"PLAN.md":      checklist("Join `src/a.go`, src/b.go:12, src/huge.go, go.sum, .env, src/token.go and src/missing.go."),
		"src/a.go":     "package first\n",
		"src/b.go":     "package second\n",
		"src/c.go":     "package unnamed\n",
		"src/huge.go":  strings.Repeat("// too long\n", 10_000),
		"go.sum":       "a checksum\n",
		".env":         "NAME=a key\nTOKEN=" + credential + "\n",
		"src/token.go": "const token = \"" + credential + "\"\n",
	}
	scenario(t, project, func(w *world) {
		w.Agent(shell("touch joined"), finish("Done."))
		w.run(0)
		prompt := w.Requests(event.Executor)[0].Prompt
		w.Has(prompt, "## src/a.go", "package first", "package second")
		w.Lacks(prompt, "unnamed", "too long", "a checksum", "a key", "const token")
	})
}

func TestTheReviewerGetsWholeFunctionsAndNoGeneratedCode(t *testing.T) {
	const mark = "// Code generated by a tool. DO NOT EDIT.\n"
	function := "func whole() {\n\tfarAbove()\n" + strings.Repeat("\tstep()\n", 20) + "\tlast(%d)\n}\n\nfunc other() {\n" + strings.Repeat("\tstep()\n", 9) + "\tunrelated()\n}\n"
	scenario(t, files{"PLAN.md": checklist("One"), "a.go": fmt.Sprintf(function, 1), "made.go": mark, "b.go": "package b\n"}, func(w *world) {
		edit := rehearsal.Use("create", rehearsal.Args{"path": "a.go", "file_text": fmt.Sprintf(function, 2)})
		w.Agent(edit, shell("echo checksum > go.sum; echo output >> made.go; echo '"+mark+"sneaked' > b.go"), finish("Done."))
		w.run(0)
		prompt := w.Requests(event.Reviewer)[0].Prompt
		w.Has(prompt, "farAbove()", "+\tlast(2)", "- go.sum (added, +1 -0)", "- made.go (modified", "+sneaked")
		w.Lacks(prompt, "unrelated", "checksum", "+output")
	})
}

func TestWhatTheUserSaysAfterAClaimReachesTheAgentBeforeTheTaskLands(t *testing.T) {
	const word = "Mind the gap."
	for name, c := range map[string]struct {
		say      func(*world, *session)
		sessions string
	}{
		"a note to the task in review": {func(_ *world, s *session) { s.do(event.Steer{Task: "one", Note: word}) }, "One,Two,One"},
		"a note to the task ahead":     {func(_ *world, s *session) { s.do(event.Steer{Task: "two", Note: word}) }, "One,Two,Two"},
		"new text for the task ahead":  {func(w *world, _ *session) { w.Write(files{"PLAN.md": checklist("One", "Two\n  "+word)}) }, "One,Two,Two"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One", "Two"), func(w *world) {
				w.reviewSlowly(nil)
				s := w.watch()
				time.Sleep(reviewTime / 2)
				s.do()
				c.say(w, s)
				time.Sleep(5 * reviewTime)
				s.do()
				equal(w, w.statuses()+" "+w.Sessions(), "done done "+c.sessions)
				w.Has(w.Told(event.Executor), word)
				equal(w, w.reviewsOf("Two"), 1)
			})
		})
	}
}

func TestATaskThatLeavesThePlanWhileItIsAheadDoesNotLand(t *testing.T) {
	for _, workers := range []string{"1", "2"} {
		t.Run(workers, func(t *testing.T) {
			scenario(t, files{"PLAN.md": "- [ ] One\n- [ ] Two\n  Depends on: One\n"}, func(w *world) {
				w.reviewSlowly(nil)
				s := w.watch("--parallel", workers)
				time.Sleep(reviewTime / 2)
				s.do()
				w.Write(plan("One"))
				time.Sleep(5 * reviewTime)
				s.do()
				equal(w, w.statuses()+" "+w.Read("two.txt"), "done skipped "+absent)
				equal(w, s.task("two").Phase, "")
				equal(w, w.reviewsOf("Two"), 0)
				equal(w, s.State().End.Exit, event.ExitDone)
			})
		})
	}
}
