package loop_test

import (
	"fmt"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/publish"
)

// cloneAndRun runs a command in a fresh clone of the run's branch, which gets the user's own files, and reports whether it passes.
func (w *world) cloneAndRun(command string, usersOwn ...string) (output string, passed bool) {
	w.Helper()
	clone := w.TempDir()
	w.Git("clone", "--quiet", "--branch", w.state().Run.Branch, w.Root, clone)
	for _, path := range usersOwn {
		w.Exec("cp", "-R", path, clone)
	}
	output, err := w.Try("sh", "-c", "cd '"+clone+"' && "+command)
	return output, err == nil
}

// counting makes a check that notes each of its runs, and returns how to read their number.
func (w *world) counting(command string) (check string, runs func() int) {
	log := w.TempDir() + "/runs"
	return fmt.Sprintf("echo >> '%s'; %s", log, command), func() int { return len(w.Exec("sh", "-c", "tr '\\n' x < '"+log+"'")) }
}

func TestTheChecksSeeTheMarkAndTheEntryAndRunOnceForATask(t *testing.T) {
	scenarioBothWays(t, plan("One", "Two"), func(w *world) {
		check, runs := w.counting(fmt.Sprintf("cat PLAN.md PROGRESS.md > '%s'; true", w.Path("../seen")))
		w.run(0, "--check", check)
		equal(w, w.Read("../seen"), w.Read("PLAN.md")+w.Read("PROGRESS.md"))
		equal(w, runs(), 3)
		equal(w, w.state().Checks[0].Tree, w.Git("rev-parse", "HEAD^{tree}"))
	})
}

func TestACheckThatObjectsToRalphsOwnWritingCostsTheAgentNoTurn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ check, progress, warning string }{
		"to the summary":  {"! grep -s Did PROGRESS.md", "- [x] Two", "this task's entry is a short one"},
		"to the file":     {"! ls PROGRESS.md", absent, "writes no more entries"},
		"without a sound": {"test ! -e PROGRESS.md", absent, "writes no more entries"},
	} {
		t.Run(name, func(t *testing.T) {
			scenarioBothWays(t, plan("One", "Two"), func(w *world) {
				w.Has(w.run(0, "--check", c.check), c.warning)
				equal(w, len(w.Requests(event.Executor)), 4)
				w.Has(w.Read("PROGRESS.md"), c.progress)
				_, passed := w.cloneAndRun(c.check)
				equal(w, passed, true)
			})
		})
	}
}

func TestAFailedTasksEntryDoesNotFailTheNextTask(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.AgentAt("One", giveUp("The blorp is gone."))
		w.run(1, "-n", "1", "--check", "! grep -sH blorp PROGRESS.md")
		equal(w, w.statuses(), "failed done")
	})
}

func TestAMarkThatBreaksACheckStopsTheRunAndKeepsTheVerifiedWork(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Has(w.run(1, "--check", `! grep -H '\[x\]' PLAN.md`), "fails once the task is marked as done")
		equal(w, w.Subjects(), "")
		w.run(0, "--check", "true")
		equal(w, len(w.Requests(event.Executor)), 2)
	})
}

func TestWhatNoCommitHoldsIsNotThereForTheChecks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		work, needs, told string
		alsoInPlace       bool
	}{
		"a secret":                  {"echo " + credential + " > key.txt", "test -e key.txt", "key.txt stays out of the commit", true},
		"an ignored file":           {"touch a.local", "test -e a.local", "your a.local", true},
		"build output":              {"mkdir dist; touch dist/a.js", "test -e dist/a.js", "your dist", false},
		"an empty folder":           {"mkdir logs", "test -d logs", "your logs", false},
		"the user's ignored file":   {"echo new >> users.local", "grep -q new users.local", "your users.local", false},
		"a dependency's own file":   {"echo new >> node_modules/a/a.js", "grep -q new node_modules/a/a.js", "your node_modules/a/a.js", false},
		"a dependency made by hand": {"mkdir node_modules/b; touch node_modules/b/b.js", "test -e node_modules/b/b.js", "your node_modules/b", false},
	} {
		play := map[bool]func(*testing.T, files, func(*world)){false: scenario, true: scenarioBothWays}[c.alsoInPlace]
		t.Run(name, func(t *testing.T) {
			play(t, ignoring("*.local\ndist\nnode_modules", "One"), func(w *world) {
				w.Write(files{"users.local": "old\n", "node_modules/a/a.js": "old\n"})
				w.Agent(script("touch one; "+c.work), finish("Done."), finish("Done."), shell(c.needs+" && echo it is back"), giveUp("No."))
				w.run(1, "-n", "1", "--check", "grep -q old users.local && { test ! -e one || "+c.needs+"; }")
				equal(w, w.statuses(), "failed")
				w.Has(w.Told(event.Executor), c.told, "it is back")
			})
		})
	}
}

