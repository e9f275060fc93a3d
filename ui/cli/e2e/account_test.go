//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/loop/rehearsal/demo"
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

func TestCopilotsOwnToolsAreWatchedForARut(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("Repeat", "Garble")})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Task() == "Repeat" {
			return rehearsal.Shell("ls")
		}
		return rehearsal.Reply{Calls: []rehearsal.Call{{Name: []string{"bash", "view", "finish_task"}[r.Turn%3], Arguments: `{"command": `}}}
	})
	w.Has(w.Ralph(1, clitest.RunPlan("-n", "1")...), "kept repeating a call")
	looptest.Equal(t, len(w.Requests(event.Executor)) <= 2*10, true)
	last := map[string]string{}
	for _, r := range w.Requests(event.Executor) {
		last[r.Task()] = string(r.Raw)
	}
	w.Has(last["Repeat"], "only repeat themselves")
	w.Has(last["Garble"], "only repeat themselves")
}

func TestTheLiveDemoUsesTheUsersAccountAndEndsWithItsCost(t *testing.T) {
	w := newWorld(t, nil)
	w.signIn(rehearsal.Account{ByRequest: true})
	const story = `{"id": "US-1", "title": "Count words", "description": "Do it.", "acceptanceCriteria": ["npm test passes"], "priority": 1}`
	w.Cast(event.Planner, func(rehearsal.Request) rehearsal.Reply {
		return rehearsal.Use("submit_plan", json.RawMessage(`{"projectName": "Words", "branchName": "ralph/words", "userStories": [`+story+`]}`))
	})
	w.Env = append(w.Env, "TMPDIR="+t.TempDir())
	said := w.Ralph(0, "demo", "--live", "--plain", "--model", rehearsal.ClaudeModel)
	w.Has(w.Told(event.Planner), demo.Goal)
	w.Has(said[strings.LastIndex(strings.TrimSpace(said), "\n"):], "The demo has cost 3 premium requests and ")
	w.Lacks(said, "scripted")
}
