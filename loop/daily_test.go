package loop_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ralph/loop/event"
)

func TestTheTasksOfAnIgnoredPlanLandAgainOnACommitMadeWhileTheBranchWasBehind(t *testing.T) {
	scenario(t, files{".gitignore": "PLAN.md\n"}, func(w *world) {
		w.Write(plan("One"))
		w.duringTaskOne(func() { w.Write(files{"one.txt": "mine\n"}) })
		w.run(1)
		w.Git("stash", "--quiet", "--include-untracked")
		w.commitHotfix()
		w.run(0)
		equal(w, w.Subjects(), "mine: hotfix\nralph: task 1/1 complete - One")
		equal(w, w.Sessions()+" "+w.Read("one.txt")+w.Read("PLAN.md"), "One done\n- [x] One\n")
	})
}

func TestATaskReachesTheBranchWhateverIsCommittedAfterOnlyItsFilesHaveMoved(t *testing.T) {
	t.Parallel()
	for _, committed := range []string{"mine", "PLAN.md", "."} {
		t.Run(committed, func(t *testing.T) {
			scenario(t, files{"PLAN.md": checklist("One"), "mine": "old"}, func(w *world) {
				w.failGit = func(args []string) error {
					if slices.Contains(args, "update-ref") && slices.Contains(args, "refs/heads/ralph/plan") && w.Read("one.txt") != absent {
						return errors.New("killed")
					}
					return nil
				}
				w.run(1)
				w.failGit = nil
				w.Write(files{"mine": "my edit"})
				w.Git("commit", "--quiet", "--message=mine", committed)
				w.run(0)
				equal(w, w.Sessions()+" "+w.Git("show", "HEAD:one.txt", "HEAD:PLAN.md"), "One done\n- [x] One")
				equal(w, w.Read("mine")+w.Git("status", "--porcelain", "--", ":!mine"), "my edit")
			})
		})
	}
}

func TestADoneTaskWhoseWorkTheUserTakesOffTheBranchIsNamed(t *testing.T) {
	t.Parallel()
	for command, isMissing := range map[string]bool{"git reset -q HEAD~1": true, "echo more >> one.txt; git commit -qa --amend -m mine": false} {
		t.Run(fmt.Sprint(isMissing), func(t *testing.T) {
			scenario(t, plan("One", "Two"), func(w *world) {
				w.Cast(event.Executor, func(r request) reply {
					if r.Task() == "Two" && r.Turn == 0 {
						w.Exec("sh", "-c", command)
					}
					return diligent(r)
				})
				warnings := strings.Count(w.run(0), "Task 1 is marked done, but the branch lacks its work on one.txt")
				equal(w, warnings == 1, isMissing)
			})
		})
	}
}

func TestWorkThatWasLeftUncommittedIsNamedWhenTheRunBeginsToCommit(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.AgentAt("Two", giveUp("No."))
		w.run(1, "--no-commit", "-n", "1")
		w.Has(w.run(1, "-n", "1"), "Task 1 is marked done, but the branch lacks its work on one.txt")
	})
}

func TestAnUntrackedPlanOutlastsAResetOverTheTaskThatCommittedIt(t *testing.T) {
	scenario(t, files{"README": ""}, func(w *world) {
		w.Write(plan("One"))
		w.run(0)
		w.Git("reset", "--quiet", "--hard", "HEAD~1")
		w.run(0)
		equal(w, w.Sessions()+" "+w.Read("PLAN.md")+w.Subjects(), "One,One - [x] One\nralph: task 1/1 complete - One")
	})
}

func TestATextThatForbidsADeletionOrNamesNoFileAllowsNone(t *testing.T) {
	t.Parallel()
	for _, task := range []string{
		"Tidy up. Do not rename or delete app.py",
		"Tidy up, but never edit, move, or remove app.py",
		"Tidy up. You mustn't delete app.py",
		"Replace `*` with explicit imports",
	} {
		t.Run(task, func(t *testing.T) {
			scenario(t, files{"PLAN.md": checklist(task), "app.py": "x"}, func(w *world) {
				w.Agent(shell("rm app.py"), finish("Done."))
				w.run(1)
				equal(w, w.statuses()+" "+w.Read("app.py"), "waiting x")
			})
		})
	}
}

func TestARunThatEndsDuringARebaseDoesNotAdviseAStash(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.duringTaskOne(func() { w.Git("-c", "sequence.editor=echo break >", "rebase", "--quiet", "--interactive", "HEAD") })
		w.Has(w.run(1), "since a git rebase is in progress: run again once that has changed")
		w.Git("rebase", "--continue")
		w.run(0)
	})
}

func TestAnEditToAFileThatTheUserFirstCommitsDuringATaskStaysUncommitted(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Write(files{"notes": "a draft\n"})
		w.duringTaskOne(func() {
			w.Commit(files{"notes": "committed\n"})
			w.Write(files{"notes": "my later edit\n"})
		})
		w.run(0)
		w.Lacks(w.Git("log", "--all", "--patch"), "my later edit")
		equal(w, w.Read("notes")+w.Git("status", "--porcelain"), "my later edit\n M notes")
	})
}
