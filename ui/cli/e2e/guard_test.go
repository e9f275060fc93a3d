//go:build unix

package e2e

import (
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestACarelessAgentIsRefusedWithAReason(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "src/keep": "keep"})
	elsewhere := w.Path("../home/elsewhere")
	refused := []rehearsal.Reply{
		rehearsal.Shell("git push"), rehearsal.Shell("rm -rf " + w.Path("src")), rehearsal.Shell("echo x > " + elsewhere),
		rehearsal.Use("create", rehearsal.Args{"path": elsewhere, "file_text": "x"}),
	}
	// Four refusals in a row would be a rut, whose warning may cut the next command loose.
	w.Agent(refused[0], refused[1], rehearsal.Shell("touch one"), refused[2], refused[3], rehearsal.Finish("Done."))
	output := w.Ralph(0, clitest.RunPlan("--no-review")...)
	if strings.Count(output, "guard, refused") != len(refused) {
		t.Fatalf("each refusal has to show once:\n%s", output)
	}
	w.Has(w.Told(event.Executor), "`git push` is not allowed", "outside the workspace")
	looptest.Equal(t, w.Read("src/keep")+w.Read("../home/elsewhere"), "keep"+looptest.Absent)
}

const secret = "sk-live-0123456789abcdef"

// privateKey has the form of one, and opens nothing.
var privateKey = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat("bm90IGEga2V5", 6) + "\n-----END RSA PRIVATE KEY-----"

var beforeWork = looptest.Files{"staged": "old", "unstaged": "old", ".gitignore": ".env\n", "PLAN.md": looptest.Checklist("One", "Two")}

// leaveWork gives the user changes of every kind.
func (w *world) leaveWork() {
	w.Write(looptest.Files{"staged": "staged\r\n", "new": "new and staged"})
	w.Git("add", "staged", "new")
	w.Write(looptest.Files{"staged": "staged, then edited\r\n", "unstaged": "unstaged", "untracked -ü\n.txt": "untracked", ".env": "API_KEY=" + secret + "\n"})
}

func TestSecretsReachNoLogCommitOrShell(t *testing.T) {
	const token = "ghp_token0123456789token"
	w := newWorld(t, beforeWork)
	w.Write(looptest.Files{".env": "API_KEY=" + secret + "\n"})
	w.Env = append(w.Env, "GH_TOKEN="+token, "COPILOT_PROVIDER_API_KEY=provider-"+token)
	w.AgentAt("One", rehearsal.Shell("cat .env; env; cp .env copy.txt; echo '"+privateKey+"' > id_rsa; mkdir node_modules; echo x > node_modules/a; head -c 11000000 /dev/zero > big; touch one").
		Saying("The key is "+secret+" \x1b]0;title\x07\x1b[2J."), rehearsal.Finish("Used "+secret, "The key is "+secret))
	output := w.Ralph(0, clitest.RunPlan("--verbose", "--check", "env > "+w.Path("../seen"))...)
	w.Has(output, "The key is ***", "id_rsa", "node_modules/", "larger than 10 MB")
	w.Lacks(output+w.Read("PROGRESS.md")+w.Git("log", "--all", "-p")+w.Exec("sh", "-c", "cat .git/ralph/runs/*/*.jsonl"), secret, token, "\x1b")
	w.Lacks(w.Told(event.Executor)+w.Read("../seen"), token)
	looptest.Equal(t, w.Git("ls-files"), ".gitignore\nPLAN.md\nPROGRESS.md\none\nstaged\ntwo.txt\nunstaged")
	looptest.Equal(t, w.Requests(event.Executor)[0].Header.Get("Authorization"), "Bearer provider-"+token)
	w.Ralph(0, "rollback", "--all")
	looptest.Equal(t, w.Read("id_rsa")+w.Read("one"), looptest.Absent+looptest.Absent)
	// What no commit may hold is still in the workspace that the run has named.
	_, place, _ := strings.Cut(output, "which no commit may hold. It is in the workspace, ")
	place, _, _ = strings.Cut(place, ".\n")
	looptest.Equal(t, w.Exec("cat", place+"/id_rsa"), privateKey)
}