func TestWhatAnInstallASetUpOrAnEarlierCheckMakesIsThereForTheChecks(t *testing.T) {
	scenario(t, ignoring("*.local\nnode_modules", "One", "Two"), func(w *world) {
		w.AgentAt("One", shell("touch one; mkdir -p node_modules/b; touch node_modules/b/b.js node_modules/.package-lock.json"), finish("Done."))
		w.run(0, "--setup", "touch made.local", "--check", "touch built.local",
			"--check", "test -e made.local -a -e built.local && { test ! -e one || test -e node_modules/b/b.js; }")
	})
}

func TestANewFileIsCommittedWhateverItsNameSuggests(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.Agent(script("echo NODE_ENV=test > .env.test; echo 'names: [db]' > secrets.yaml; mkdir -p src/venv; touch src/venv/a.go"), finish("Done."))
		w.run(0)
		equal(w, w.Git("ls-files"), ".env.test\nPLAN.md\nPROGRESS.md\nsecrets.yaml\nsrc/venv/a.go")
	})
}

func TestWorkThatCannotReachTheBranchIsRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ work, reason, mend string }{
		"a new repository":        {"git init -q app; touch app/a", "app is a git repository of its own", "rm -rf app/.git"},
		"an edit in a submodule":  {"echo broken > library/a", "your change to library/a", "git -C library checkout -q a"},
		"a commit in a submodule": {"git -C library commit -q --allow-empty -m new", "which no remote has", "git -C library checkout -q HEAD~"},
		"a secret in an old file": {"echo " + credential + " >> a", "a now holds a secret", "echo a > a"},
	} {
		t.Run(name, func(t *testing.T) {
			scenarioBothWays(t, files{"PLAN.md": checklist("One"), "a": "a\n"}, func(w *world) {
				w.Git("clone", "--quiet", w.Root, "../library")
				w.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", w.Path("../library"), "library")
				w.Commit(nil)
				w.Agent(script("touch one; "+c.work), finish("Done."), script(c.mend), finish("Mended."))
				w.run(0)
				w.Has(w.Told(event.Executor), c.reason)
				equal(w, len(w.Requests(event.Reviewer)), 1)
				w.Has(w.Git("log", "-1", "--format=%b"), "Mended.")
			})
		})
	}
}

func TestAPasswordThatIsAnEverydayWordLeavesCodeReadable(t *testing.T) {
	scenario(t, ignoring(".env", "One"), func(w *world) {
		w.Write(files{".env": "POSTGRES_PASSWORD=postgres\nADMIN_PASSWORD=connect\n"})
		w.Agent(shell(`echo 'sql.Open("postgres").connect()' | tee db.go > bad`), finish("Done."), shell("rm bad"), finish("Done."))
		w.run(0, "--check", "! cat bad .env 2>/dev/null")
		w.Has(w.Told(event.Reviewer), `sql.Open("postgres").connect()`)
		w.Has(w.Told(event.Executor), `sql.Open("postgres").connect()`, "ADMIN_PASSWORD=***")
	})
}

func TestTheReceiptNamesOnlyChecksThatRanOnTheBranchsLastCommit(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.AgentAt("One", hang)
		w.watch("--check", "echo the old check").stop()
		w.Cast(event.Executor, diligent)
		w.run(0, "--check", "echo the new check")
		receipt := publish.Receipt(w.state())
		w.Lacks(receipt, "the old check")
		equal(w, strings.Count(receipt, "`echo the new check` passed"), 3)
	})
}

func TestACheckWhosePathsTheLastTaskDidNotTouchRunsOnTheLastCommit(t *testing.T) {
	const settings = `{"checks": [{"name": "api", "command": "test ! -e two.txt", "paths": ["api"]}]}`
	scenario(t, files{"PLAN.md": checklist("One", "Two"), ".ralph/config.json": settings}, func(w *world) {
		w.Has(w.run(1), `the check "api" is red`)
		equal(w, w.statuses(), "done done")
		equal(w, len(w.state().Tasks[1].Checks), 0)
	})
}
