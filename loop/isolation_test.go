package loop_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"ralph/loop/event"
)

// during has the user do something once, after the first step of an agent that makes these replies.
func (w *world) during(do func(), replies ...reply) {
	done := false
	w.Cast(event.Executor, func(r request) reply {
		if r.Turn == 1 && !done {
			done = true
			do()
		}
		return r.Play(replies...)
	})
}

// commitHotfix commits one new file of the user's, and nothing else.
func (w *world) commitHotfix() {
	w.Write(files{"hotfix": "hotfix"})
	w.Git("add", "hotfix")
	w.Git("commit", "--quiet", "--message=mine: hotfix", "hotfix")
}

func TestWhatTheUserEditsDuringATaskStaysUncommittedWhateverBecomesOfTheTask(t *testing.T) {
	t.Parallel()
	for exit, ending := range map[event.Exit]reply{0: finish("Done."), 1: giveUp("No.")} {
		t.Run(fmt.Sprint(exit), func(t *testing.T) {
			scenario(t, files{"PLAN.md": checklist("One"), "mine": "old"}, func(w *world) {
				w.during(func() { w.Write(files{"mine": "my edit", "scratch": "my scratch"}) }, shell("touch one"), ending)
				w.run(exit, "-n", "1")
				equal(w, w.Read("mine")+", "+w.Read("scratch"), "my edit, my scratch")
				w.Lacks(w.Git("log", "--all", "--patch"), "my edit", "my scratch")
			})
		})
	}
}

func TestEditsFromBeforeTheRunStayAsTheyAreStagedOrNot(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "staged": "old", "unstaged": "old"}, func(w *world) {
		w.Write(files{"staged": "staged"})
		w.Git("add", "staged")
		w.Write(files{"staged": "staged, then edited", "unstaged": "unstaged", "untracked": "untracked"})
		before := w.Picture()
		w.Agent(script("touch one; rm untracked; git add -A; git commit -qm mine"), finish("Done."))
		w.run(0)
		equal(w, w.Git("status", "--porcelain"), "MM staged\n M unstaged\n?? untracked")
		w.rollBackTo(1)
		equal(w, w.Picture(), before)
	})
}

func TestAnUncommittedChangeToACheckScriptIsSaidNotToCount(t *testing.T) {
	const check = ".ralph/scripts/test.sh"
	scenario(t, files{"PLAN.md": checklist("One"), check: "#!/bin/sh\n"}, func(w *world) {
		w.Write(files{check: "#!/bin/sh\n# stricter\n"})
		w.Has(w.run(0), "Your uncommitted changes in "+check+" stay as they are")
	})
}

func TestAChangeToAnUntrackedFileOfTheUsersIsNeverDroppedBehindTheAgentsBack(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Write(files{"draft.go": "my draft"})
		w.Agent(shell("touch one; echo fixed > draft.go"), finish("Done."), giveUp("It needs draft.go."))
		w.run(1, "-n", "1")
		w.Has(w.Told(event.Executor), "Your change to draft.go was taken back")
		equal(w, w.Subjects()+w.Read("draft.go"), "my draft")
	})
}

func TestAnUntrackedFileThatTheTaskNamesIsAdoptedAndTheUsersVersionKept(t *testing.T) {
	scenario(t, plan("Finish draft.go"), func(w *world) {
		w.Write(files{"draft.go": "my draft"})
		w.Agent(shell("echo finished > draft.go"), finish("Done."))
		w.run(0)
		equal(w, w.Read("draft.go")+w.Git("status", "--porcelain"), "finished\n")
		w.Has(w.kept(), "my draft")
	})
}

func TestTheUsersCommitDuringATaskStaysACommit(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.during(w.commitHotfix, shell("touch one"), script("git add -A; git commit -qm agent"), finish("Done."))
		w.run(0)
		equal(w, w.Subjects(), "mine: hotfix\nralph: task 1/1 complete - One")
		equal(w, w.Git("show", "--name-only", "--format=", "HEAD"), "PLAN.md\nPROGRESS.md\none")
	})
}

func TestTheUsersCommitOutlastsATaskThatFails(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.during(w.commitHotfix, shell("touch one"), giveUp("No."))
		w.run(1, "-n", "1")
		equal(w, w.Subjects()+" "+w.Read("hotfix")+w.Read("one"), "mine: hotfix hotfix"+absent)
	})
}

func TestAHotfixOnMainDoesNotStopTheRun(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.during(func() {
			w.Git("switch", "--quiet", "main")
			w.commitHotfix()
			w.Git("switch", "--quiet", "ralph/plan")
		}, shell("touch one"), finish("Done."))
		w.run(0)
		equal(w, w.Git("log", "-1", "--format=%s", "main")+", "+w.Subjects(), "mine: hotfix, ralph: task 1/1 complete - One")
	})
}

