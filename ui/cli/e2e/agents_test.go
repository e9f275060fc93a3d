//go:build agents && linux

package e2e

import (
	"bytes"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

var oneTask = []string{"One"}

func (a otherAgent) run(flags ...string) []string {
	return clitest.RunPlan(append(flags, "--agent", a.name)...)
}

func (w *world) awaitNoProcess() {
	w.Await("the agent's processes to end", func() bool { return len(w.processes()) == 0 })
}

// inOrder gives each request the next reply, in whichever session. An agent may leave a cancelled reply out of its history, so turns cannot be counted.
func inOrder(replies ...rehearsal.Reply) rehearsal.Script {
	var asked atomic.Int64
	return func(r rehearsal.Request) rehearsal.Reply {
		r.Turn = int(asked.Add(1)) - 1
		return r.Play(replies...)
	}
}

// onceTold repeats a command until the model has been told something, and then goes on with the replies.
func onceTold(words, command string, replies ...rehearsal.Reply) rehearsal.Script {
	afterwards := inOrder(replies...)
	return func(r rehearsal.Request) rehearsal.Reply {
		if bytes.Contains(r.Raw, []byte(words)) {
			return afterwards(r)
		}
		return rehearsal.Shell(command)
	}
}

func TestEachAgentRunsAPlanToItsEnd(t *testing.T) {
	withEachAgent(t, []string{"One", "Two"}, func(w *world, a otherAgent) {
		w.Has(w.Ralph(0, a.run()...), "2 of 2 tasks done", "echo done > 'one.txt'")
		w.Has(w.Git("ls-files"), "one.txt", "two.txt")
		looptest.Equal(w, w.Status().Tokens.Output > 0, a.reportsTokens)
		// A claim that holds costs no further request.
		looptest.Equal(w, len(w.Requests(event.Executor)), 4)
		w.awaitNoProcess()
	})
}

func TestEachAgentHearsOfARedCheck(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		verify := rehearsal.Use("ralph_verify", rehearsal.Args{"name": "missing"})
		w.Cast(event.Executor, inOrder(rehearsal.Shell("touch bad one"), verify, rehearsal.Finish("Done."), rehearsal.Shell("rm bad"), rehearsal.Finish("Mended.")))
		w.Ralph(0, a.run("--no-review", "--check", "test ! -e bad || { echo spoi''led; false; }")...)
		w.Has(w.Told(event.Executor), "spoiled", "there is no check")
		w.Lacks(w.Git("ls-files"), "bad")
		looptest.Equal(w, len(w.Requests(event.Executor)), 5)
	})
}

func TestEachAgentGetsAnAnswerThatTakesLongerThanItWaits(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		w.TB.(*testing.T).Parallel()
		w.Commit(looptest.Files{".ralph/config.json": `{"checks": [{"name": "slow", "command": "test ! -e bad || { sleep 62; echo spoi''led; false; }"}]}`})
		verify := rehearsal.Use("ralph_verify", rehearsal.Args{"name": "slow"})
		w.Cast(event.Executor, inOrder(rehearsal.Shell("touch bad one"), verify, rehearsal.Shell("rm bad"), rehearsal.Finish("Done.")))
		w.Ralph(0, a.run("--no-review")...)
		w.Has(w.Requests(event.Executor)[2].Last, "spoiled")
	})
}

func TestEachAgentIsRefusedAPushWithAReason(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		w.Cast(event.Executor, onceTold("`git push` is not allowed", "git push", rehearsal.Shell("touch one"), rehearsal.Finish("Done.")))
		w.Has(w.Ralph(0, a.run("--no-review")...), "guard, refused")
	})
}

func TestEachAgentIsRefusedAnEditOfTheCheckoutInAnyRole(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		edit := a.create(w.Path("planted"))
		w.Cast(event.Executor, inOrder(edit, rehearsal.Shell("touch one"), rehearsal.Finish("Done.")))
		w.Cast(event.Reviewer, inOrder(edit, rehearsal.Judge(true, "Good.")))
		w.Ralph(0, a.run()...)
		w.Has(w.Told(event.Executor), "Ralph refused")
		w.Has(w.Told(event.Reviewer), "read-only")
		looptest.Equal(w, w.Read("planted"), looptest.Absent)
	})
}

