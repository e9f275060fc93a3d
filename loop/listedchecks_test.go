package loop_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ralph/loop"
	"ralph/loop/event"
)

// planChecking is a checklist with one validation command.
func planChecking(command string, tasks ...string) string {
	return checklist(tasks...) + "\n## Validation Commands\n\n- `" + command + "`\n"
}

func (w *world) checkNames() string {
	w.Helper()
	var names []string
	for _, result := range w.state().Checks {
		names = append(names, result.Name)
	}
	return strings.Join(names, "; ")
}

func TestAnAgentCannotChangeTheCommandsOfThePlanOrOfAWorkflow(t *testing.T) {
	const workflow = "on: pull_request\njobs:\n  a: {steps: [{run: sh test.sh}]}\n"
	project := files{"PLAN.md": planChecking("test ! -e bad", "One", "Two"), ".github/workflows/ci.yml": workflow, "test.sh": "true"}
	scenarioInPlace(t, project, func(w *world) {
		const edit = "sed -i.old 's/! -e bad/-n added/; s/sh test.sh/sh test.sh added/' PLAN.md .github/workflows/ci.yml; find . -name '*.old' -delete"
		w.Cast(event.Executor, func(r request) reply {
			if r.Task() == "One" {
				return r.Play(script(edit), finish("Done."))
			}
			return r.Play(shell("touch bad"), finish("Done."), finish("Done."), finish("Done."))
		})
		w.run(event.ExitUnfinished, "-n", "1")
		w.Has(w.Read("PLAN.md"), "test -n added")
		w.Has(w.Read(".github/workflows/ci.yml"), "test.sh added")
		w.Has(w.run(event.ExitUnfinished, "-n", "1"), "the run keeps those that it began with")
		equal(w, w.checkNames(), "test ! -e bad; sh test.sh")
	})
}

func TestThePlansCommandsAreShownAndNeedAYes(t *testing.T) {
	scenario(t, files{"PLAN.md": planChecking("touch ran", "One")}, func(w *world) {
		o := w.options(nil)
		report, err := loop.DryRun(w.Context(), o)
		w.Must(err)
		equal(w, strings.Join(report.Checks, "; "), "touch ran")

		var asked string
		o.Confirm = func(_ context.Context, _, detail string) (bool, error) {
			asked = detail
			return false, nil
		}
		_, err = loop.Start(w.Context(), o)
		equal(w, errors.Is(err, loop.ErrDeclined), true)
		equal(w, asked, "check from the plan: touch ran")
	})
}

func TestACommandThatCouldNotRunCanBeMendedInThePlan(t *testing.T) {
	scenario(t, files{"PLAN.md": planChecking("true && no-such-program", "One")}, func(w *world) {
		w.Has(w.run(event.ExitSetup), "cannot run")
		w.Commit(files{"PLAN.md": planChecking("test -e PLAN.md", "One")})
		w.Has(w.run(0), "Name:test -e PLAN.md")
	})
}

func TestATaskMayMoveAProjectToAnotherFolder(t *testing.T) {
	project := files{"PLAN.md": checklist("Move it"), "old/go.mod": "module a\n", "old/a.go": "package a\n"}
	scenario(t, project, func(w *world) {
		w.Agent(shell("mv old new"), finish("Done."))
		w.Has(w.run(0, "--skip-check", "go test ./..."), "Name:old: go vet ./...", "Name:new: go vet ./...")
	})
}
