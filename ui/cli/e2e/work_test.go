package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralph/loop/event"
)

const secret = "sk-live-0123456789abcdef"

// leaveWork gives the user changes of every kind.
func (w *world) leaveWork() {
	w.write(files{"staged": "staged\r\n", "new": "new and staged"})
	w.git("add", "staged", "new")
	w.write(files{"staged": "staged, then edited\r\n", "unstaged": "unstaged", "untracked -ü\n.txt": "untracked", ".env": "API_KEY=" + secret + "\n"})
}

var beforeWork = files{"staged": "old", "unstaged": "old", ".gitignore": ".env\n", "PLAN.md": checklist("One", "Two")}

// picture is every file with its mode, the index and the branch.
func (w *world) picture() string {
	var b strings.Builder
	w.must(filepath.WalkDir(w.root, func(path string, entry os.DirEntry, err error) error {
		switch rel, _ := filepath.Rel(w.root, path); {
		case err != nil:
			return err
		case rel == ".git":
			return filepath.SkipDir
		case !entry.IsDir():
			info, _ := entry.Info()
			b.WriteString(rel + " " + info.Mode().String() + " " + w.read(rel) + "\n")
		}
		return nil
	}))
	return b.String() + w.git("ls-files", "--stage") + "\n" + w.git("rev-parse", "HEAD")
}

func TestTheUsersWorkSurvivesARunAndARollbackByteForByte(t *testing.T) {
	w := newWorld(t, beforeWork)
	w.leaveWork()
	before := w.picture()
	w.agentAt("One", script("rm .env untracked*; echo more >> unstaged"), finish("Done."))
	w.ralph(0, runPlan("--yes")...)
	equal(t, w.git("show", "--name-only", "--format=%s", "HEAD~2"), "ralph: your edits\n\nnew\nstaged\nunstaged")
	equal(t, w.read(".env")+w.read("untracked -ü\n.txt"), "API_KEY="+secret+"\nuntracked")
	w.lacks(w.git("log", "--all", "--name-only"), "untracked -", ".env")
	equal(t, w.git("stash", "list"), "")
	after := w.picture()
	w.ralph(0, "rollback", "--all")
	equal(t, w.picture(), before)
	w.ralph(0, "rollback", "--undo")
	equal(t, w.picture(), after)
}

func TestSecretsReachNoLogCommitOrShell(t *testing.T) {
	const token = "ghp_token0123456789token"
	w := newWorld(t, beforeWork)
	w.write(files{".env": "API_KEY=" + secret + "\n"})
	w.env = append(w.env, "GH_TOKEN="+token, "COPILOT_PROVIDER_API_KEY=provider-"+token)
	w.agentAt("One", shell("cat .env; env; cp .env copy.txt; echo x > id_rsa; mkdir node_modules; echo x > node_modules/a; head -c 11000000 /dev/zero > big; touch one").
		Saying("The key is "+secret+" \x1b]0;title\x07\x1b[2J."), finish("Used "+secret, "The key is "+secret))
	output := w.ralph(0, runPlan("--verbose", "--check", "env > ../seen")...)
	w.has(output, "The key is ***", "id_rsa", "node_modules/", "larger than 10 MB")
	w.lacks(output+w.read("PROGRESS.md")+w.git("log", "--all", "-p")+w.exec("sh", "-c", "cat .git/ralph/runs/*/*.jsonl"), secret, token, "\x1b")
	w.lacks(w.told(event.Executor)+w.read("../seen"), token)
	equal(t, w.git("ls-files"), ".gitignore\nPLAN.md\nPROGRESS.md\none\nstaged\ntwo.txt\nunstaged")
	equal(t, w.requests(event.Executor)[0].Header.Get("Authorization"), "Bearer provider-"+token)
	w.ralph(0, "rollback", "--all")
	equal(t, w.read("id_rsa")+w.read("node_modules/a")+w.read("one"), "x\nx\n"+absent)
}

func TestASecretInATaskReachesOnlyTheAgent(t *testing.T) {
	w := newWorld(t, files{".gitignore": ".env\n"})
	w.write(files{".env": "API_KEY=" + secret + "\n"})
	w.agent(shell("touch one"), finish("Done."))
	args := []string{"run", "--task", "Use " + secret + " here", "--no-review"}
	w.lacks(w.ralph(0, args...)+w.git("log", "--all", "--decorate", "-p"), secret)
	w.has(w.told(event.Executor), secret)
	w.has(w.ralph(0, args...), "Nothing to do")
}

