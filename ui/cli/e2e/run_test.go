package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func TestTenTasksBecomeTenVerifiedCommitsAndMainStays(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist(numbered(10)...)})
	main := w.git("rev-parse", "main")
	w.has(w.ralph(0, runPlan("--check", "true")...), "10 of 10 tasks done on ralph/plan", "Limits: 10 iterations")
	var want []string
	for i, task := range numbered(10) {
		want = append(want, fmt.Sprintf("ralph: task %d/10 complete - %s", i+1, task))
	}
	equal(t, w.subjects(), strings.Join(want, "\n"))
	equal(t, w.git("rev-parse", "main"), main)
	equal(t, w.git("status", "--porcelain"), "")
	equal(t, w.git("show", "--name-only", "--format=", "HEAD"), "PLAN.md\nPROGRESS.md\npart-10.txt")
	equal(t, w.read("PLAN.md"), strings.ReplaceAll(checklist(numbered(10)...), "[ ]", "[x]"))
	w.has(w.git("log", "-1", "--format=%(trailers)"), "Ralph-Run: ", "Ralph-Task: ", "Ralph-Iteration: 1")
	w.has(w.git("for-each-ref", "--format=%(subject)", "refs/ralph"), "ralph: task 2/10 iter 1 - Did Part 2.")
	w.has(w.read("PROGRESS.md"), "## Completed", "Did Part 10.")
	equal(t, len(w.requests(event.Executor)), 20)
	equal(t, len(w.requests(event.Reviewer)), 10)
	w.lacks(w.requests(event.Executor)[0].Prompt, "Part 2")
	w.has(w.ralph(0, runPlan()...), "Nothing to do")
}

func TestJSONIsOneEventALineAndTokensAreCopilotsOwn(t *testing.T) {
	w := newWorld(t, files{"prd.json": `{"branchName": "ralph/greet", "userStories": [{"id": "US-1", "title": "Greet", "passes": false}]}`})
	work := shell("touch greet").And(finish("Done."))
	work.Usage = &rehearsal.Usage{Input: 100, Cached: 900, Output: 7}
	w.agent(work)
	p := w.start("run", "--file", "prd.json", "--json", "--no-review")
	p.exits(0)
	var types []string
	for line := range strings.Lines(p.stdout.String()) {
		var e struct {
			Type string
			Time time.Time
		}
		w.must(json.Unmarshal([]byte(line), &e))
		equal(t, e.Time.IsZero(), false)
		types = append(types, e.Type)
	}
	equal(t, types[0]+" "+types[len(types)-1], "run_started run_ended")
	s := w.status()
	equal(t, fmt.Sprint(s.Branch, s.Tokens, s.Tasks[0].Unverified), "ralph/greet{100 900 7} true")
	w.has(w.read("prd.json"), `"passes": true`)
	w.has(w.read("PROGRESS.md"), "unverified")
}

func TestATaskRunsInARepositoryWithNoCommit(t *testing.T) {
	w := newWorld(t, nil)
	w.ralph(0, "run", "--task", "Say hello")
	equal(t, w.git("ls-files"), "PROGRESS.md\nsay-hello.txt")
	equal(t, w.git("branch", "--format=%(refname:short)"), "ralph/say-hello")
	w.ralph(0, "rollback", "--all")
	equal(t, w.read("say-hello.txt"), absent)
}

func TestAnUntrackedPlanTravelsWithTheFirstTask(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	w.write(files{"PLAN.md": checklist("One"), "notes.txt": "mine"})
	w.ralph(0, runPlan()...)
	equal(t, w.git("show", "--name-only", "--format=", "HEAD"), "PLAN.md\nPROGRESS.md\none.txt")
	equal(t, w.git("status", "--porcelain"), "?? notes.txt")
}

func TestAFailedCheckGoesBackIntoTheSameConversation(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.agent(shell("touch bad one"), finish("Done."), shell("rm bad"), finish("Mended."))
	w.ralph(0, runPlan("--check", "if test -e bad; then echo bad is there; exit 1; fi")...)
	equal(t, w.sessions(), "One")
	w.has(w.told(event.Executor), "bad is there")
	equal(t, len(w.requests(event.Reviewer)), 1)
}

