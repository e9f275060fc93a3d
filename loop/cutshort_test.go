package loop_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"ralph/loop"
	"ralph/loop/event"
)

// hangs is a line of shell that never ends by itself, and answers a signal with success.
// It first opens a named pipe, by which a test knows that it has come that far.
func (w *world) hangs() string {
	w.Exec("mkfifo", w.Path("../started"))
	return fmt.Sprintf("trap 'exit 0' TERM INT; echo so far; echo > %s; tail -f /dev/null & wait", w.Path("../started"))
}

// cutWhenItHangs starts an attended run, and sends the command once the line of hangs runs.
func (w *world) cutWhenItHangs(command func(*session) event.CutCheckShort, flags ...string) *session {
	w.Helper()
	o := w.options(flags)
	o.Confirm = func(context.Context, string, string) (bool, error) { return true, nil }
	run, err := loop.Start(w.Context(), o)
	w.Must(err)
	s := w.follow(run, false)
	_, err = os.ReadFile(w.Path("../started"))
	w.Must(err)
	s.do(command(s))
	return s
}

func ofTheRun(name string) func(*session) event.CutCheckShort {
	return func(*session) event.CutCheckShort { return event.CutCheckShort{Name: name} }
}

func ofFirstTask(name string) func(*session) event.CutCheckShort {
	return func(s *session) event.CutCheckShort {
		return event.CutCheckShort{Task: s.State().Tasks[0].ID, Name: name}
	}
}

func TestACheckThatIsCutShortBeforeTheFirstTaskWasNotRed(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		// It would pass in the checkout, which must not make the run go there.
		w.Commit(files{"Makefile": "test:\n\tsh slow\n", "slow": "test $PWD = " + w.Root + " && exit; " + w.hangs()})
		s := w.cutWhenItHangs(ofTheRun("make test"))
		equal(w, s.offered(), "make test failed, cut short")
		equal(w, len(s.State().Red), 0)
		equal(w, s.State().Checks[0].Shown(), event.CheckFailed)
		w.Lacks(s.said(), "Running `make test`")
	})
}

func TestTheAgentIsToldOfACheckThatWasCutShort(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Commit(files{"slow": "test -e hang || exit 0; " + w.hangs()})
		var told string
		w.Cast(event.Executor, func(r request) reply {
			if r.Turn == 2 {
				told = r.Last
			}
			return r.Play(shell("touch hang"), finish("Done."), shell("mv hang mended"), finish("Done."))
		})
		s := w.cutWhenItHangs(ofFirstTask("sh slow"), "--check", "sh slow")
		w.Has(told, "so far", "the user stopped it")
		equal(w, s.State().End.Exit, event.ExitDone)
		equal(w, s.State().Tasks[0].Iteration, 1)

		s.do(event.CutCheckShort{Name: "sh slow"})
		w.Has(s.said(), "no longer running")
	})
}

func TestAFinalCheckThatIsCutShortIsNoPass(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Commit(files{
			"slow":               "test -e PROGRESS.md || exit 0; " + w.hangs(),
			".ralph/config.json": `{"checks": [{"command": "sh slow", "when": "end"}]}`,
		})
		s := w.cutWhenItHangs(ofTheRun("sh slow"))
		equal(w, *s.State().End, event.RunEnded{Exit: event.ExitUnfinished, Reason: `the check "sh slow" was cut short`})
	})
}

func TestTestsThatAreCutShortProveNothing(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Commit(files{"code.sh": "echo old\n"})
		w.Write(files{"../new_test.sh": "grep -q new code.sh && exit; " + w.hangs()})
		w.Agent(shell("echo 'echo new' > code.sh; mkdir tests; cat "+w.Path("../new_test.sh")+" > tests/code_test.sh"), finish("Done."))
		s := w.cutWhenItHangs(ofFirstTask(""), "--check", "test ! -d tests || sh tests/code_test.sh")
		proof := s.State().Tasks[0].Proof
		equal(w, proof.WasTried(), false)
		equal(w, strings.Contains(proof.Reason, "the user stopped it"), true)
	})
}
