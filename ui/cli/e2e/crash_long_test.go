//go:build unix && long

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

var killPoints = flag.Int("kills", 4, "how many seeded kill points to try")

// A limit on the size of files fails writes as a full disk does, at a point that the limit chooses.
func TestAJournalThatCannotBeWrittenStopsTheRunAndLosesNothing(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist(looptest.Numbered(6)...)})
	w.wrapCopilot("ulimit -S -f unlimited")
	w.Has(w.Exec("sh", "-c", `ulimit -S -f 14; "$0" run --file PLAN.md; echo exit $?`, binary), "cannot be saved", "exit 1")
	w.Ralph(0, clitest.RunPlan()...)
	w.ranOnce(looptest.Numbered(6))
}

func TestAKillDuringTheChecksLeavesNoMarkAndNoFileHidden(t *testing.T) {
	t.Parallel()
	for _, place := range []string{"--in-place=false", "--in-place"} {
		t.Run(place, func(t *testing.T) {
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), ".gitignore": "*.local\n"})
			w.Agent(looptest.Script("test -e one.txt || echo made.local > made.local; touch one.txt"), rehearsal.Finish("Did One."))
			killOnce := fmt.Sprintf("test ! -e one.txt || test -e '%s' || { touch '%[1]s'; kill -9 $PPID; }", w.Path("../killed"))
			args := clitest.RunPlan("--no-review", "--check", killOnce, place)
			w.start(args...).exits(-1)
			looptest.Equal(t, w.Statuses(), "pending")
			said := w.Ralph(0, args...)
			w.ranOnce([]string{"One"})
			// In place the file is back. A workspace sets it aside for the checks that start a run, and says where.
			w.Has(w.Read("made.local")+said, "made.local")
		})
	}
}

// ranOnce holds a finished run to one commit, one mark and one entry a task.
func (w *world) ranOnce(tasks []string) {
	w.Helper()
	var landed []string
	for subject := range strings.Lines(w.Subjects()) {
		_, title, _ := strings.Cut(strings.TrimSpace(subject), " complete - ")
		landed = append(landed, title)
	}
	slices.Sort(landed)
	looptest.Equal(w, strings.Join(landed, ","), strings.Join(slices.Sorted(slices.Values(tasks)), ","))
	looptest.Equal(w, w.Git("status", "--porcelain", "--untracked-files=no")+w.Git("branch", "--format=%(refname:short)"), "main\nralph/plan")
	looptest.Equal(w, w.Read("PLAN.md"), strings.ReplaceAll(looptest.Checklist(tasks...), "[ ]", "[x]"))
	for _, task := range tasks {
		looptest.Equal(w, strings.Count(w.Read("PROGRESS.md"), "Did "+task+"."), 1)
		w.Has(w.Git("ls-files"), looptest.FileOf(task))
	}
}

// A kill point is a moment after the nth event, drawn from the seed. Odd seeds run tasks side by side.
// Two of every three have a check that is slow enough for tasks to start ahead.
func TestAKillAtAnyMomentRedoesNothingAndSkipsNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*killPoints) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			tasks, random := looptest.Numbered(3), rand.New(rand.NewPCG(seed, 1))
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist(tasks...)})
			w.Write(looptest.Files{"mine": "mine"})
			w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
				// Each line that the agent writes is also noted outside, so that none can go missing unseen.
				line := fmt.Sprint(time.Now().UnixNano())
				return r.Play(looptest.Script(fmt.Sprintf("echo %s >> %s && echo %[1]s >> %[3]s", line, looptest.FileOf(r.Task()), w.Path("../written"))), rehearsal.Finish("Did "+r.Task()+"."))
			})
			check := []string{"sleep 0.8", "sleep 0.8", "true"}[seed%3]
			w.Env = append(w.Env, "RALPH_COMMANDS_AHEAD="+[]string{"run", "wait", "wait"}[seed%3])
			args := clitest.RunPlan("--json", "--check", check, "--parallel", fmt.Sprint(1+2*(seed%2)))
			p, events := w.start(args...), random.IntN(62)
			w.Await("the kill point", func() bool { return strings.Count(p.stdout.String(), "\n") >= events })
			time.Sleep(time.Duration(random.IntN(30_000)) * time.Microsecond)
			_ = p.Process.Kill() // it may have finished
			_ = p.Wait()
			done, before := w.Status(), len(w.Sessions())
			w.Ralph(0, args...)
			w.ranOnce(tasks)
			for _, task := range done.Tasks {
				if task.Status == "done" {
					w.Lacks(w.Sessions()[before:], task.Title)
				}
			}
			w.Has(w.Exec("sh", "-c", "cat part-*.txt"), strings.Fields(w.Read("../written"))...)
			looptest.Equal(t, w.Git("status", "--porcelain")+w.Read("mine"), "?? minemine")
			looptest.Equal(t, strings.Count(w.Git("worktree", "list"), "\n"), 0)
		})
	}
}
