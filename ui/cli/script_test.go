//go:build unix

package cli_test

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestScriptRunsOneCheckInAnyFolder(t *testing.T) {
	w := newWorld(t, looptest.Files{
		".ralph/scripts/Build": "#!/bin/sh\necho built in $(basename $PWD)", ".ralph/scripts/My lint.sh": "echo linted $(basename $PWD); exit 4",
		"my-project/.ralph/scripts/Test.sh": "echo tested $(basename $PWD)",
	})
	w.Has(w.Ralph(0, "script", "Build"), "built in project", "Build passed")
	w.Has(w.Ralph(0, "script", "Test", "--working-dir", "./my-project"), "tested my-project")
	w.Has(w.Ralph(0, "script", "build", "-w", "my-project"), "built in my-project")
	w.Has(w.Ralph(1, "script", "My lint", "-w", "my-project"), "linted my-project", "exit status 4")
	w.Has(w.Ralph(2, "script", "Biuld"), `"Build"`)
	w.Has(w.Ralph(2, "script", "Build", "-w", "nowhere"), "--working-dir", "nowhere")
}

func TestACriterionsScriptGatesItsOwnTaskAlone(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": "- [ ] One\n- [ ] Two\n  - [ ] ralph_verify(Two) passes\n", ".ralph/scripts/Two.sh": "test -e right || { echo right is missing; exit 1; }"})
	w.AgentAt("Two", rehearsal.Shell("touch wrong"), rehearsal.Finish("Done."), rehearsal.Shell("touch right"), rehearsal.Use("ralph_verify", rehearsal.Args{"name": "Two"}), rehearsal.Finish("Done."))
	w.Ralph(0, clitest.RunPlan("--check", "true")...)
	looptest.Equal(t, w.Sessions(), "One,Two")
	w.Has(w.Told(event.Executor), "right is missing", "Two passed")
}

func TestARunThatEndsOnARedCheckSaysHowToSeeAndMendIt(t *testing.T) {
	w := newWorld(t, nil)
	check := "cat " + w.Path("../mended")
	w.Commit(looptest.Files{"PLAN.md": looptest.Checklist("One"), ".ralph/config.json": `{"checks": ["` + check + `"]}`})
	w.Has(w.Ralph(1, clitest.RunPlan("-m", "gpt-4.1")...), "from main, with gpt-4.1", "`ralph script '"+check+"'` shows why")
	w.Has(w.Ralph(1, "script", check), "No such file")
	w.Write(looptest.Files{"../mended": ""})
	w.Ralph(0)
	w.Ralph(0, "rollback")
	w.Has(w.Ralph(0, "rollback", "--undo"), "The rollback is undone: 1 of 1 tasks done")
}
