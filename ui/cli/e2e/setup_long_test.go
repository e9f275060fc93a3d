//go:build unix && long

package e2e

import (
	"testing"

	"ralph/loop/looptest"
)

func TestDoctorNamesEachFaultWithItsFix(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": "- [x] One\n- [ ] Two\n- [ ] Three\n", "package.json": `{"scripts": {"test": "true"}}`})
	w.Has(w.Ralph(0, "doctor"), "✓ git", "✓ settings", "✓ Copilot", "✓ sign-in", "PLAN.md (checklist), 2 of 3 tasks open", "npm test")
	looptest.Equal(t, w.Ralph(0, "models"), "gpt-4.1\n")
	w.Write(looptest.Files{"../home/.gitconfig": "", "prd.json": "{,}", ".ralph/config.json": `{"checks": ["no-such-program"]}`})
	w.Env = append(w.Env, "COPILOT_PROVIDER_BASE_URL=")
	w.Has(w.Ralph(1, "doctor"), "git config --global user.name", "set COPILOT_PROVIDER_BASE_URL", "prd.json:1:", "no-such-program, which was not found")
	w.Dir = w.home
	w.Env = append(w.Env, "RALPH_MAX_TOKENS=many", "COPILOT_OFFLINE=", "COPILOT_CLI_PATH="+w.Path("nowhere"))
	w.Has(w.Ralph(1, "doctor"), "git init", "RALPH_MAX_TOKENS", "COPILOT_CLI_PATH")
}
