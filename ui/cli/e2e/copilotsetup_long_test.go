//go:build unix && long

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestTheOrganisationsPolicyHoldsAndOnlyTheExecutorStartsServers(t *testing.T) {
	w := newWorld(t, looptest.Files{
		"PLAN.md":                          looptest.Checklist("One"),
		".github/agents/executor.agent.md": withFrontMatter("executor", "Ralph's own.", "Do the task."),
		".github/skills/prd/SKILL.md":      withFrontMatter("prd", "Ralph's own.", "Write a plan."),
	})
	// With hooks of the organisation's alone, not even one of Ralph's could guard the commands that it allows.
	w.signIn(rehearsal.Account{ManagedSettings: `{"allowManagedHooksOnly": true, "permissions": {
		"allow": ["Shell(touch *)", "Shell(git *)", "Read(**)"], "ask": ["Shell(touch asked)"], "deny": ["Shell(touch denied)"]}}`})
	w.Write(looptest.Files{
		"../home/.copilot/mcp-config.json": w.servers("mine"),
		"../home/.copilot/settings.json":   `{"model": "gpt-5-mini", "effortLevel": "high"}`,
		"../home/.copilot/config.json": fmt.Sprintf(`{"copilotTokens": {"https://github.com:scripted": %q},
			"lastLoggedInUser": %s, "loggedInUsers": [%[2]s]}`, rehearsal.Token, `{"host": "https://github.com", "login": "scripted"}`),
	})
	// These tokens are meant for issues, and neither has access to Copilot.
	w.Env = append(w.Env, "COPILOT_GITHUB_TOKEN=", "GH_TOKEN=ghp_"+strings.Repeat("c", 36), "GITHUB_TOKEN=github_pat_"+strings.Repeat("f", 82))
	w.Agent(rehearsal.Shell("touch allowed"), rehearsal.Shell("touch asked"), rehearsal.Shell("touch denied"), rehearsal.Shell("mkfifo unlisted"),
		rehearsal.Shell("git push"), rehearsal.Finish("Done."))
	w.Cast(event.Reviewer, func(r rehearsal.Request) rehearsal.Reply {
		return r.Play(rehearsal.Use("view", rehearsal.Args{"path": "PLAN.md"}), rehearsal.Judge(true, "Good."))
	})
	output := w.Ralph(0, clitest.RunPlan("--model", rehearsal.CodexModel, "--reasoning-effort", "low")...)

	looptest.Equal(t, strings.Count(output, "needs a person's approval"), 2)
	w.Has(output, "`touch asked` needs a person's approval", "`mkfifo unlisted` needs a person's approval", "organisation's policy asks", "`git push` is not allowed")
	looptest.Equal(t, w.Read("allowed")+w.Read("asked")+w.Read("denied"), looptest.Absent+looptest.Absent)
	w.Lacks(w.Told(event.Reviewer), "approval")
	looptest.Equal(t, w.Read("../started"), "server mine\n")
	first := w.Requests(event.Executor)[0]
	looptest.Equal(t, first.Model, rehearsal.CodexModel)
	w.Has(string(first.Raw), `"effort":"low"`)
	w.Has(first.Header.Get("Authorization"), rehearsal.Token)
	looptest.Equal(t, slices.Contains(first.Tools, "task") || slices.Contains(first.Tools, "skill"), false)
}

func TestAPromptShowsNoFileThatThePolicyKeepsFromTheModel(t *testing.T) {
	t.Parallel()
	for policy, isShown := range map[string]bool{`{"permissions": {"deny": ["Shell(rm *)"]}}`: true, `{"permissions": {"deny": ["Read(**/a.txt)"]}}`: false} {
		t.Run(fmt.Sprint(isShown), func(t *testing.T) {
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("Shorten a.txt"), "a.txt": "What the file says.\n"})
			w.signIn(rehearsal.Account{ManagedSettings: policy})
			w.Agent(looptest.GiveUp("No."))
			w.Ralph(1, clitest.RunPlan("-n", "1")...)
			looptest.Equal(t, strings.Contains(w.Told(event.Executor), "What the file says."), isShown)
		})
	}
}
