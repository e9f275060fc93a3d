//go:build unix

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

func TestACopilotThatCannotWorkIsExitTwoWithTheFixAndNoBranch(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		arrange func(*world)
		says    string
	}{
		"signed out": {func(w *world) {
			// Online, Copilot could call home. This keeps it on the loopback address.
			proxy := httptest.NewServer(http.NotFoundHandler())
			w.Cleanup(proxy.Close)
			w.Env = append(w.Env, "COPILOT_PROVIDER_BASE_URL=", "COPILOT_OFFLINE=", "HTTPS_PROXY="+proxy.URL, "https_proxy="+proxy.URL)
		}, "copilot login"},
		"offline": {func(w *world) { w.Env = append(w.Env, "COPILOT_PROVIDER_BASE_URL=") }, "COPILOT_OFFLINE is set"},
		"no Copilot": {func(w *world) {
			w.Must(os.Symlink(w.Exec("which", "git"), w.Path("../home/git")))
			w.Env = append(w.Env, "COPILOT_CLI_PATH=", "PATH="+w.home)
		}, "npm install -g @github/copilot@"},
		"an old Copilot": {func(w *world) { w.useCopilot("test $1 = --version && echo 0.0.330") }, "0.0.330"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
			c.arrange(w)
			w.Has(w.Ralph(2, clitest.RunPlan()...), c.says)
			looptest.Equal(t, w.Git("for-each-ref", "--format=%(refname)"), "refs/heads/main")
			looptest.Equal(t, w.Sessions(), "")
		})
	}
}

// These need Node.js and Go, which the tests of package cli do without.
func TestScriptRunsACheckInAnyLanguage(t *testing.T) {
	w := newWorld(t, looptest.Files{
		".ralph/scripts/js.js": "console.log('from node')", ".ralph/scripts/go.go": "package main\n\nfunc main() { println(\"from Go\") }",
		"package.json": `{"scripts": {"test": "echo made"}}`,
	})
	built, err := exec.Command("go", "env", "GOCACHE").Output()
	w.Must(err)
	w.Env = append(w.Env, "GOCACHE="+strings.TrimSpace(string(built)))
	w.Has(w.Ralph(0, "script", "js")+w.Ralph(0, "script", "go")+w.Ralph(0, "script", "npm test"), "from node", "from Go", "made")
}

func TestTheReadmesFirstRunWorksAsWritten(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	w.Env = append(w.Env, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	readme, err := os.ReadFile("../../../README.md")
	w.Must(err)
	_, section, _ := strings.Cut(string(readme), "## A first real run")
	_, block, _ := strings.Cut(section, "```sh")
	block, _, _ = strings.Cut(block, "```")
	w.Has(w.Exec("sh", "-ec", block), "✓ sign-in", "This was a dry run", "2 of 2 tasks done on ralph/plan", "(you are here)")
}
