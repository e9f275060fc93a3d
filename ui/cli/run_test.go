//go:build unix

package cli_test

import (
	"os"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestBadSetUpIsExitTwoWithTheFixAndNoBranch(t *testing.T) {
	env := func(entries ...string) func(*world) { return func(w *world) { w.setenv(entries...) } }
	put := func(texts looptest.Files) func(*world) { return func(w *world) { w.Write(texts) } }
	for name, c := range map[string]struct {
		arrange func(*world)
		args    []string
		says    string
	}{
		"no repository":   {func(w *world) { w.Dir = w.Path("../home") }, clitest.RunPlan(), "git init"},
		"no identity":     {put(looptest.Files{"../home/.gitconfig": ""}), clitest.RunPlan(), "git config --global user.name"},
		"no plan":         {env(), []string{"run", "--file", "nope.md"}, "nope.md"},
		"an empty plan":   {put(looptest.Files{"empty.md": ""}), []string{"run", "--file", "empty.md"}, "has no tasks"},
		"broken JSON":     {put(looptest.Files{"prd.json": "{\n \"userStories\": [,\n"}), []string{"run", "--file", "prd.json"}, "prd.json:2:18"},
		"an unknown flag": {env(), clitest.RunPlan("--fast"), "--fast"},
		"main":            {env(), clitest.RunPlan("--branch", "main"), "never on main"},
		"a missing check": {env(), clitest.RunPlan("--check", "no-such-program test"), "--skip-check"},
		"edits in place":  {put(looptest.Files{"a": "edited"}), clitest.RunPlan("--in-place"), "--yes"},
		"a merge":         {put(looptest.Files{".git/MERGE_HEAD": "x"}), clitest.RunPlan(), "git merge --abort"},
		"no pytest": {func(w *world) {
			w.Write(looptest.Files{"pyproject.toml": "", "tests/test_a.py": "", "../home/python3": "#!/bin/sh\nexit 1\n"})
			env("PATH=" + w.Path("../home") + ":" + os.Getenv("PATH"))(w)
		}, clitest.RunPlan(), "pytest (for python3) was not found"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newLoneWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "a": "a"})
			c.arrange(w)
			w.Has(w.Ralph(2, c.args...), c.says)
			w.Dir = w.Root
			looptest.Equal(t, w.Git("for-each-ref", "--format=%(refname)"), "refs/heads/main")
			looptest.Equal(t, w.Sessions(), "")
		})
	}
}

func TestALimitOfTheRunIsExitThreeAndResumable(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two", "Three")})
	w.Ralph(3, "1", "--file", "PLAN.md")
	looptest.Equal(t, w.Statuses(), "done pending pending")
	w.Ralph(3, clitest.RunPlan("--pause-between-tasks")...)
	looptest.Equal(t, w.Statuses(), "done done pending")
	w.Agent(looptest.Hang)
	w.Has(w.Ralph(3, clitest.RunPlan("--forget-flags", "--timeout", "200ms")...), "--timeout")
	w.Has(w.Ralph(2, clitest.RunPlan("-n", "51")...), "--unlimited")
	w.Cast(event.Executor, looptest.Diligent)
	w.Ralph(0, clitest.RunPlan("-n", "51", "--unlimited", "--timeout", "0")...)
}

func TestTheRunsLimitOnTokensNamesItsFlag(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.Agent(looptest.Costing(1200, rehearsal.Shell("touch one")), rehearsal.Finish("Done."))
	w.Has(w.Ralph(3, clitest.RunPlan("--max-run-tokens", "1000")...), "1000 tokens in all", "--max-run-tokens", "`ralph run` goes on from here")
	looptest.Equal(t, w.Statuses(), "pending pending")
}

func TestADryRunOfParallelTasksShowsTheirWaves(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": "## First\n" + looptest.Checklist("One", "Two") + "\n## Then\n" + looptest.Checklist("Last")})
	w.Has(w.Ralph(0, clitest.RunPlan("--parallel", "3", "--dry-run")...), "[wave 1] Two", "[wave 2] Last")
}

func TestTheRunThatAPlanGoesOnWithFollowsFromItsBranch(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "other.md": looptest.Checklist("Other")})
	w.Ralph(0, clitest.RunPlan()...)
	w.Write(looptest.Files{"PLAN.md": w.Read("PLAN.md") + looptest.Checklist("Two")})
	w.Has(w.Ralph(0, clitest.RunPlan()...), "Resuming")
	w.Has(w.Ralph(0, "run", "--file", "other.md", "--base", "HEAD"), "on ralph/other, from ralph/plan")
	w.Ralph(0, "rollback", "--all")
	looptest.Equal(t, w.Git("rev-parse", "HEAD"), w.Git("rev-parse", "ralph/plan"))
	w.Git("switch", "--quiet", "main")
	w.Has(w.Ralph(0, clitest.RunPlan()...), "finished on the branch ralph/plan", "--redo")
	w.Has(w.Ralph(0, clitest.RunPlan("--redo")...), "on ralph/plan-2")
	looptest.Equal(t, w.Sessions(), "One,Two,Other,One")
}