func TestNothingButAVerifiedClaimMarksATaskDone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		agent    []reply
		reviewer reply
		flags    []string
	}{
		"a red check":                 {[]reply{shell("touch bad"), finish("Done."), finish("Done."), finish("Done.")}, judge(true, ""), nil},
		"a failed review":             {[]reply{shell("touch one"), finish("Done.")}, judge(false, "No."), nil},
		"no verdict":                  {[]reply{shell("touch one"), finish("Done.")}, say("Looks good, I pass it."), nil},
		"a pass with an unmet point":  {[]reply{shell("touch one"), finish("Done.")}, judge(true, "", event.Judgement{Criterion: "c", Result: event.Unmet}), nil},
		"a mention of the marker":     {[]reply{shell("touch one"), say("I must not yet print <promise>COMPLETE</promise>")}, judge(true, ""), nil},
		"no change and no reviewer":   {[]reply{finish("Done.")}, judge(true, ""), []string{"--no-review"}},
		"a ticked box on a red check": {[]reply{shell("touch bad; echo '- [x] One' > PLAN.md")}, judge(true, ""), nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, files{"PLAN.md": checklist("One")})
			w.agent(c.agent...)
			w.cast(event.Reviewer, func(r request) reply { return r.Play(c.reviewer) })
			w.ralph(1, runPlan(append(c.flags, "-n", "1", "--check", "test ! -e bad")...)...)
			equal(t, w.statuses()+w.subjects()+w.read("PLAN.md"), "failed"+checklist("One"))
		})
	}
}

func TestTheOtherToolsSignalsAreClaims(t *testing.T) {
	const story = `{"userStories": [{"id": "US-1", "title": "One", "passes": false}]}`
	w := newWorld(t, files{"prd.json": strings.Replace(story, "}]", `}, {"id": "US-2", "title": "Two"}, {"id": "US-3", "title": "Three"}, {"id": "US-4", "title": "Four"}]`, 1)})
	w.cast(event.Executor, func(r request) reply {
		return r.Play(shell("touch "+r.Task()), map[string]reply{
			"One":   shell("sed -i.bak s/false/true/ prd.json; rm prd.json.bak"),
			"Two":   say("All done.\n<promise>COMPLETE</promise>"),
			"Three": shell("touch DONE"),
			"Four":  rehearsal.Use("update_story", json.RawMessage(`{"id": "US-4", "passes": true}`)),
		}[r.Task()])
	})
	w.ralph(0, "run", "--file", "prd.json")
	equal(t, w.sessions(), "One,Two,Three,Four")
	equal(t, len(w.requests(event.Reviewer)), 4)
	equal(t, w.read("DONE"), absent)
}

func TestTheReviewersNotesReachTheNextIterationAndProgress(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
	w.agent(shell("date +%N >> work"), finish("Done.", "Use tabs."))
	w.cast(event.Reviewer, func(request) reply {
		if len(w.requests(event.Reviewer)) == 1 {
			return judge(false, "Name the file better.")
		}
		return judge(true, "", event.Judgement{Criterion: "Looks good on a phone", Result: event.NeedsPerson})
	})
	w.has(w.ralph(0, runPlan()...), "for you to judge: Looks good on a phone")
	requests := w.requests(event.Executor)
	w.has(requests[2].Prompt, "Name the file better.", "already in the tree, in work")
	w.has(requests[4].Prompt, "Use tabs.")
	w.has(w.read("PROGRESS.md"), "Name the file better.")
	w.has(w.requests(event.Reviewer)[0].Prompt, "+++ b/work")
}

func TestALargeDiffIsListedForTheReviewerWhoCannotWrite(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.agent(shell("seq 20000 > big"), finish("Done."))
	w.cast(event.Reviewer, func(r request) reply {
		return r.Play(rehearsal.Use("read_diff", json.RawMessage(`{"path": "big", "page": 2}`)), shell("touch reviewed"), judge(true, ""))
	})
	w.ralph(0, runPlan()...)
	w.has(w.told(event.Reviewer), "big (added, +20000 -0)", "+4000\n", "[page 2 of 8]")
	equal(t, w.read("reviewed"), absent)
}

func TestACheckThatWasRedAtTheStartNeedsTheReviewerAndStillEndsInOne(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.has(w.ralph(1, runPlan("--check", "echo old fault; false")...), "is red")
	equal(t, w.statuses(), "done")
	w.has(w.told(event.Executor), "failed before the run began", "old fault")
	w.has(w.told(event.Reviewer), "already failed before the run")
}

func TestChecksAreFoundAgainAtEachClaimAndNeverLost(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
	w.cast(event.Executor, func(r request) reply {
		return r.Play(shell(map[string]string{"One": `echo '{"scripts": {"test": "test ! -e bad"}}' > package.json`, "Two": "touch bad; rm package.json"}[r.Task()]), finish("Done."))
	})
	w.has(w.ralph(1, runPlan("-n", "1")...), "check npm test passed", "check npm test failed")
	equal(t, w.statuses(), "done failed")
}

func TestAFlakyCheckIsShownAndAChecksLitterIsNotCommitted(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.agent(shell("touch one"), finish("Done."), finish("Again."))
	w.has(w.ralph(0, runPlan("--check", "date +%N > report.xml; echo >> ../runs; test $(wc -l < ../runs) != 2")...), "flaky")
	equal(t, w.git("ls-files"), "PLAN.md\nPROGRESS.md\none")
}

