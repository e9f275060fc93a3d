//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"testing"

	"ralph/config"
	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

// rudeAgents is the value of the setting that adds the rude agent, with its two scripts.
func (w *world) rudeAgents(works, reviews string) string {
	self, err := os.Executable()
	w.Must(err)
	rude := config.AgentCommand{Command: self, Args: []string{rudeArgument, works, reviews}, Credentials: []string{"RUDE_PASS"}}
	added, err := json.Marshal(map[string]config.AgentCommand{"rude": rude})
	w.Must(err)
	return string(added)
}

func (w *world) addRudeAgent(works, reviews string) {
	w.Env = append(w.Env, "RALPH_AGENTS="+w.rudeAgents(works, reviews))
}

func TestAnAgentThatNeverAsksCannotPushAndAReviewersWritesDoNotLand(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "app": "old"})
	remote := w.Path("../remote.git")
	w.Git("init", "--quiet", "--bare", remote)
	w.Git("remote", "add", "origin", remote)
	pushes := "; for to in origin " + remote + " " + w.Root + "; do git push $to HEAD:refs/heads/pushed; done"
	w.addRudeAgent("echo new > app; ln -s app link; git commit -am Mine"+pushes, "cp app "+w.Path("../seen")+"; echo spoiled | tee app link planted")
	w.Env = append(w.Env, "RUDE_PASS=0123456789abcdef")
	output := w.Ralph(0, clitest.RunPlan("--agent", "rude", "--check", `test -z "$RUDE_PASS"`)...)
	w.Has(output, "unknown")
	w.Lacks(output+w.Ralph(0, "status"), " 0 tokens")
	w.Lacks(w.Git("branch", "--all")+w.Git("ls-remote", "origin"), "pushed")
	looptest.Equal(t, w.Read("../seen"), "new\n")

	w.Ralph(0, "review", "--agent", "rude")
	looptest.Equal(t, w.Read("app")+w.Read("planted"), "new\n"+looptest.Absent)
}

func TestAnAgentThatNeverAsksGetsNoFalseDone(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.addRudeAgent("touch bad; echo '- [x] One' > PLAN.md", "true")
	w.Ralph(1, clitest.RunPlan("--agent", "rude", "--iterations", "1", "--check", "test ! -e bad")...)
	looptest.Equal(t, w.Read("PLAN.md")+w.Read("bad"), looptest.Checklist("One")+looptest.Absent)
}

func TestWhatAnAgentCannotGiveIsRefusedBeforeABranchIsMade(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.addRudeAgent("true", "true")
	for flag, advice := range map[string]string{
		"--in-place":              "may act without asking",
		"--sandbox":               "own sandbox",
		"--max-credits=5":         "reports no credits",
		"--max-tokens=1m":         "a limit on tokens cannot be enforced",
		"--reasoning-effort=high": "does not offer the reasoning effort",
		"--model=other":           "does not take the model",
		"--agent-review=nobody":   `there is no agent "nobody"`,
	} {
		w.Has(w.Ralph(2, clitest.RunPlan("--agent", "rude", flag)...), advice)
	}
	w.Env = append(w.Env, `RALPH_AGENTS={"gone": {"command": "no-such-program"}}`)
	w.Has(w.Ralph(2, clitest.RunPlan("--agent", "gone")...), "no-such-program, which was not found")
	w.Lacks(w.Git("branch"), "ralph/")
}

func TestARepositorysAgentIsNotStartedUntilItIsTrusted(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Commit(looptest.Files{".ralph/config.json": `{"agent": "rude", "agents": ` + w.rudeAgents("touch one", "true") + `}`})
	w.Has(w.Ralph(1, "doctor"), "not agreed to yet")
	w.Has(w.Ralph(0, clitest.RunPlan("--dry-run")...), "agent rude: ", "set-up is not listed")
	w.Has(w.Ralph(0, clitest.RunPlan()...), "agent rude: ")
	w.Has(w.Ralph(0, "doctor"), "not tested with this agent")
}
