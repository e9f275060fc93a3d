//go:build unix && long

package e2e

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestEachKindOfPlanIsPricedAndBilledInItsOwnUnit(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		byRequest            bool
		price, quota, billed string
	}{
		"credits":          {false, "175 in, 17.5 cached, 1,400 out", "120 of 300 credits left (40%)", "for 1.5 credits."},
		"premium requests": {true, "3× premium request", "120 of 300 premium requests left (40%)", "for 6 premium requests."},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
			w.signIn(rehearsal.Account{ByRequest: c.byRequest, Quota: 300, Left: 120})
			halfACredit := &rehearsal.Usage{Input: 100}
			if !c.byRequest {
				halfACredit.Credits = 0.5
			}
			for role, script := range map[event.Role]rehearsal.Script{event.Executor: looptest.Diligent, event.Reviewer: func(rehearsal.Request) rehearsal.Reply { return rehearsal.Judge(true, "") }} {
				w.Cast(role, func(r rehearsal.Request) rehearsal.Reply {
					reply := script(r)
					reply.Usage = halfACredit
					return reply
				})
			}
			w.Has(w.Ralph(0, "models"), c.price)
			w.Has(w.Ralph(0, clitest.RunPlan("--model", rehearsal.CodexModel)...), c.quota, c.billed)
		})
	}
}
