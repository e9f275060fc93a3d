//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
	"ralph/plan"
)

func drafted(titles ...string) plan.Draft {
	d := plan.Draft{ProjectName: "Shop", BranchName: "ralph/shop"}
	for i, title := range titles {
		d.UserStories = append(d.UserStories, plan.Story{
			ID: fmt.Sprintf("US-%03d", i+1), Title: title, Description: "Build it.", AcceptanceCriteria: []string{fileOf(title) + " exists"}, Priority: i + 1,
		})
	}
	return d
}

func submit(titles ...string) reply { return rehearsal.Use("submit_plan", drafted(titles...)) }

var threeQuestions = rehearsal.Use("ask_questions", map[string][]event.Inquiry{"questions": {
	{Question: "Which store?", Options: []string{"SQLite", "Files"}},
	{Question: "Which users?", Options: []string{"Staff", "Guests", "Everybody"}},
	{Question: "Which look?", Options: []string{"Plain", "Bright"}},
}})

// planner makes every session of the planner go through these turns.
func (m *model) planner(turns ...reply) {
	m.cast(event.Planner, func(r request) reply { return r.Play(turns...) })
}

func TestBareRalphGoesFromAGoalToAFinishedRunOnOneScreen(t *testing.T) {
	w := newWorld(t, files{"README.md": "A shop."})
	w.cast(event.Planner, func(r request) reply {
		if strings.Contains(r.Prompt, "Add a third") {
			return r.Play(submit("One", "Two", "Three"))
		}
		return r.Play(threeQuestions, submit("One", "Two"))
	})
	screen := w.open("--model-plan", "claude-sonnet-4", "--model-run", "claude-opus-4.5", "--format", "checklist")
	screen.shows("What would you like to accomplish?").press("Sell lamps").shows("Sell lamps").press(enter)
	screen.shows("Which store?").press("1A, 2C, 3B").shows("1A, 2C, 3B").press(enter)
	screen.shows("Proposed plan", "2 tasks").press("c").shows("What should change?").press("Add a third").shows("Add a third").press(enter)
	screen.shows("Proposed plan", "3 tasks").press("x").shows("2 tasks")
	equal(t, w.git("status", "--porcelain")+w.sessions(), "")
	w.has(screen.press("y").shows("2/2 done").press("q").closes(0), "The plan is in PLAN.md", "2 of 2 tasks done on ralph/shop")

	asked := w.requests(event.Planner)
	w.has(asked[0].Prompt, "Sell lamps")
	w.has(asked[1].Last, "Which store? SQLite\nWhich users? Everybody\nWhich look? Bright")
	w.has(asked[2].Prompt, "Which look? Bright", `"title": "Two"`)
	equal(t, w.sessions()+" "+asked[0].Model+" "+w.requests(event.Executor)[0].Model, "Two,Three claude-sonnet-4 claude-opus-4.5")
	w.has(w.git("show", "HEAD:PLAN.md"), "- [x] US-003: Three")
}

func TestAnInterruptedInterviewKeepsItsGoalAndItsAnswers(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	w.planner(threeQuestions, submit("One"))
	screen := w.open("plan", "Sell lamps").shows("Which store?").press("Postgres").shows("Postgres").press(enter)
	screen.shows("2 of 3").press("\x03").closes(130)
	equal(t, w.git("status", "--porcelain"), "")

	w.planner(submit("One"))
	screen = w.open("plan").shows("What would you like to accomplish?", "Sell lamps").press(enter)
	screen.shows("2 of 3", "Postgres").press("\x1b[B").press(enter).shows("3 of 3").press(enter)
	w.has(screen.shows("Proposed plan").press("y").closes(0), "ralph run --file .ralph/prd.json")
	w.has(w.told(event.Planner), "- Which store? Postgres\n- Which users? Guests\n- Which look? Plain")
	equal(t, w.git("status", "--porcelain", "--untracked-files")+w.sessions(), "?? .ralph/prd.json")
}

func TestAPlansFaultsGoBackToThePlannerWhoCanNeitherAskNorWrite(t *testing.T) {
	w := newWorld(t, files{".ralph/prd.json": "mine", ".ralph/scripts/Build.sh": "true"})
	faulty, sound := drafted("One", "Two"), drafted("One")
	faulty.UserStories[0].AcceptanceCriteria = []string{"It works well", "ralph_verify(Deploy) passes"}
	faulty.UserStories[0].DependsOn, faulty.UserStories[1].DependsOn = []string{"US-002"}, []string{"US-001"}
	sound.UserStories[0].Notes = "Assumes SQLite."
	w.planner(shell("touch written"), threeQuestions, rehearsal.Use("submit_plan", faulty), rehearsal.Use("submit_plan", sound))
	w.has(w.ralph(2, "plan"), "there is no goal")
	w.has(w.ralph(0, "plan", "Sell lamps"), "1. One", "Assumes SQLite.", "ralph run --file .ralph/prd-2.json")
	w.has(w.told(event.Planner), "Nobody can answer", `vague criterion "It works well"`, "ralph_verify(Deploy), but there is no such script", "cycle")
	equal(t, w.git("status", "--porcelain"), "?? .ralph/prd-2.json")
}

