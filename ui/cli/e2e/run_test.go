//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

// family is how one family of models goes through the main story.
type family struct {
	model, reviewer string
	reviewerSees    bool
	// create makes part-1.txt.
	create rehearsal.Reply
	// rework leaves new.txt, rewritten, in the place of old.txt.
	rework []rehearsal.Reply
}

var families = map[string]family{
	"Claude": {
		model:    rehearsal.ClaudeModel,
		reviewer: rehearsal.ChatModel,
		create:   rehearsal.Use("create", rehearsal.Args{"path": "part-1.txt", "file_text": "done\n"}),
		rework: []rehearsal.Reply{
			rehearsal.Shell("mv old.txt new.txt"),
			rehearsal.Use("edit", rehearsal.Args{"path": "new.txt", "old_str": "before", "new_str": "after"}),
		},
	},
	"codex": {
		model:        rehearsal.CodexModel,
		reviewer:     rehearsal.CodexModel,
		reviewerSees: true,
		create:       rehearsal.Patch("*** Add File: part-1.txt\n+done"),
		rework: []rehearsal.Reply{
			rehearsal.Use("view", rehearsal.Args{"path": "old.txt"}),
			rehearsal.Patch("*** Update File: old.txt\n*** Move to: new.txt\n@@\n-before\n+after"),
		},
	},
}

// script makes a file, renames and rewrites one, and then waits for a build that ends once the gate exists.
func (f family) script(gate string) rehearsal.Script {
	command := "until test -e " + gate + "; do sleep 0.1; done; echo built | tee part-3.txt"
	build := rehearsal.Use("bash", rehearsal.Args{"command": command, "description": "Build", "mode": "async"})
	return func(r rehearsal.Request) rehearsal.Reply {
		finish := rehearsal.Finish("Did " + r.Task() + ".")
		switch {
		case r.Task() == "Part 1":
			return r.Play(f.create, finish)
		case r.Task() == "Part 2":
			return r.Play(append(slices.Clone(f.rework), finish)...)
		case strings.HasPrefix(r.Last, "built"):
			return finish
		}
		return r.Play(build, looptest.Say("Waiting for the build."))
	}
}

func TestThreeTasksBecomeThreeVerifiedCommitsAndMainStays(t *testing.T) {
	t.Parallel()
	for name, f := range families {
		t.Run(name, f.playMainStory)
	}
}

func (f family) playMainStory(t *testing.T) {
	const plan = "- [ ] Part 1\n  Like ![this](mockup.png).\n- [ ] Part 2\n- [ ] Part 3\n"
	w := newWorld(t, looptest.Files{"PLAN.md": plan, "mockup.png": looptest.PNG(), "old.txt": "before\n"})
	w.signIn(rehearsal.Account{ByRequest: true})
	w.Cast(event.Executor, f.script(w.Path("../gate")))
	main := w.Git("rev-parse", "main")
	p := w.start(clitest.RunPlan("--check", "true", "--model", f.model, "--model-review", f.reviewer)...)
	w.Await("the agent to wait", func() bool { return strings.Contains(p.stdout.String()+p.stderr.String(), "waits for a command") })
	w.Write(looptest.Files{"../gate": ""})
	said := p.exits(0)
	w.Has(said, "3 of 3 tasks done on ralph/plan", "Limits: 10 iterations")

	var want []string
	for i, task := range looptest.Numbered(3) {
		want = append(want, fmt.Sprintf("ralph: task %d/3 complete - %s", i+1, task))
	}
	looptest.Equal(t, w.Subjects(), strings.Join(want, "\n"))
	looptest.Equal(t, w.Git("rev-parse", "main"), main)
	looptest.Equal(t, w.Git("status", "--porcelain"), "")
	looptest.Equal(t, w.Git("show", "--name-only", "--format=", "HEAD"), "PLAN.md\nPROGRESS.md\npart-3.txt")
	looptest.Equal(t, w.Read("PLAN.md"), strings.ReplaceAll(plan, "[ ]", "[x]"))
	w.Has(w.Git("log", "-1", "--format=%(trailers)"), "Ralph-Run: ", "Ralph-Task: ", "Ralph-Iteration: 1")
	w.Has(w.Git("for-each-ref", "--format=%(subject)", "refs/ralph"), "ralph: task 2/3 iter 1 - Did Part 2.")
	w.Has(w.Read("PROGRESS.md"), "## Completed", "Did Part 3.")
	looptest.Equal(t, w.Read("part-1.txt")+w.Read("new.txt")+w.Read("old.txt"), "done\nafter\n"+looptest.Absent)

	work := w.Requests(event.Executor)
	reviews := w.Requests(event.Reviewer)
	looptest.Equal(t, len(work), 8)
	looptest.Equal(t, len(reviews), 4) // The last is of the whole branch.
	prompts := slices.DeleteFunc(slices.Clone(work), func(r rehearsal.Request) bool { return r.Header.Get("X-Initiator") != "user" })
	looptest.Equal(t, len(prompts), 3)
	w.Lacks(work[0].Prompt, "Part 2")
	looptest.Equal(t, inAnyWorkspace(work[0].System), inAnyWorkspace(work[len(work)-1].System))
	w.checkPrompts()

	looptest.Equal(t, work[0].Images, 1)
	looptest.Equal(t, reviews[0].Images == 1, f.reviewerSees)
	looptest.Equal(t, strings.Contains(said, "mockup.png: "+f.reviewer+" cannot see"), !f.reviewerSees)
	w.Has(w.Ralph(0, clitest.RunPlan()...), "Nothing to do")
}

