//go:build unix && long

package e2e

import (
	"testing"

	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

func TestTheScreenShowsAPlanInDoubtAndRunsItOnlyAfterAYes(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": "- [ ] One\n- [o] Odd\n"})
	w.open(clitest.RunPlan()...).shows("Run the plan as it was read?", "[o]", "1. One").press("n").closes(2)
	looptest.Equal(t, w.Sessions(), "")
	w.open(clitest.RunPlan()...).shows("Run the plan as it was read?").press("y").shows("1/1 done", "very task is done").press("q").closes(0)
	looptest.Equal(t, w.Sessions(), "One")
}