func TestATitleStaysTextInACommit(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("$(touch pwned) `touch pwned` fixes #3")})
	w.agent(shell("touch one"), finish("Done.\n\nRalph-Task: other"))
	w.ralph(0, runPlan()...)
	equal(t, w.read("pwned"), absent)
	w.has(w.subjects(), "$(touch pwned)", "fixes issue #3")
	w.lacks(w.git("log", "--all"), "\n    Ralph-Task: other")
}

func TestAHooksRefusalGoesToTheAgentAndItsChangesAreCheckedAgain(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.write(files{".git/hooks/pre-commit": "#!/bin/sh\nif test -e bad; then echo no bad files; exit 1; fi\necho FORMATTED > one; git add one\n"})
	w.agent(shell("touch bad; echo raw > one"), finish("Done."), shell("cat PLAN.md; rm bad"), finish("Mended."))
	w.ralph(0, runPlan("--check", "cat one >> ../checked || true")...)
	w.has(w.told(event.Executor), "no bad files", "- [ ] One")
	equal(t, w.read("../checked"), "raw\nraw\nFORMATTED\n")
	equal(t, w.subjects()+w.git("show", "HEAD:one")+w.git("status", "--porcelain"), "ralph: task 1/1 complete - OneFORMATTED")
	equal(t, strings.Count(w.read("PROGRESS.md"), "- [x] "), 1)
}

func TestACommitMsgHookThatWouldRefuseIsFoundFirst(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One.")})
	w.write(files{".git/hooks/commit-msg": "#!/bin/sh\ngrep -q '^chore: ' \"$1\"\n"})
	w.has(w.ralph(2, runPlan()...), "commitMessage")
	w.ralph(0, "config", "set", "commitMessage", "chore: task {number} - {title}")
	w.ralph(0, runPlan()...)
	equal(t, w.subjects(), "chore: task 1 - One")
}

func TestARunWorksInRepositoriesOfEveryShape(t *testing.T) {
	t.Parallel()
	move := func(w *world, dir string) { w.root = w.path(dir); w.dir = w.root }
	for name, c := range map[string]struct{ arrange, verify func(*world) }{
		"a detached HEAD":   {arrange: func(w *world) { w.git("switch", "--quiet", "--detach") }},
		"a linked worktree": {arrange: func(w *world) { w.git("worktree", "add", "--quiet", "../linked"); move(w, "../linked") }},
		"a shallow, partial clone": {arrange: func(w *world) {
			w.commit(files{"later": "x"})
			w.git("config", "uploadpack.allowFilter", "true")
			w.git("clone", "--quiet", "--depth=1", "--filter=blob:none", "file://"+w.root, "../clone")
			move(w, "../clone")
		}},
		"a submodule": {func(w *world) {
			w.git("clone", "--quiet", w.root, "../library")
			w.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", w.path("../library"), "library")
			w.commit(nil)
			w.write(files{"library/mine": "mine"})
		}, func(w *world) { equal(w, w.read("library/mine"), "mine") }},
		"a filter": {func(w *world) {
			w.git("config", "filter.rot.clean", "tr a-z n-za-m")
			w.git("config", "filter.rot.smudge", "tr a-z n-za-m")
			w.commit(files{".gitattributes": "*.txt filter=rot\n"})
		}, func(w *world) { equal(w, w.git("show", "HEAD:one.txt")+w.read("one.txt"), "qbardone\n") }},
		"signing": {func(w *world) {
			w.write(files{"../home/sign": "#!/bin/sh\ncat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signed by the user\n"})
			w.git("config", "gpg.program", w.path("../home/sign"))
			w.git("config", "commit.gpgSign", "true")
		}, func(w *world) { w.has(w.git("cat-file", "-p", "HEAD"), "gpgsig signed by the user") }},
		"a subfolder": {arrange: func(w *world) { w.commit(files{"sub/PLAN.md": checklist("One")}); w.dir = w.path("sub") }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, files{"PLAN.md": checklist("One")})
			c.arrange(w)
			w.ralph(0, runPlan("--no-review")...)
			w.ralph(0, "rollback", "--all")
			equal(t, w.read("one.txt"), absent)
			w.ralph(0, "rollback", "--undo")
			equal(t, w.read("one.txt")+w.git("status", "--porcelain", "--ignore-submodules"), "done\n")
			if c.verify != nil {
				c.verify(w)
			}
		})
	}
}

func TestACommitThatAHookBreaksIsNotKept(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.write(files{".git/hooks/pre-commit": "#!/bin/sh\ntouch bad; git add bad\n"})
	w.has(w.ralph(1, runPlan("-n", "1", "--check", "test ! -e bad")...), "A git hook changed bad")
	equal(t, w.subjects()+w.read("PLAN.md"), checklist("One"))
}