func TestTheRunThatAPlanGoesOnWithFollowsFromItsBranch(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One"), "other.md": checklist("Other")})
	w.ralph(0, runPlan()...)
	w.write(files{"PLAN.md": w.read("PLAN.md") + checklist("Two")})
	w.has(w.ralph(0, runPlan()...), "Resuming")
	w.has(w.ralph(0, "run", "--file", "other.md"), "on ralph/other, from ralph/plan")
	w.ralph(0, "rollback", "--all")
	equal(t, w.git("rev-parse", "HEAD"), w.git("rev-parse", "ralph/plan"))
	w.git("switch", "--quiet", "main")
	w.has(w.ralph(0, runPlan()...), "finished on the branch ralph/plan", "--redo")
	w.has(w.ralph(0, runPlan("--redo")...), "on ralph/plan-2")
	equal(t, w.sessions(), "One,Two,Other,One")
}

func TestBadSetUpIsExitTwoWithTheFixAndNoBranch(t *testing.T) {
	t.Parallel()
	env := func(entries ...string) func(*world) { return func(w *world) { w.env = append(w.env, entries...) } }
	put := func(texts files) func(*world) { return func(w *world) { w.write(texts) } }
	for name, c := range map[string]struct {
		arrange func(*world)
		args    []string
		says    string
	}{
		"no repository":   {func(w *world) { w.dir = w.home }, runPlan(), "git init"},
		"no identity":     {put(files{"../home/.gitconfig": ""}), runPlan(), "git config --global user.name"},
		"no plan":         {env(), []string{"run", "--file", "nope.md"}, "nope.md"},
		"an empty plan":   {put(files{"empty.md": ""}), []string{"run", "--file", "empty.md"}, "has no tasks"},
		"broken JSON":     {put(files{"prd.json": "{\n \"userStories\": [,\n"}), []string{"run", "--file", "prd.json"}, "prd.json:2:18"},
		"an unknown flag": {env(), runPlan("--fast"), "--fast"},
		"main":            {env(), runPlan("--branch", "main"), "never on main"},
		"a missing check": {env(), runPlan("--check", "no-such-program test"), "--skip-check"},
		"edits":           {put(files{"a": "edited"}), runPlan(), "--yes"},
		"a merge":         {put(files{".git/MERGE_HEAD": "x"}), runPlan(), "git merge --abort"},
		"signed out": {func(w *world) {
			// Online, Copilot could call home. This keeps it on the loopback address.
			proxy := httptest.NewServer(http.NotFoundHandler())
			w.Cleanup(proxy.Close)
			env("COPILOT_PROVIDER_BASE_URL=", "COPILOT_OFFLINE=", "HTTPS_PROXY="+proxy.URL, "https_proxy="+proxy.URL)(w)
		}, runPlan(), "copilot login"},
		"offline": {env("COPILOT_PROVIDER_BASE_URL="), runPlan(), "COPILOT_OFFLINE is set"},
		"no pytest": {func(w *world) {
			w.write(files{"pyproject.toml": "", "tests/test_a.py": "", "../home/python3": "#!/bin/sh\nexit 1\n"})
			env("PATH=" + w.home + ":" + os.Getenv("PATH"))(w)
		}, runPlan(), "pytest (for python3) was not found"},
		"no Copilot": {func(w *world) {
			git := w.exec("which", "git")
			w.must(os.Symlink(git, w.path("../home/git")))
			env("COPILOT_CLI_PATH=", "PATH="+w.home)(w)
		}, runPlan(), "npm install -g @github/copilot@"},
		"an old Copilot": {func(w *world) {
			w.write(files{"../home/copilot": "#!/bin/sh\ntest $1 = --version && echo 0.0.330\n"})
			env("COPILOT_CLI_PATH=" + w.path("../home/copilot"))(w)
		}, runPlan(), "0.0.330"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, files{"PLAN.md": checklist("One"), "a": "a"})
			c.arrange(w)
			w.has(w.ralph(2, c.args...), c.says)
			w.dir = w.root
			equal(t, w.git("for-each-ref", "--format=%(refname)"), "refs/heads/main")
			equal(t, w.sessions(), "")
		})
	}
}

func TestTheDemoTellsItsStory(t *testing.T) {
	w := newWorld(t, nil)
	w.env = append(w.env, "TMPDIR="+w.home)
	w.has(w.ralph(0, "demo", "--plain"), "a scripted model", "✗ check npm test failed", "✗ review", "3 of 3 tasks done")
}

func TestALeanSessionKeepsTheVendorsSafetyRulesAndTheProjectsInstructions(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), "AGENTS.md": "Indent with tabs.\n", ".github/copilot-instructions.md": "Write British English.\n"})
	w.agentAt("One", shell("echo Keep lines short. >> AGENTS.md"), finish("Done."))
	w.ralph(0, runPlan()...)
	for _, r := range w.heard {
		w.has(r.System, "<prohibited_actions>", "Indent with tabs.", "Write British English.")
	}
	w.has(w.requests(event.Executor)[2].System, "Keep lines short.")
}
