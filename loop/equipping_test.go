package loop_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralph/loop/event"
)

// ignoring is a repository with a checklist of these tasks, in which git ignores some patterns.
func ignoring(patterns string, tasks ...string) files {
	return files{"PLAN.md": checklist(tasks...), ".gitignore": strings.ReplaceAll(patterns, " ", "\n") + "\n"}
}

// writeLargeFile makes a file that is too large to be copied, and takes no room on the disk.
func (w *world) writeLargeFile(name string) {
	w.Helper()
	w.Write(files{name: ""})
	w.Must(os.Truncate(w.Path(name), 200<<20))
}

func TestAProjectThatWorksOnlyInTheCheckoutFallsBackBeforeASessionStarts(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		said := w.run(event.ExitDone, "--check", fmt.Sprintf("test \"$(pwd -P)\" = '%s'", w.Root))

		beforeTheTask, _, _ := strings.Cut(said, "task_started")
		w.Has(beforeTheTask, "fails in a workspace and passes in your checkout")
		equal(w, w.state().WorksInPlace(), true)
		equal(w, w.Sessions(), "One")
		equal(w, w.Git("show", "HEAD:one.txt"), "done")
	})
}

func TestARunDoesNotFallBackOntoUncommittedEdits(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "app.txt": "broken\n"}, func(w *world) {
		w.Write(files{"app.txt": "mended\n"})

		w.Has(w.run(event.ExitSetup, "--check", "grep mended app.txt"), "uncommitted changes in app.txt")

		equal(w, w.Sessions(), "")
		equal(w, w.Read("app.txt"), "mended\n")
	})
}

func TestACheckThatIsRedEverywhereIsNoReasonToFallBack(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.run(event.ExitDone, "--check", "test -f one.txt")

		equal(w, w.state().WorksInPlace(), false)
	})
}

func TestALargeFileIsLeftOutOfTheWorkspaceAndNamedOnce(t *testing.T) {
	scenario(t, ignoring("data/", "One", "Two"), func(w *world) {
		w.writeLargeFile("data/large.bin")
		w.Write(files{"data/small.txt": "small"})

		said := w.run(event.ExitDone, "--check", "test -f data/small.txt && test ! -e data/large.bin")

		equal(w, strings.Count(said, "The workspace lacks data/large.bin"), 1)
		w.Has(said, "--share data/large.bin")
	})
}

func TestASharedPathIsTheUsersOwnAndStaysOutOfCommits(t *testing.T) {
	scenario(t, ignoring("data/", "One"), func(w *world) {
		w.writeLargeFile("data/large.bin")

		said := w.run(event.ExitDone, "--share", "data", "--check", "test -f data/large.bin && echo result > data/result.txt")

		w.Lacks(said, "The workspace lacks", "Your checkout lacks")
		equal(w, w.state().WorksInPlace(), false)
		equal(w, w.Read("data/result.txt"), "result\n")
		w.Lacks(w.Git("ls-files"), "data")
	})
}

func TestTheUserIsToldWhatTheirCheckoutLacksOnceATaskHasLanded(t *testing.T) {
	scenario(t, ignoring("*.local", "One"), func(w *world) {
		w.Write(files{"old.local": "the user's\n"})
		w.Agent(shell("echo 2 > deps.lock; echo changed > old.local; echo new > new.local"), finish("Done."))

		said := w.run(event.ExitDone)

		w.Has(said, "deps.lock has changed, so your checkout lacks the new dependencies", "changes to new.local, old.local, which git ignores")
		equal(w, w.Read("old.local"), "the user's\n")
		equal(w, w.Read("new.local"), absent)
	})
}

func TestCopyingManyFilesShowsItsProgressAndIsNotRepeated(t *testing.T) {
	scenario(t, ignoring("node_modules", "One", "Two"), func(w *world) {
		for i := range 1000 {
			w.Write(files{fmt.Sprintf("node_modules/a/%d.js", i): ""})
		}

		said := w.run(event.ExitDone)

		equal(w, strings.Count(said, "Copying your untracked files into the workspace"), 1)
		w.Has(said, " of 1,000.")
	})
}

