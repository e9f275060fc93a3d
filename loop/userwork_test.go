package loop_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/journal"
)

const secret = "sk-live-0123456789abcdef"

func TestTheUsersWorkSurvivesARunAndARollbackByteForByte(t *testing.T) {
	scenarioInPlace(t, files{"staged": "old", "unstaged": "old", ".gitignore": ".env\n", "PLAN.md": checklist("One", "Two")}, func(w *world) {
		w.Write(files{"staged": "staged\r\n", "new": "new and staged"})
		w.Git("add", "staged", "new")
		w.Write(files{"staged": "staged, then edited\r\n", "unstaged": "unstaged", "untracked -ü\n.txt": "untracked", ".env": "API_KEY=" + secret + "\n"})
		before := w.Picture()
		w.AgentAt("One", script("rm .env untracked*; echo more >> unstaged"), finish("Done."))
		w.Has(w.run(2), "uncommitted changes in new, staged, unstaged", "--yes")
		w.run(0, "--yes")
		equal(w, w.Git("show", "--name-only", "--format=%s", "HEAD~2"), "ralph: your edits\n\nnew\nstaged\nunstaged")
		equal(w, w.Read(".env")+w.Read("untracked -ü\n.txt"), "API_KEY="+secret+"\nuntracked")
		w.Lacks(w.Git("log", "--all", "--name-only"), "untracked -", ".env")
		equal(w, w.Git("stash", "list"), "")
		after := w.Picture()
		w.rollBackTo(1)
		equal(w, w.Picture(), before)
		w.undo()
		equal(w, w.Picture(), after)
	})
}

func TestSecretsDependenciesAndLargeFilesStayOutOfCommits(t *testing.T) {
	scenarioInPlace(t, files{".gitignore": ".env\n", "PLAN.md": checklist("One")}, func(w *world) {
		w.Write(files{".env": "API_KEY=" + secret + "\n"})
		work := shell("cat .env; cp .env copy.txt; echo " + credential + " > id_rsa; mkdir node_modules; echo x > node_modules/a; head -c 11000000 /dev/zero > big; touch one")
		w.Agent(work.Saying("The key is "+secret+" \x1b]0;title\x07\x1b[2J."), finish("Used "+secret, "The key is "+secret))
		said := w.run(0, "--verbose")
		w.Has(said, "The key is ***", "id_rsa", "node_modules/", "larger than 10 MB")
		w.Lacks(said+w.Read("PROGRESS.md")+w.Git("log", "--all", "-p")+w.Exec("sh", "-c", "cat .git/ralph/runs/*/*.jsonl"), secret, "\x1b")
		equal(w, w.Git("ls-files"), ".gitignore\nPLAN.md\nPROGRESS.md\none")
		w.rollBackTo(1)
		equal(w, w.Read("id_rsa")+w.Read("node_modules/a")+w.Read("one"), credential+"\nx\n"+absent)
	})
}

func TestASecretInATaskReachesOnlyTheAgent(t *testing.T) {
	scenario(t, files{".gitignore": ".env\n"}, func(w *world) {
		w.Write(files{".env": "API_KEY=" + secret + "\n"})
		w.source = journal.Source{Text: "Use " + secret + " here"}
		w.Agent(shell("touch one"), finish("Done."))
		w.Lacks(w.run(0, "--no-review")+w.Git("log", "--all", "--decorate", "-p"), secret)
		w.Has(w.Told(event.Executor), secret)
		w.Has(w.run(0), "Nothing to do")
	})
}

func TestASecretInACheckIsMaskedInItsName(t *testing.T) {
	scenario(t, files{".gitignore": ".env\n", "PLAN.md": checklist("One")}, func(w *world) {
		w.Write(files{".env": "API_KEY=" + secret + "\n"})
		said := w.run(0, "--check", "test -n "+secret)
		w.Has(said, "Name:test -n *** Outcome:passed")
		w.Lacks(said+w.Read("PROGRESS.md")+w.Told(event.Reviewer), secret)
	})
}

func TestATitleStaysTextInACommit(t *testing.T) {
	scenario(t, plan("$(touch pwned) `touch pwned` fixes #3"), func(w *world) {
		w.Agent(shell("touch one"), finish("Done.\n\nRalph-Task: other"))
		w.run(0)
		equal(w, w.Read("pwned"), absent)
		w.Has(w.Subjects(), "$(touch pwned)", "fixes issue #3")
		w.Lacks(w.Git("log", "--all"), "\n    Ralph-Task: other")
	})
}

func TestAHooksRefusalGoesToTheAgentAndItsChangesAreCheckedAgain(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.Write(files{".git/hooks/pre-commit": "#!/bin/sh\nif test -e bad; then echo no bad files; exit 1; fi\necho FORMATTED > one; git add one\n"})
		w.Agent(shell("touch bad; echo raw > one"), finish("Done."), shell("cat PLAN.md; rm bad"), finish("Mended."))
		w.run(0, "--check", fmt.Sprintf("cat one >> %s || true", w.Path("../checked")))
		w.Has(w.Told(event.Executor), "no bad files", "- [ ] One")
		equal(w, w.Read("../checked"), "raw\nraw\nFORMATTED\n")
		equal(w, w.Subjects()+w.Git("show", "HEAD:one")+w.Git("status", "--porcelain"), "ralph: task 1/1 complete - OneFORMATTED")
		equal(w, strings.Count(w.Read("PROGRESS.md"), "- [x] "), 1)
	})
}