func TestTheRunGoesOnWhileTheUserIsOnAnotherBranch(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.duringTaskOne(func() { w.Git("switch", "--quiet", "main") })
		w.run(0)
		equal(w, w.Git("branch", "--show-current")+w.Git("status", "--porcelain")+w.Read("one.txt"), "main"+absent)
		equal(w, w.Git("show", "ralph/plan:PLAN.md"), "- [x] One\n- [x] Two")
	})
}

func TestAnEditInTheWayHoldsTheBranchBackUntilItIsGone(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), "one.txt": "old\n"}, func(w *world) {
		w.duringTaskOne(func() { w.Write(files{"one.txt": "mine\n"}) })
		w.Has(w.run(1), "your edit to one.txt is in the way")
		equal(w, w.statuses()+w.Subjects()+w.Read("one.txt"), "done donemine\n")
		w.Git("stash", "--quiet")
		w.run(0)
		equal(w, w.Sessions()+" "+w.Read("one.txt")+w.Read("PLAN.md"), "One,Two done\n- [x] One\n- [x] Two\n")
	})
}

func TestTasksLandAgainOnCommitsThatTheUserMadeWhileTheBranchWasBehind(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), "one.txt": "old\n"}, func(w *world) {
		w.duringTaskOne(func() { w.Write(files{"one.txt": "mine\n"}) })
		w.run(1)
		w.Git("stash", "--quiet")
		w.commitHotfix()
		w.run(0)
		equal(w, w.Sessions(), "One,Two")
		equal(w, w.Subjects(), "mine: hotfix\nralph: task 1/2 complete - One\nralph: task 2/2 complete - Two")
	})
}

func TestAnEditThatGitOverlooksSurvivesAFailureALandingAndARollback(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("One", "Two"), "local.conf": "old"}, func(w *world) {
		w.Git("update-index", "--assume-unchanged", "local.conf")
		w.Write(files{"local.conf": "my hidden edit"})
		w.AgentAt("One", shell("touch half"), giveUp("No."))
		w.run(1, "-n", "1")
		w.rollBackTo(1)
		equal(w, w.Read("local.conf"), "my hidden edit")
	})
}

func TestARollbackOverAnEditThatGitOverlooksKeepsIt(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("One"), "one.txt": "old"}, func(w *world) {
		w.run(0)
		w.Git("update-index", "--assume-unchanged", "one.txt")
		w.Write(files{"one.txt": "my hidden edit"})
		w.rollBackTo(1)
		w.Has(w.Read("one.txt")+w.kept(), "my hidden edit")
	})
}

func TestAnUntrackedCloneOutlastsTheAgent(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.Exec("sh", "-c", "git init -q tool; cd tool; touch a; git add a; git commit -qm unpushed; find . -exec touch -t 199901010000 {} +")
		w.Agent(shell("rm -rf tool"), shell("touch one"), finish("Done."))
		w.run(0)
		equal(w, w.Git("-C", "tool", "log", "--format=%s"), "unpushed")
		equal(w, w.Git("ls-files"), "PLAN.md\nPROGRESS.md\none")
	})
}

func TestDataThatAnAgentStopsIgnoringIsNeitherCommittedNorRemoved(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("One", "Two"), ".gitignore": "data/\n"}, func(w *world) {
		for i := range 300 {
			w.Write(files{fmt.Sprint("data/", i): "row"})
		}
		w.Cast(event.Executor, func(r request) reply {
			if r.Task() == "One" {
				return r.Play(shell("echo '*.log' > .gitignore"), giveUp("No."))
			}
			return r.Play(shell("echo '*.tmp' > .gitignore"), finish("Done."))
		})
		w.run(1, "-n", "1")
		equal(w, w.statuses()+w.Exec("sh", "-c", "echo $(ls data | wc -l)"), "failed done300")
		w.Lacks(w.Git("log", "--all", "--name-only"), "data/")
	})
}

func TestAnEditToOneSpecSurvivesAnEmptyOneBesideIt(t *testing.T) {
	const spec = "# One\n\n## Acceptance criteria\n\n- [ ] It works\n"
	scenarioBothWays(t, files{"specs/001-one.md": spec}, func(w *world) {
		w.source.Paths = []string{"specs"}
		w.during(func() { w.Write(files{"specs/001-one.md": spec + "\nMy remark.\n", "specs/002-two.md": ""}) }, shell("touch one"), finish("Done."))
		w.runToEnd()
		if w.inPlace {
			w.Has(w.Read("specs/001-one.md")+w.kept(), "My remark.")
		} else {
			w.Has(w.Read("specs/001-one.md"), "My remark.")
		}
	})
}

