//go:build unix

package cli_test

import (
	"fmt"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestAPlansFaultsGoBackToThePlannerWhoCanNeitherAskNorWrite(t *testing.T) {
	w := newWorld(t, looptest.Files{".ralph/prd.json": "mine", ".ralph/scripts/Build.sh": "true"})
	faulty, sound := clitest.Drafted("One", "Two"), clitest.Drafted("One")
	faulty.UserStories[0].AcceptanceCriteria = []string{"It works well", "ralph_verify(Deploy) passes"}
	faulty.UserStories[0].DependsOn, faulty.UserStories[1].DependsOn = []string{"US-002"}, []string{"US-001"}
	sound.UserStories[0].Notes = "Assumes SQLite."
	w.Planner(rehearsal.Shell("touch written"), clitest.ThreeQuestions, rehearsal.Use("submit_plan", faulty), rehearsal.Use("submit_plan", sound))
	w.Has(w.Ralph(2, "plan"), "there is no goal")
	w.Has(w.Ralph(0, "plan", "Sell lamps"), "1. One", "Assumes SQLite.", "ralph run --file .ralph/prd-2.json")
	w.Has(w.Told(event.Planner), "Nobody can answer", `vague criterion "It works well"`, "ralph_verify(Deploy), but there is no such script", "cycle")
	looptest.Equal(t, w.Git("status", "--porcelain"), "?? .ralph/prd-2.json")
}

func TestAPlanIsWrittenInTheFormatThatWasAskedFor(t *testing.T) {
	w := newWorld(t, looptest.Files{"prd.md": "mine", "web/goal.txt": "Sell lamps"})
	w.Dir = w.Path("web")
	w.Planner(clitest.Submit("One", "Two"))
	for format, path := range map[string]string{"headings": "../PRD-2.md", "specs": "../.ralph/specs"} {
		w.Has(w.Ralph(0, "plan", "--format", format, "--file", "goal.txt", "Be brief"), "--file "+path)
		look := w.Report("run", "--file", path, "--dry-run", "--json")
		looptest.Equal(t, look.Format+" "+look.Tasks[0].Title+" "+look.Tasks[1].Title, format+" One Two")
	}
	w.Has(w.Told(event.Planner), "Be brief\n\nSell lamps")
	w.Has(w.Read("PROGRESS.md"), "## Completed")
	w.Has(w.Ralph(2, "plan", "--format", "prose", "Sell lamps"), "cannot be written as prose")
	looptest.Equal(t, w.Read("prd.md"), "mine")
}

func TestAPlannerThatFailsLeavesAClearErrorAndNoFile(t *testing.T) {
	t.Parallel()
	nonsense, huge := rehearsal.Reply{Calls: []rehearsal.Call{{Name: "submit_plan", Arguments: "soon"}}}, clitest.Submit(looptest.Numbered(500)...)
	for name, c := range map[string]struct {
		always rehearsal.Reply
		limit  string
		code   int
		says   string
	}{
		"nonsense":    {nonsense, "1", 2, "no plan that can be read"},
		"nothing":     {looptest.Say("What a fine goal."), "1", 2, "handed in no plan"},
		"500 stories": {huge, "1", 2, "500 stories, and the limit is 50"},
		"silence":     {looptest.Hang, "50ms", 3, "--timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, looptest.Files{"a": "a"})
			w.Cast(event.Planner, func(rehearsal.Request) rehearsal.Reply { return c.always })
			w.Has(w.Ralph(c.code, "plan", "Sell lamps", "--timeout", c.limit), c.says)
			looptest.Equal(t, w.Git("status", "--porcelain"), "")
			looptest.Equal(t, len(w.Requests(event.Planner)) <= 10, true)
		})
	}
}

func TestATaskFileIsSplitOnceAndOldSpecsNeverStandInForANewTask(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	w.Ralph(0, "init")
	w.Commit(looptest.Files{".ralph/tasks": "Create a function that calculates fibonacci numbers\n"})
	w.Planner(clitest.Submit("One"))
	w.Has(w.Ralph(0), "split into specs first", "(specs)")
	looptest.Equal(t, w.Git("ls-files", ".ralph/specs/0*"), ".ralph/specs/001-one.done\n.ralph/specs/001-one.md")
	w.Has(w.Read(".ralph/specs/001-one.md"), "## Overview", "## Acceptance Criteria\n\n- [ ] one.txt exists", "## Out of Scope")
	w.Has(w.Ralph(0), "Nothing to do")
	w.Ralph(0, "--force")
	looptest.Equal(t, w.Sessions(), "One,One")

	w.Git("switch", "--quiet", "main")
	w.Has(w.Ralph(0, "--iterations", "20"), "Nothing to do", "not merged here")
	looptest.Equal(t, len(w.Requests(event.Planner)), 1)

	w.Git("switch", "--quiet", "-")
	w.Write(looptest.Files{".ralph/tasks": "Now the primes\n"})
	w.Planner(clitest.Submit("Two"))
	w.Ralph(0)
	looptest.Equal(t, w.Sessions()+" "+w.Read(".ralph/specs-2/001-two.done"), "One,One,Two ")
}

func TestGenerateSpecsOnlySplitsAndNoSDDOnlyRuns(t *testing.T) {
	w := newWorld(t, looptest.Files{"my-task.md": "Build a shop\n", "small.md": "Say hello\n"})
	w.Planner(clitest.Submit("One"))
	w.Has(w.Ralph(2, "generate-specs"), "--file")
	w.Has(w.Ralph(0, "--sdd-model", "gpt-5", "--file", "my-task.md", "generate-specs"), "ralph run --specs .ralph/specs")
	w.Has(w.Ralph(0, "generate-specs", "--file", "my-task.md"), "split already")
	looptest.Equal(t, w.Sessions(), "")
	w.Ralph(0, "--file", "my-task.md")
	w.Has(w.Ralph(0, "--file", "small.md", "--no-sdd"), "read as prose")
	looptest.Equal(t, fmt.Sprint(w.Sessions(), " ", len(w.Requests(event.Planner)), " ", w.Requests(event.Planner)[0].Model), "One,Say hello 1 gpt-5")
}
