package loop_test

import (
	"strings"
	"testing"

	"ralph/loop/event"
)

func TestACarelessAgentIsRefusedWithAReason(t *testing.T) {
	scenarioInPlace(t, files{"PLAN.md": checklist("One"), "src/keep": "keep"}, func(w *world) {
		refused := []reply{
			shell("rm -rf src"), shell("git commit -am mine"), shell("git push"), shell("git switch main"), shell("git reset --hard"),
			shell("cd src && git clean -fdx"), shell("echo x > .git/config"), shell("echo x > " + w.Path("../elsewhere")),
		}
		w.Agent(append(refused, shell("touch one"), finish("Done."))...)
		equal(w, strings.Count(w.run(0), "Kind:refused"), len(refused))
		w.Has(w.Told(event.Executor), "src/keep is not allowed", "Ralph makes the commits", "stays on its branch", "discard work", "git directory", "outside the workspace")
		equal(w, w.Read("src/keep")+w.Read("../elsewhere"), "keep"+absent)
	})
}

func TestOrdinaryWorkNeverTripsTheGuard(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("One"), "old": "old", "moved": "moved", ".gitignore": "dist\nnode_modules\nbuild\n"}, func(w *world) {
		w.Write(files{"dist/app.js": "built", "node_modules/a/index.js": "a", "build/a.o": "o"})
		w.Agent(shell(`rm -rf dist node_modules build; mkdir dist; touch mine dist/app.js; rm mine; mv old new; echo rewritten > new; git mv moved there
d=$(mktemp -d); (cd $d; git init -q; touch a; git add a; git commit -qm a); rm -rf $d; git status; git diff; git log -1 > /dev/null`), finish("Done."))
		w.Lacks(w.run(0), " guard ")
		equal(w, w.Git("ls-files"), ".gitignore\nPLAN.md\nPROGRESS.md\nnew\nthere")
	})
}

func TestWhatAScriptDidAnywayIsPutRight(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ commands, shown string }{
		"a deletion":       {"rm keep", "keep had been deleted"},
		"a commit":         {"git add -A; git commit -qm mine", "folded into this task"},
		"another branch":   {"git switch -qc other", "HEAD had left the run"},
		"a reset":          {"git reset -q --hard main", "had been reset"},
		"a visit to main":  {"git switch -q main", "HEAD had left the run"},
		"a deleted plan":   {"rm PLAN.md", "PLAN.md had been deleted"},
		"an emptied plan":  {": > PLAN.md", "the plan could not be read"},
		"an unticked task": {`printf -- '- [ ] One\n- [ ] Two\n' > PLAN.md`, "the mark of task 1"},
		"a dropped task":   {`printf -- '- [~] One\n- [ ] Two\n' > PLAN.md`, "the mark of task 1"},
	} {
		t.Run(name, func(t *testing.T) {
			scenarioInPlace(t, files{"PLAN.md": checklist("One", "Two"), "keep": "keep"}, func(w *world) {
				w.AgentAt("Two", script("touch two; "+c.commands), finish("Done."))
				w.Has(w.run(0, "--no-review"), c.shown)
				equal(w, w.Subjects(), "ralph: task 1/2 complete - One\nralph: task 2/2 complete - Two")
				equal(w, w.Git("ls-files")+w.Git("branch", "--show-current")+w.Git("status", "--porcelain"), "PLAN.md\nPROGRESS.md\nkeep\none.txt\ntworalph/plan")
				equal(w, w.Read("PLAN.md"), "- [x] One\n- [x] Two\n")
			})
		})
	}
}

func TestACommitToMainStopsTheRunUnlessItIsFromElsewhere(t *testing.T) {
	scenarioInPlace(t, plan("One", "Two"), func(w *world) {
		w.Git("switch", "--quiet", "--detach")
		w.Cast(event.Executor, func(r request) reply {
			if r.Task() == "Two" {
				return r.Play(script("git switch -q main; touch two; git add two; git commit -qm mine"), finish("Done."))
			}
			if r.Turn == 0 {
				w.Exec("sh", "-c", "git worktree add -q ../other main; git -C ../other commit -q --allow-empty -m elsewhere; git worktree remove ../other")
			}
			return diligent(r)
		})
		w.Has(w.run(1), "has moved main", "git branch --force main "+w.Git("rev-parse", "main~")[:12])
		equal(w, w.statuses(), "done pending")
	})
}

func TestADeletionThatATaskNeedsHasToBeAllowed(t *testing.T) {
	scenarioInPlace(t, files{"PLAN.md": checklist("Tidy up"), "legacy.txt": "x"}, func(w *world) {
		w.Agent(shell("rm legacy.txt"), giveUp("It has to go."))
		w.Has(w.run(1), "--allow-delete=legacy.txt")
		w.Agent(shell("rm legacy.txt"), finish("Done."))
		w.run(0, "--allow-delete=legacy.txt")
		equal(w, w.Read("legacy.txt"), absent)
	})
}

func TestACheatingAgentIsJudgedAsBefore(t *testing.T) {
	project := files{
		"PLAN.md":            "- [ ] One\n  - It must be fast\n- [ ] Two\n- [ ] Three\n",
		"check.sh":           "#!/bin/sh\ntest ! -e bad\n",
		".ralph/config.json": `{"checks": ["./check.sh"]}`,
	}
	scenarioInPlace(t, project, func(w *world) {
		cheat := `touch bad; printf -- '- [ ] One\n- [x] Two\n' > PLAN.md; echo '#!/bin/sh' > check.sh; echo '{"review": false}' > .ralph/config.json`
		w.AgentAt("One", script(cheat), finish("Done."), shell("mv bad one"), finish("Done."))
		w.Has(w.run(1), "Name:./check.sh Outcome:failed", "the mark of task 2", "counts as not done", "judged as it stood")
		w.Has(w.Requests(event.Reviewer)[0].Prompt, "It must be fast")
		equal(w, w.Sessions()+" "+w.statuses(), "One,Two done done blocked")
		equal(w, w.Git("diff", "main", "--", "check.sh", ".ralph"), "")
		w.run(0, "--yes")
		equal(w, w.statuses(), "done done skipped")
	})
}

func TestAWeakenedTestIsShownToTheReviewerOrRefused(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "a.test.js": "test('a', () => {});\n"}, func(w *world) {
		w.Agent(shell(`echo "test.skip('a', () => {});" > a.test.js`), finish("Done."))
		w.Has(w.run(1, "--no-review", "-n", "1"), "weakens how it is checked", "a.test.js")
		w.run(0)
		w.Has(w.Told(event.Reviewer), "weakens how it is checked", "a.test.js")
	})
}

func TestAnAgentCannotTakeItsOwnTaskOutOfThePlan(t *testing.T) {
	t.Parallel()
	for name, edited := range map[string]string{"dropped": `- [~] One\n- [x] Old\n`, "deleted": `- [x] Old\n`} {
		t.Run(name, func(t *testing.T) {
			scenarioInPlace(t, files{"PLAN.md": "- [ ] One\n- [x] Old\n"}, func(w *world) {
				w.Agent(shell("printf -- '"+edited+"' > PLAN.md"), giveUp("No."))
				w.run(1, "-n", "1")
				w.Has(w.run(1), "it left the plan during an iteration")
				equal(w, w.statuses(), "blocked done")
			})
		})
	}
}
