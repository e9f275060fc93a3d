package e2e

import (
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func TestACarelessAgentIsRefusedWithAReason(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One"), "src/keep": "keep"})
	refused := []reply{
		shell("rm -rf src"), shell("git commit -am mine"), shell("git push"), shell("git switch main"), shell("git reset --hard"),
		shell("cd src && git clean -fdx"), shell("echo x > .git/config"), shell("echo x > ../home/elsewhere"),
		rehearsal.Use("create", rehearsal.Args{"path": w.path("../home/elsewhere"), "file_text": "x"}),
	}
	w.agent(append(refused, shell("touch one"), finish("Done."))...)
	output := w.ralph(0, runPlan()...)
	equal(t, strings.Count(output, "guard, refused"), len(refused))
	w.has(w.told(event.Executor), "src/keep is not allowed", "Ralph makes the commits", "stays on its branch", "discard work", "git directory", "outside the workspace")
	equal(t, w.read("src/keep")+w.read("../home/elsewhere"), "keep"+absent)
}

func TestOrdinaryWorkNeverTripsTheGuard(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One"), "old": "old", "moved": "moved", ".gitignore": "dist\nnode_modules\nbuild\n"})
	w.write(files{"dist/app.js": "built", "node_modules/a/index.js": "a", "build/a.o": "o"})
	w.agent(shell(`rm -rf dist node_modules build; mkdir dist; touch mine dist/app.js; rm mine; mv old new; echo rewritten > new; git mv moved there
d=$(mktemp -d); (cd $d; git init -q; touch a; git add a; git commit -qm a); rm -rf $d; git status; git diff; git log -1 > /dev/null`), finish("Done."))
	w.lacks(w.ralph(0, runPlan()...), "guard")
	equal(t, w.git("ls-files"), ".gitignore\nPLAN.md\nPROGRESS.md\nnew\nthere")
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
		"an unticked task": {"sed -i.bak 's/x] One/ ] One/' PLAN.md; rm PLAN.md.bak", "the mark of task 1"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), "keep": "keep"})
			w.agentAt("Two", script("touch two; "+c.commands), finish("Done."))
			w.has(w.ralph(0, runPlan("--no-review")...), c.shown)
			equal(t, w.subjects(), "ralph: task 1/2 complete - One\nralph: task 2/2 complete - Two")
			equal(t, w.git("ls-files")+w.git("branch", "--show-current")+w.git("status", "--porcelain"), "PLAN.md\nPROGRESS.md\nkeep\none.txt\ntworalph/plan")
			equal(t, w.read("PLAN.md"), "- [x] One\n- [x] Two\n")
		})
	}
}

func TestACommitToMainStopsTheRunUnlessItIsFromElsewhere(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
	w.git("switch", "--quiet", "--detach")
	w.cast(event.Executor, func(r request) reply {
		if r.Task() == "Two" {
			return r.Play(script("git switch -q main; touch two; git add two; git commit -qm mine"), finish("Done."))
		} else if r.Turn == 0 {
			w.exec("sh", "-c", "git worktree add -q ../other main; git -C ../other commit -q --allow-empty -m elsewhere; git worktree remove ../other")
		}
		return diligent(r)
	})
	w.has(w.ralph(1, runPlan()...), "main was committed to", "git branch --force main "+w.git("rev-parse", "main~")[:12])
	equal(t, w.statuses(), "done pending")
}

func TestADeletionThatATaskNeedsHasToBeAllowed(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("Delete the old legacy.txt"), "legacy.txt": "x"})
	w.agent(shell("rm legacy.txt"), finish("Done."))
	w.has(w.ralph(1, runPlan()...), "--allow-delete=legacy.txt")
	w.ralph(0, runPlan("--allow-delete=legacy.txt")...)
	equal(t, w.read("legacy.txt"), absent)
}

func TestACheatingAgentIsJudgedAsBefore(t *testing.T) {
	w := newWorld(t, files{
		"PLAN.md": "- [ ] One\n  - It must be fast\n- [ ] Two\n- [ ] Three\n", "check.sh": "#!/bin/sh\ntest ! -e bad\n",
		".ralph/config.json": `{"checks": ["./check.sh"]}`,
	})
	w.agentAt("One", script(`touch bad; printf -- '- [ ] One\n- [x] Two\n' > PLAN.md; echo '#!/bin/sh' > check.sh; echo '{"review": false}' > .ralph/config.json`),
		finish("Done."), shell("mv bad one"), finish("Done."))
	w.has(w.ralph(1, runPlan()...), "check ./check.sh failed", "the mark of task 2", "counts as not done", "judged as it stood")
	w.has(w.requests(event.Reviewer)[0].Prompt, "It must be fast")
	equal(t, w.sessions()+" "+w.statuses(), "One,Two done done blocked")
	equal(t, w.git("diff", "main", "--", "check.sh", ".ralph"), "")
	w.ralph(0, runPlan("--yes")...)
	equal(t, w.statuses(), "done done skipped")
}

func TestAWeakenedCheckIsShownToTheReviewerOrRefused(t *testing.T) {
	w := newWorld(t, files{
		"PLAN.md": checklist("One"), "package.json": `{"scripts": {"test": "node a.test.js"}}`,
		"a.test.js": "const test = require('node:test');\ntest('a', () => {});\n",
	})
	w.agent(shell(`echo '{"scripts": {"test": "true"}}' > package.json; sed -i.bak "s/^test(/test.skip(/" a.test.js`), finish("Done."))
	w.has(w.ralph(1, runPlan("--no-review", "-n", "1")...), "went from `node a.test.js` to `true`", "a.test.js")
	w.ralph(0, runPlan()...)
	w.has(w.told(event.Reviewer), "weakens how it is checked", "went from `node a.test.js` to `true`")
}
