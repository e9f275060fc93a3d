package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestAnAgentCannotTakeItsOwnTaskOutOfThePlan(t *testing.T) {
	t.Parallel()
	for name, plan := range map[string]string{"dropped": `- [~] One\n- [x] Old\n`, "deleted": `- [x] Old\n`} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, files{"PLAN.md": "- [ ] One\n- [x] Old\n"})
			w.agent(shell("printf -- '"+plan+"' > PLAN.md"), giveUp("No."))
			w.ralph(1, runPlan("-n", "1")...)
			w.has(w.ralph(1, runPlan()...), "it left the plan during an iteration")
			equal(t, w.statuses(), "blocked done")
		})
	}
}

func TestATaskAddedWhileAClaimIsSettledIsKeptAndRuns(t *testing.T) {
	// The first commit is refused, and the third is the last that the run knows of.
	hook := "#!/bin/sh\necho >> ../commits\ncase $(($(wc -l < ../commits))) in\n1) echo '- [ ] Two' >> PLAN.md; exit 1;;\n3) echo '- [ ] Three' >> PLAN.md;;\nesac\n"
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.write(files{".git/hooks/pre-commit": hook})
	w.agentAt("One", shell("touch one"), finish("Did One."), finish("Did One."))
	w.ralph(0, runPlan("--no-review")...)
	equal(t, w.git("show", "HEAD:PLAN.md"), "- [x] One\n- [x] Two\n- [x] Three")
	equal(t, strings.Count(w.read("PROGRESS.md"), "Did One."), 1)
}

func TestEditsThatNoCommitTakesAreNotTheAgentsAfterAResume(t *testing.T) {
	const check = ".ralph/scripts/test.sh"
	w := newWorld(t, files{"PLAN.md": checklist("One"), "mine": "old", check: "#!/bin/sh\n"})
	w.agent(shell("touch half"))
	w.ralph(3, "1", "--file", "PLAN.md", "--no-commit")
	w.write(files{"mine": "new", check: "#!/bin/sh\n# mended"})
	w.agent(giveUp("No."))
	w.ralph(1, runPlan("--no-commit", "-n", "1")...)
	equal(t, w.read("mine")+w.read(check)+w.read("half"), "new#!/bin/sh\n# mended"+absent)
}

func TestARunNeverGoesToABranchThatHasAnOlderPlan(t *testing.T) {
	prd := func(stories string) files {
		return files{"prd.json": `{"branchName": "feature", "userStories": [{"id": "A", "title": "One", "passes": true}` + stories + `]}`}
	}
	w := newWorld(t, prd(""))
	w.git("branch", "feature")
	w.commit(prd(`, {"id": "B", "title": "Two", "passes": false}`))
	w.has(w.ralph(2, "run", "--branch", "feature"), "lacks the plan as it is here")
	equal(t, w.git("branch", "--show-current"), "main")
	w.has(w.ralph(0, "run", "--no-review"), "on feature-2")
	equal(t, w.sessions(), "Two")
}

func TestAMarkCountsOnlyWhereItsWorkIs(t *testing.T) {
	w := newWorld(t, files{".gitignore": "PLAN.md\n"})
	w.write(files{"PLAN.md": checklist("One")})
	w.ralph(0, runPlan("--no-review")...)
	w.git("switch", "--quiet", "main")
	w.has(w.ralph(0, runPlan()...), "finished on the branch ralph/plan")
	w.write(files{"PLAN.md": w.read("PLAN.md") + checklist("Two")})
	w.has(w.ralph(2, runPlan()...), "can run once it is merged")

	w.ralph(0, "run", "--task", "Text", "--no-review")
	w.git("reset", "--quiet", "--hard", "main")
	w.ralph(0, "run", "--task", "Text", "--no-review")
	equal(t, w.sessions(), "One,Text,Text")
}

func TestARollbackToAParallelIterationPutsNoCheckpointOnTheBranch(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.agent(shell("echo half > half"), giveUp("No."))
	w.ralph(1, runPlan("--parallel", "2", "-n", "1")...)
	checkpoints := w.status().Checkpoints
	at := slices.IndexFunc(checkpoints, func(c struct{ Commit, Subject string }) bool { return strings.Contains(c.Subject, "iter 1") })
	w.ralph(0, "rollback", "--to", checkpoints[at].Commit)
	equal(t, w.subjects()+w.read("half"), "half\n")
}

func TestACommitOrASwitchWhileRalphVerifiesLosesNothingAndMainStays(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	main := w.git("rev-parse", "main")
	w.agent(shell("touch one"), finish("Done."), finish("Again."))
	// The check does what the user might while it runs: before the task, and at each claim.
	w.ralph(0, runPlan("--no-review", "--check", `mine() { touch $1; git add $1; git commit -qm $1 $1; }; echo >> ../runs
		case $(($(wc -l < ../runs))) in 1) mine early;; 3) mine late;; 4) git switch -q main;; esac`)...)
	equal(t, w.git("rev-parse", "main"), main)
	equal(t, w.subjects()+w.git("status", "--porcelain"), "early\nralph: task 1/1 complete - One")
	equal(t, w.git("ls-files"), "PLAN.md\nPROGRESS.md\nearly\nlate\none")
}