func TestEachAgentWritesAPlan(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		w.Planner(rehearsal.Use("submit_plan", clitest.Drafted("Add a cart")))
		w.Has(w.Ralph(0, "plan", "A shop", "--agent", a.name), "Add a cart")
	})
}

func TestEachAgentGoesOnAfterRalphIsKilled(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		w.Agent(rehearsal.Shell("touch half"), looptest.Hang)
		killed := w.start(a.run("--no-review")...)
		w.Await("the second request", func() bool { return len(w.Requests(event.Executor)) == 2 })
		w.Must(killed.Process.Kill())
		killed.wait()
		w.Cast(event.Executor, looptest.Diligent)
		w.Has(w.Ralph(0, clitest.RunPlan()...), "--agent="+a.name)
		w.Has(w.Git("ls-files"), "half", "one.txt")
		w.awaitNoProcess()
	})
}

func TestEachAgentIsStartedAgainIfItDies(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		w.Agent(looptest.Hang)
		run := w.start(a.run("--no-review")...)
		w.Await("a request", func() bool { return len(w.Requests(event.Executor)) > 0 })
		w.Cast(event.Executor, looptest.Diligent)
		for _, pid := range w.processes() {
			// The agent leads a group, and so does Ralph's git, which carries no tag.
			group, _ := syscall.Getpgid(pid)
			if group == pid && strings.Contains(environmentOf(pid), "RALPH_PROCESS_TAG=") {
				_ = syscall.Kill(-pid, syscall.SIGKILL) // It may have ended by itself.
			}
		}
		w.Has(run.exits(0), a.name+" stopped; starting it again")
	})
}

func TestEachAgentCanBeSteered(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		waits := "until test -e " + w.Path("../go") + "; do sleep 0.1; done"
		w.Cast(event.Executor, onceTold("Name it blue", waits, rehearsal.Shell("touch blue"), rehearsal.Finish("Done.")))
		run := w.start(a.run("--no-review")...)
		w.Await("a request", func() bool { return len(w.Requests(event.Executor)) > 0 })
		w.Ralph(0, "steer", "Name it blue")
		w.Write(looptest.Files{"../go": ""})
		run.exits(0)
		w.Has(w.Git("ls-files"), "blue")
	})
}

func TestEachAgentStopsWithTheRun(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		w.Write(looptest.Files{"../slow": "touch " + w.Path("../begun") + "; sleep 300"})
		w.Agent(rehearsal.Shell("sh "+w.Path("../slow")), looptest.Hang)
		run := w.start(a.run("--no-review")...)
		w.Await("the command", func() bool { return w.Read("../begun") != looptest.Absent })
		w.Must(run.Process.Signal(os.Interrupt))
		run.exits(130)
		w.awaitNoProcess()
	})
}

func TestEachAgentThatIsSignedOutGetsItsOwnFix(t *testing.T) {
	withEachAgent(t, oneTask, func(w *world, a otherAgent) {
		w.Env = append(w.Env, a.signOut...)
		w.Has(w.Ralph(2, a.run()...), "not signed in to "+a.name, a.signIn)
		w.Lacks(w.Git("branch"), "ralph/")
	})
}

func TestOneVendorsAgentReviewsAnothers(t *testing.T) {
	w := makeWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.useAgents(otherAgents...)
	w.Ralph(0, clitest.RunPlan("--agent-review", "codex")...)
	looptest.Equal(t, w.Requests(event.Executor)[0].Path, "/chat/completions")
	looptest.Equal(t, w.Requests(event.Reviewer)[0].Path, "/responses")
	w.Has(w.Ralph(0, "models", "--agent", "codex"), "gpt-5.4-mini")
	w.Has(w.Ralph(0, "doctor", "--agent", "codex"), "version 0.16.0")
}