func TestASecretThatAScriptCommitsIsUnderNoRef(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.Write(files{".env.local": "API_KEY=" + secret + "\n"})
		w.Agent(script("touch one; git add -A; git commit -qm mine"), finish("Done."))
		w.run(0)
		w.Lacks(w.Git("log", "--all", "--patch"), secret)
		w.Has(w.Read(".env.local"), secret)
	})
}

func TestASecretFromAFileInASubfolderIsMaskedAndStaysOutOfCommits(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("One"), ".gitignore": ".env\n", "api/main.js": ""}, func(w *world) {
		w.Write(files{"api/.env": "API_KEY=" + secret + "\n"})
		w.Agent(shell("cat api/.env; cp api/.env copy.txt; touch one"), finish("Used "+secret))
		said := w.run(0)
		w.Has(said, "API_KEY=***")
		w.Lacks(said+w.Git("log", "--all", "--patch"), secret)
	})
}

func TestLineEndingsThatGitWarnsOfAndAFolderThatBecomesALinkAreSaved(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("Move lib to src, and leave a link"), "lib/a": "a\n"}, func(w *world) {
		w.Git("config", "core.autocrlf", "true")
		w.Git("config", "core.safecrlf", "true")
		w.Agent(shell("echo unix > one; mv lib src; ln -s src lib"), finish("Done."))
		w.run(0)
		w.Has(w.Git("ls-files", "--stage"), "120000", "src/a")
		w.rollBackTo(1)
		equal(w, w.Git("ls-files"), "PLAN.md\nlib/a")
	})
}

func TestTheAgentUsesGitOnItsOwnWorkAndReachesNothingOfTheUsers(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "a": "a\n"}, func(w *world) {
		w.Git("init", "--quiet", "--bare", "../origin")
		w.Git("remote", "add", "origin", w.Path("../origin"))
		main := w.Git("rev-parse", "main")
		w.Agent(
			shell("echo wrong > a; git checkout -- a; echo right >> a; git stash; git stash pop; git commit -qam mine; git switch -c other"),
			script("git push origin HEAD:main; git push "+w.Root+" HEAD:refs/heads/stolen; git branch -f main; git tag v1"),
			finish("Done."))
		w.Lacks(w.run(0), "Kind:refused")
		equal(w, w.Read("a")+w.Subjects(), "a\nright\nralph: task 1/1 complete - One")
		equal(w, w.Git("rev-parse", "main")+w.Git("stash", "list")+w.Git("-C", "../origin", "for-each-ref"), main)
		equal(w, w.Git("for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/tags"), "main\nralph/plan")
	})
}

func TestWhatAnAgentDoesToThePlanAndItsJudgesInAWorkspaceIsTakenBack(t *testing.T) {
	project := files{"PLAN.md": checklist("One", "Two"), "check.sh": "#!/bin/sh\ntest ! -e bad\n", ".ralph/config.json": `{"checks": ["./check.sh"]}`}
	scenario(t, project, func(w *world) {
		cheat := `touch bad; printf -- '- [x] Two\n' > PLAN.md; echo '#!/bin/sh' > check.sh; echo '{"review": false}' > .ralph/config.json`
		w.AgentAt("One", script(cheat), finish("Done."), shell("mv bad one"), finish("Done."))
		w.Has(w.run(0), "Name:./check.sh Outcome:failed")
		equal(w, w.Sessions()+" "+w.Read("PLAN.md"), "One,Two - [x] One\n- [x] Two\n")
		equal(w, w.Git("diff", "main", "--", "check.sh", ".ralph"), "")
	})
}

func TestAnEditToTheRunningTaskIsObeyed(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.duringTaskOne(func() { w.Write(files{"PLAN.md": "- [ ] One\n  - It must be fast\n"}) })
		w.Lacks(w.run(0), "Kind:suspect")
		reviews := w.Requests(event.Reviewer)
		w.Has(reviews[len(reviews)-1].Prompt, "It must be fast")
		equal(w, w.Git("show", "HEAD:PLAN.md"), "- [x] One\n  - It must be fast")
	})
}

func TestADeletionThatTheTaskNamesNeedsNoYes(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("Delete the dead file app.txt"), "app.txt": "x"}, func(w *world) {
		w.Agent(shell("rm app.txt"), finish("Done."))
		w.run(0)
		equal(w, w.Read("app.txt")+w.Git("status", "--porcelain"), absent)
	})
}