func TestAPlanIsWrittenInTheFormatThatWasAskedFor(t *testing.T) {
	w := newWorld(t, files{"prd.md": "mine", "web/goal.txt": "Sell lamps"})
	w.dir = w.path("web")
	w.planner(submit("One", "Two"))
	for format, path := range map[string]string{"headings": "../PRD-2.md", "specs": "../.ralph/specs"} {
		w.has(w.ralph(0, "plan", "--format", format, "--file", "goal.txt", "Be brief"), "--file "+path)
		look := decode[report](w, "run", "--file", path, "--dry-run", "--json")
		equal(t, look.Format+" "+look.Tasks[0].Title+" "+look.Tasks[1].Title, format+" One Two")
	}
	w.has(w.told(event.Planner), "Be brief\n\nSell lamps")
	w.has(w.read("PROGRESS.md"), "## Completed")
	w.has(w.ralph(2, "plan", "--format", "prose", "Sell lamps"), "cannot be written as prose")
	equal(t, w.read("prd.md"), "mine")
}

func TestAPlannerThatFailsLeavesAClearErrorAndNoFile(t *testing.T) {
	t.Parallel()
	nonsense, huge := reply{Calls: []rehearsal.Call{{Name: "submit_plan", Arguments: "soon"}}}, submit(numbered(500)...)
	for name, c := range map[string]struct {
		always reply
		limit  string
		code   int
		says   string
	}{
		"nonsense":    {nonsense, "1", 2, "no plan that can be read"},
		"nothing":     {say("What a fine goal."), "1", 2, "handed in no plan"},
		"500 stories": {huge, "1", 2, "500 stories, and the limit is 50"},
		"silence":     {hang, "1s", 3, "--timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, files{"a": "a"})
			w.cast(event.Planner, func(request) reply { return c.always })
			w.has(w.ralph(c.code, "plan", "Sell lamps", "--timeout", c.limit), c.says)
			equal(t, w.git("status", "--porcelain"), "")
			equal(t, len(w.requests(event.Planner)) <= 10, true)
		})
	}
}

func TestATaskFileIsSplitOnceAndOldSpecsNeverStandInForANewTask(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	w.ralph(0, "init")
	w.commit(files{".ralph/tasks": "Create a function that calculates fibonacci numbers\n"})
	w.planner(submit("One"))
	w.has(w.ralph(0), "split into specs first", "(specs)")
	equal(t, w.git("ls-files", ".ralph/specs/0*"), ".ralph/specs/001-one.done\n.ralph/specs/001-one.md")
	w.has(w.read(".ralph/specs/001-one.md"), "## Overview", "## Acceptance Criteria\n\n- [ ] one.txt exists", "## Out of Scope")
	w.has(w.ralph(0), "Nothing to do")
	w.ralph(0, "--force")
	equal(t, w.sessions(), "One,One")

	w.git("switch", "--quiet", "main")
	w.has(w.ralph(0, "--iterations", "20"), "Nothing to do", "not merged here")
	equal(t, len(w.requests(event.Planner)), 1)

	w.git("switch", "--quiet", "-")
	w.write(files{".ralph/tasks": "Now the primes\n"})
	w.planner(submit("Two"))
	w.ralph(0)
	equal(t, w.sessions()+" "+w.read(".ralph/specs-2/001-two.done"), "One,One,Two ")
}

func TestGenerateSpecsOnlySplitsAndNoSDDOnlyRuns(t *testing.T) {
	w := newWorld(t, files{"my-task.md": "Build a shop\n", "small.md": "Say hello\n"})
	w.planner(submit("One"))
	w.has(w.ralph(2, "generate-specs"), "--file")
	w.has(w.ralph(0, "--sdd-model", "gpt-5", "--file", "my-task.md", "generate-specs"), "ralph run --specs .ralph/specs")
	w.has(w.ralph(0, "generate-specs", "--file", "my-task.md"), "split already")
	equal(t, w.sessions(), "")
	w.ralph(0, "--file", "my-task.md")
	w.has(w.ralph(0, "--file", "small.md", "--no-sdd"), "read as prose")
	equal(t, fmt.Sprint(w.sessions(), " ", len(w.requests(event.Planner)), " ", w.requests(event.Planner)[0].Model), "One,Say hello 1 gpt-5")
}
