//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

// stoppedRun is a run that was given a check, a model and a token cap, and stopped after the first of two tasks.
func stoppedRun(t *testing.T) *world {
	t.Helper()
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.Ralph(3, clitest.RunPlan("1", "--check", "echo first", "-m", "gpt-4o", "--max-tokens", "7000", "--no-review")...)
	return w
}

func (w *world) lastModel() string {
	asked := w.Requests(event.Executor)
	return asked[len(asked)-1].Model
}

func TestAResumedRunKeepsItsFlags(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"--yes", "run", "run --file PLAN.md"} {
		t.Run(line, func(t *testing.T) {
			w := stoppedRun(t)
			output := w.Ralph(0, strings.Fields(line)...)
			w.Has(output, "Resuming", "✓ check echo first passed", "7k tokens a task", "--check=echo first", "--model=gpt-4o", "--max-tokens=7000", "--no-review")
			looptest.Equal(t, w.lastModel(), "gpt-4o")
			looptest.Equal(t, len(w.Requests(event.Reviewer)), 0)
		})
	}
}

func TestNewFlagsJoinTheListsOfAResumedRunAndReplaceItsValues(t *testing.T) {
	w := stoppedRun(t)
	flags := []string{"--check", "echo first", "--check", "echo second", "--no-review=false", "--model-run", "gpt-4.1"}
	output := w.Ralph(0, flags...)
	w.Has(output, "✓ check echo first passed", "✓ check echo second passed", "7k tokens a task")
	w.Lacks(output, "gpt-4o", "--no-review")
	looptest.Equal(t, w.lastModel(), "gpt-4.1")
	looptest.Equal(t, len(w.Requests(event.Reviewer)), 1)
}

func TestFlagsThatWereAddedOnAResumeAreKeptToo(t *testing.T) {
	w := stoppedRun(t)
	w.Write(looptest.Files{"PLAN.md": w.Read("PLAN.md") + looptest.Checklist("Three")})
	w.Has(w.Ralph(3, "1", "--check", "echo second"), "✓ check echo first passed", "✓ check echo second passed")
	w.Has(w.Ralph(0), "✓ check echo first passed", "✓ check echo second passed")
}

func TestADryRunShowsTheKeptFlagsAndForgetFlagsDropsThem(t *testing.T) {
	w := stoppedRun(t)
	w.Has(w.Ralph(0, "--dry-run"), "(resumed)", "Checks   echo first", "7k tokens a task", "--model=gpt-4o")
	w.Lacks(w.Ralph(0, "--dry-run", "--forget-flags")+w.Ralph(0, "--forget-flags"), "echo first", "7k tokens", "gpt-4o")
	looptest.Equal(t, w.lastModel(), "gpt-4.1")
	looptest.Equal(t, len(w.Requests(event.Reviewer)), 1)
}

func TestASecretInAKeptFlagIsMasked(t *testing.T) {
	const secret = "sk-live-0123456789abcdef"
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two"), ".gitignore": ".env\n"})
	w.Write(looptest.Files{".env": "API_KEY=" + secret + "\n"})
	w.Ralph(3, clitest.RunPlan("1", "--check", "echo "+secret+" >> "+w.Path("../checked"))...)
	w.Write(looptest.Files{"../checked": ""})
	dryRun := w.Ralph(0, "--dry-run")
	w.Lacks(dryRun, secret)
	for _, output := range []string{dryRun, w.Ralph(0)} {
		w.Has(output, "--check=echo ***")
		w.Lacks(output, "--check=echo "+secret)
	}
	w.Has(w.Read("../checked"), secret)
}