func TestACommitThatAHookBreaksIsNotKept(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.Write(files{".git/hooks/pre-commit": "#!/bin/sh\ntouch bad; git add bad\n"})
		w.Has(w.run(1, "-n", "1", "--check", "test ! -e bad"), "A git hook changed bad")
		equal(w, w.Subjects()+w.Read("PLAN.md"), checklist("One"))
	})
}

func TestACommitMsgHookThatWouldRefuseIsFoundFirst(t *testing.T) {
	scenario(t, plan("One."), func(w *world) {
		w.Write(files{".git/hooks/commit-msg": "#!/bin/sh\ngrep -q '^chore: ' \"$1\"\n"})
		w.Has(w.run(2), "commitMessage")
		w.Write(files{".ralph/config.json": `{"commitMessage": "chore: task {number} - {title}"}`})
		w.run(0)
		equal(w, w.Subjects(), "chore: task 1 - One")
	})
}

func TestACommitOrASwitchWhileRalphVerifiesLosesNothingAndMainStays(t *testing.T) {
	scenarioInPlace(t, plan("One"), func(w *world) {
		main := w.Git("rev-parse", "main")
		w.Agent(shell("touch one"), finish("Done."), finish("Again."))
		// The check does what the user might while it runs: before the task, and at each claim.
		w.run(0, "--no-review", "--check", `mine() { touch $1; git add $1; git commit -qm $1 $1; }; echo >> ../runs
			case $(($(wc -l < ../runs))) in 1) mine early;; 3) mine late;; 4) git switch -q main;; esac`)
		equal(w, w.Git("rev-parse", "main"), main)
		equal(w, w.Subjects()+w.Git("status", "--porcelain"), "early\nlate\nralph: task 1/1 complete - One")
		equal(w, w.Git("ls-files"), "PLAN.md\nPROGRESS.md\nearly\nlate\none")
	})
}

// signWith makes a script the user's signing program.
func (w *world) signWith(program string) {
	w.Write(files{"../sign": "#!/bin/sh\ncat > /dev/null\n" + program + "\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signed by the user\n"})
	w.Git("config", "gpg.program", w.Path("../sign"))
	w.Git("config", "commit.gpgSign", "true")
}

func (w *world) moveTo(dir string) {
	w.Root = w.Path(dir)
	w.Dir = w.Root
}

// shapes are repositories as people have them. Each is made from a plain one, and returns what has to hold after a run.
var shapes = map[string]func(w *world) (verify func()){
	"a detached HEAD": func(w *world) func() {
		w.Git("switch", "--quiet", "--detach")
		return func() { equal(w, w.Git("branch", "--show-current"), "ralph/plan") }
	},
	"a linked worktree": func(w *world) func() {
		w.Git("worktree", "add", "--quiet", "../linked")
		w.moveTo("../linked")
		return func() { equal(w, w.Read("../project/one.txt"), absent) }
	},
	"a shallow, partial clone": func(w *world) func() {
		w.Commit(files{"later": "x"})
		w.Git("config", "uploadpack.allowFilter", "true")
		w.Git("clone", "--quiet", "--depth=1", "--filter=blob:none", "file://"+w.Root, "../clone")
		w.moveTo("../clone")
		return func() { equal(w, w.Git("rev-list", "--count", "HEAD"), "2") }
	},
	"a submodule": func(w *world) func() {
		w.Git("clone", "--quiet", w.Root, "../library")
		w.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", w.Path("../library"), "library")
		w.Commit(nil)
		w.Write(files{"library/mine": "mine"})
		beforeTheRun := time.Now().Add(-time.Hour)
		w.Must(os.Chtimes(w.Path("library/mine"), beforeTheRun, beforeTheRun))
		return func() { equal(w, w.Read("library/mine"), "mine") }
	},
	"a filter": func(w *world) func() {
		w.Git("config", "filter.rot.clean", "tr a-z n-za-m")
		w.Git("config", "filter.rot.smudge", "tr a-z n-za-m")
		w.Commit(files{".gitattributes": "*.txt filter=rot\n"})
		return func() { equal(w, w.Git("show", "HEAD:one.txt"), "qbar") }
	},
	"signing": func(w *world) func() {
		w.signWith("")
		return func() { w.Has(w.Git("cat-file", "-p", "HEAD"), "gpgsig signed by the user") }
	},
	"a subfolder": func(w *world) func() {
		w.Commit(files{"sub/PLAN.md": checklist("One")})
		w.Dir = w.Path("sub")
		w.source.Paths = []string{"sub/PLAN.md"}
		return func() { w.Has(w.Requests(event.Executor)[0].System, "The user works in sub/") }
	},
}