func TestAFailedTaskLeavesNoFileForTheNext(t *testing.T) {
	scenario(t, ignoring("*.local", "One", "Two"), func(w *world) {
		w.Write(files{"users.local": ""})
		w.Cast(event.Executor, func(r request) reply {
			if r.Task() == "One" {
				return r.Play(shell("touch agents.txt agents.local; echo "+credential+" > agents.env"), giveUp("No."))
			}
			return r.Play(shell("ls > seen.txt"), finish("Done."))
		})

		_, said := w.runToEnd("--setup", "touch generated.local")

		w.Has(w.Read("seen.txt"), "users.local", "generated.local")
		w.Lacks(w.Read("seen.txt"), "agents")
		w.Has(said, "No commit holds the workspace's own agents.env, agents.local")
	})
}

func TestATrackedLinkBackToTheCheckoutIsWarnedOf(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "src/a.txt": "a"}, func(w *world) {
		w.Must(os.Symlink(w.Path("src"), w.Path("back")))
		w.Commit(nil)

		beforeTheTask, _, _ := strings.Cut(w.run(event.ExitDone), "task_started")

		w.Has(beforeTheTask, "back names your checkout by its full path")
	})
}

func TestTheAgentsGitHasTheUsersExcludesAndShallowHistory(t *testing.T) {
	scenario(t, files{"a.txt": "a"}, func(w *world) {
		w.Commit(plan("One"))
		w.Write(files{".git/shallow": w.Git("rev-parse", "HEAD") + "\n", ".git/info/exclude": "*.mine\n", "notes.mine": ""})
		w.Agent(shell("{ git check-ignore notes.mine; git rev-list --count HEAD; } > seen.txt"), finish("Done."))

		w.run(event.ExitDone)

		equal(w, w.Read("seen.txt"), "notes.mine\n1\n")
	})
}

func TestALaterRunDoesNotKeepWhatWasInstalledForAnotherBranch(t *testing.T) {
	bin := t.TempDir()
	installer := "#!/bin/sh\ncp package-lock.json node_modules/.package-lock.json\n"
	if err := os.WriteFile(filepath.Join(bin, "npm"), []byte(installer), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	w := newWorld(t, files{"PLAN.md": checklist("One"), "NEXT.md": checklist("Two"), ".gitignore": "node_modules\n", "package-lock.json": "old\n"})
	w.Write(files{"node_modules/.package-lock.json": "old\n"})
	w.Agent(shell("echo newer > package-lock.json; npm ci"), finish("Done."))
	w.run(event.ExitDone)
	w.Git("checkout", "--quiet", "main")

	w.source.Paths = []string{"NEXT.md"}
	w.Agent(shell("cp node_modules/.package-lock.json seen.txt"), finish("Done."))
	w.run(event.ExitDone)

	equal(w, w.Read("seen.txt"), "old\n")
}

func TestAnAgentCanStopTrackingAFileButNotAddTheUsersIgnoredOnes(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("Remove out.txt from git"), ".gitignore": "*.local\n", "out.txt": "made"}, func(w *world) {
		w.Write(files{"users.local": "private"})
		w.Agent(script("echo out.txt >> .gitignore; git rm --cached out.txt; git add --force users.local; git commit -m Mine"), finish("Done."))

		w.run(event.ExitDone)

		w.Lacks(w.Git("ls-files"), "out.txt", "users.local")
	})
}

func TestAnEditToAFileThatTheUserStartsTrackingDuringATaskStaysUncommitted(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Write(files{"notes.txt": "draft\n"})
		w.Cast(event.Executor, func(r request) reply {
			if r.Turn == 0 {
				w.Commit(files{"notes.txt": "for all to read\n"})
				w.Write(files{"notes.txt": "private\n"})
			}
			return diligent(r)
		})

		_, said := w.runToEnd("--check", "true")

		equal(w, w.Git("show", w.state().Head+":notes.txt"), "for all to read")
		w.Lacks(said, "is taken back")
		equal(w, w.Read("notes.txt"), "private\n")
		equal(w, w.statuses(), "done")
	})
}