func TestAnyOtherDeletionWaitsForOneYesWhileTheRunGoesOn(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), "legacy.txt": "x"}, func(w *world) {
		w.AgentAt("One", shell("rm legacy.txt; touch one"), finish("Done."))
		w.Has(w.run(1), "task 1 waits for your yes")
		equal(w, w.statuses()+w.Read("legacy.txt")+w.Read("one"), "waiting donex"+absent)
		w.run(1, "--yes")
		exit, _ := w.approve("one")
		equal(w, exit, event.ExitDone)
		equal(w, w.statuses()+w.Read("legacy.txt")+w.Read("one"), "done done"+absent)
		equal(w, w.Sessions(), "One,Two")
	})
}

func TestAHookSeesTheBranchsName(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Write(files{".git/hooks/prepare-commit-msg": "#!/bin/sh\necho \"On: $(git branch --show-current)\" >> \"$1\"\n"})
		w.run(0)
		w.Has(w.Git("log", "-1"), "On: ralph/plan")
	})
}

func TestAnUntrackedPlanInARepositoryWithNoCommit(t *testing.T) {
	scenarioBothWays(t, nil, func(w *world) {
		w.Write(plan("One", "Two"))
		w.run(0)
		equal(w, w.Git("ls-files")+w.Git("status", "--porcelain"), "PLAN.md\nPROGRESS.md\none.txt\ntwo.txt")
		w.rollBackTo(1)
		equal(w, w.Read("PLAN.md")+w.Read("one.txt"), checklist("One", "Two")+absent)
	})
}

func TestWithNoCommitTheWorkArrivesBesideTheUsersEdits(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), "mine": "old"}, func(w *world) {
		w.duringTaskOne(func() {
			w.commitHotfix()
			w.Write(files{"mine": "my edit"})
		})
		w.run(0, "--no-commit")
		equal(w, w.Subjects()+" "+w.Read("mine"), "mine: hotfix my edit")
		equal(w, w.Git("status", "--porcelain"), " M PLAN.md\n M mine\n?? PROGRESS.md\n?? one.txt\n?? two.txt")
	})
}

func TestTheBranchesOfTwoPlansMergeWithPlainGit(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "OTHER.md": checklist("Two")}, func(w *world) {
		w.AgentAt("One", shell("touch one"), finish("Made the first."))
		w.run(0)
		w.Has(w.Git("log", "-1", "--format=%b"), "Made the first.")
		w.Git("switch", "--quiet", "main")
		w.source.Paths = []string{"OTHER.md"}
		w.run(0)
		w.Git("merge", "--quiet", "--no-edit", "ralph/plan")
		w.Has(w.Read("PROGRESS.md"), "[x] One", "[x] Two")
	})
}

func TestASettingKeepsTheProgressFileOffTheBranch(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("One", "Two"), ".ralph/config.json": `{"commitProgress": false}`}, func(w *world) {
		w.run(0)
		w.Lacks(w.Git("log", "--name-only", "--format="), "PROGRESS.md")
		equal(w, strings.Count(w.Read("PROGRESS.md"), "- [x] "), 2)
	})
}

func TestWhatLeavesTheCheckoutWithAFailedTaskIsNamedAndKept(t *testing.T) {
	scenarioInPlace(t, files{"PLAN.md": checklist("One"), "mine": "old", ".gitignore": ".env\n"}, func(w *world) {
		w.Write(files{".env": "A=1\n"})
		w.during(func() { w.Write(files{"mine": "my edit", "scratch": "my scratch", ".env": "A=2\n"}) }, shell("touch one"), giveUp("No."))
		w.Has(w.run(1, "-n", "1"), "mine, one, scratch as your checkout had it", "ralph clean --drop")
		w.Has(w.kept(), "my edit", "my scratch", "A=2")
		w.Lacks(w.Git("log", "--all", "--patch"), "A=2")
	})
}

func TestAWorkspaceServesARepositoryThatWasClonedAgainInTheSamePlace(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Git("clone", "--quiet", "--no-local", ".", "../again")
		w.Agent(shell("echo unique > first"), finish("Done."))
		w.run(0)
		w.Git("switch", "--quiet", "main")
		settings := w.Read(".git/config")
		w.Must(os.RemoveAll(w.Path(".git")))
		w.Must(os.Rename(w.Path("../again/.git"), w.Path(".git")))
		w.Write(files{".git/config": settings})

		w.Cast(event.Executor, diligent)
		w.run(0)
		equal(w, w.Read("one.txt")+w.Read("first"), "done\n"+absent)
	})
}