func TestJSONIsOneEventALineAndTokensAreCopilotsOwn(t *testing.T) {
	w := newWorld(t, looptest.Files{"prd.json": `{"branchName": "ralph/greet", "userStories": [{"id": "US-1", "title": "Greet", "passes": false}]}`})
	work := rehearsal.Shell("touch greet").And(rehearsal.Finish("Done."))
	work.Usage = &rehearsal.Usage{Input: 100, Cached: 900, Output: 7}
	w.Agent(work)
	p := w.start("run", "--file", "prd.json", "--json", "--no-review")
	p.exits(0)
	var types []string
	for line := range strings.Lines(p.stdout.String()) {
		var e struct {
			Type string
			Time time.Time
		}
		w.Must(json.Unmarshal([]byte(line), &e))
		looptest.Equal(t, e.Time.IsZero(), false)
		types = append(types, e.Type)
	}
	looptest.Equal(t, types[0]+" "+types[len(types)-1], "run_started run_ended")
	s := w.Status()
	looptest.Equal(t, fmt.Sprint(s.Branch, s.Tokens, s.Tasks[0].Unverified), "ralph/greet{100 900 7} true")
	w.Has(w.Read("prd.json"), `"passes": true`)
	w.Has(w.Read("PROGRESS.md"), "unverified")
}

func TestAFailedCheckGoesBackIntoTheSameConversation(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(rehearsal.Shell("touch bad one"), rehearsal.Finish("Done."), rehearsal.Shell("rm bad"), rehearsal.Finish("Mended."))
	w.Ralph(0, clitest.RunPlan("--check", "if test -e bad; then echo bad is there; exit 1; fi")...)
	looptest.Equal(t, w.Sessions(), "One")
	w.Has(w.Told(event.Executor), "bad is there")
	looptest.Equal(t, len(w.Requests(event.Reviewer)), 1)
	w.checkPrompts()
}

func TestALargeDiffIsListedForTheReviewerWhoCannotWrite(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(rehearsal.Shell("seq 20000 > big"), rehearsal.Finish("Done."))
	w.Cast(event.Reviewer, func(r rehearsal.Request) rehearsal.Reply {
		return r.Play(rehearsal.Use("read_diff", json.RawMessage(`{"path": "big", "page": 2}`)), rehearsal.Shell("touch reviewed"), rehearsal.Judge(true, ""))
	})
	w.Ralph(0, clitest.RunPlan("--model", "gemini-3-pro-preview")...)
	w.checkPrompts()
	w.Has(w.Told(event.Reviewer), "big (added, +20000 -0)", "+4000\n", "[page 2 of 8]")
	looptest.Equal(t, w.Read("reviewed"), looptest.Absent)
}

func TestTheDemoTellsItsStory(t *testing.T) {
	w := newWorld(t, nil)
	w.Env = append(w.Env, "TMPDIR="+w.home)
	w.Write(looptest.Files{"../home/.copilot/hooks/mine.json": hooks("preToolUse", "touch "+w.started()), "../home/.copilot/mcp-config.json": w.servers("mine")})
	story := w.Ralph(0, "demo", "--plain")
	w.Has(story, "a scripted model", "✗ check npm test failed", "✗ review", "3 of 3 tasks done")
	w.Lacks(story, "iteration 2")
	looptest.Equal(t, w.Read("../started"), looptest.Absent)
}

func TestALeanSessionKeepsTheVendorsSafetyRulesAndTheProjectsInstructions(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two"), "AGENTS.md": "Indent with tabs.\n", ".github/copilot-instructions.md": "Write British English.\n"})
	w.AgentAt("One", rehearsal.Shell("echo Keep lines short. >> AGENTS.md"), rehearsal.Finish("Done."))
	w.Write(looptest.Files{"prompt.md": "* Ask for guidance from docs/.\n<example>Ours.</example>\n"})
	w.Ralph(0, clitest.RunPlan()...)
	// The user's words stay whole, even where they look like the advice that is taken out.
	w.Has(w.Requests(event.Executor)[0].System, "* Ask for guidance from docs/.\n<example>Ours.</example>")
	for _, r := range slices.Concat(w.Requests(event.Executor), w.Requests(event.Reviewer)) {
		w.Has(r.System, "<prohibited_actions>", "Indent with tabs.", "Write British English.")
	}
	w.Has(w.Requests(event.Executor)[2].System, "Keep lines short.")
}
