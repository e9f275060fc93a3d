package e2e

import (
	"strings"
	"sync"
	"testing"

	"ralph/loop/event"
)

// together makes the first n sessions wait for each other, which only tasks that run side by side can.
func together(n int, script func(request) reply) func(request) reply {
	var mu sync.Mutex
	all := make(chan struct{})
	return func(r request) reply {
		if r.Turn == 0 {
			mu.Lock()
			if n--; n == 0 {
				close(all)
			}
			mu.Unlock()
			<-all
		}
		return script(r)
	}
}

func TestTasksRunSideBySideInReusedWorktreesAndLandInALine(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": "## First\n" + checklist(numbered(5)...) + "\n## Then\n" + checklist("Last"), ".gitignore": ".env\ninstalled\n"})
	w.write(files{".env": "A=1\n"})
	w.cast(event.Executor, together(3, func(r request) reply {
		return r.Play(shell("test -e installed && ls -A > "+fileOf(r.Task())), finish("Done."))
	}))
	w.has(w.ralph(0, runPlan("--parallel", "3", "--dry-run")...), "[wave 1] Part 5", "[wave 2] Last")
	w.ralph(0, runPlan("--parallel", "3", "--setup", "touch installed; echo >> "+w.path("../setups"))...)
	w.has(w.read("last.txt"), ".env", "part-1.txt", "part-5.txt")
	equal(t, w.read("../setups"), "\n\n\n")
	equal(t, strings.Count(w.subjects(), "complete"), 6)
	equal(t, w.git("log", "--merges")+w.git("status", "--porcelain"), "")
	equal(t, strings.Count(w.git("worktree", "list"), "\n"), 0)
	w.ralph(0, "rollback", "--iterations", "2")
	equal(t, strings.Count(w.statuses(), "done"), 4)
	w.ralph(0, runPlan("--parallel", "3", "--setup", "touch installed")...)
	equal(t, strings.Count(w.subjects(), "complete"), 6)
}

func TestAConflictGoesBackToItsAgentAndNoMarkerLands(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), "line": "old\n"})
	w.cast(event.Executor, together(2, func(r request) reply {
		return r.Play(shell("echo "+r.Task()+" > line; echo '- [x] Mine' >> PLAN.md"), finish("Done."), finish("It is fine."), shell("echo One Two > line"), finish("Merged."))
	}))
	w.ralph(0, runPlan("--parallel", "2")...)
	w.has(w.told(event.Executor), "Other tasks have landed meanwhile, changing line", "line still has conflict markers")
	w.lacks(w.git("log", "-p", "main.."), "<<<<<<<")
	equal(t, w.read("line")+w.read("PLAN.md"), "One Two\n- [x] One\n- [x] Two\n")
}

func TestTasksThatPassAloneAndFailTogetherNeverMakeTheBranchRed(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
	w.cast(event.Executor, together(2, func(r request) reply {
		return r.Play(shell("touch "+r.Task()), finish("Done."), shell("touch glue"), finish("Mended."))
	}))
	w.ralph(0, runPlan("--parallel", "2", "--check", "! test -e One -a -e Two || test -e glue")...)
	w.has(w.told(event.Executor), "Together they fail")
	w.has(w.git("show", "--name-only", "HEAD"), "glue")
	equal(t, strings.Count(w.subjects(), "complete"), 2)
}

func TestAParallelTaskThatFailsOrHoldsASecretLosesNothing(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), "keep": "keep"})
	w.agentAt("One", script("rm keep; echo half > half; echo A=1 > .env"), giveUp("No."))
	output := w.ralph(1, runPlan("--parallel", "2", "-n", "1")...)
	w.has(output, "keep had been deleted", "is kept, since no commit may hold its .env")
	equal(t, w.statuses()+w.read("half"), "failed done"+absent)
	w.has(w.git("log", "--all", "--name-only"), "half")
	equal(t, strings.Count(w.git("worktree", "list"), "\n"), 1)
}

func TestWhatTheUserEditsWhileATaskLandsIsKept(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), "mine": "old"})
	w.cast(event.Executor, together(2, diligent))
	edit := "! test -e one.txt -a -e two.txt || printf new > " + w.path("mine")
	w.ralph(0, runPlan("--parallel", "2", "--check", edit)...)
	equal(t, w.read("mine")+w.git("status", "--porcelain"), "new")
	w.has(w.subjects(), "your edits")
}

func TestAParallelTaskGetsTheInstructionsThatAnotherHasLanded(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": "## First\n" + checklist("One", "Two") + "\n## Then\n" + checklist("Three", "Four"), "AGENTS.md": "Be brief.\n"})
	w.agentAt("One", shell("echo Keep lines short. >> AGENTS.md"), finish("Done."))
	w.ralph(0, runPlan("--parallel", "2", "--no-review")...)
	for _, r := range w.requests(event.Executor)[4:] {
		w.has(r.System, "Keep lines short.")
	}
}
