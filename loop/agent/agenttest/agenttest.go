// Package agenttest is an agent for tests. It plays a rehearsal.Script in the test's own process, with no
// runtime and no network, so the same script serves here and against the real Copilot CLI.
// It waits only through the time package and channels, so it works under testing/synctest.
package agenttest

import (
	"context"
	"fmt"
	"slices"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

// Agent plays a script. Its tools are a shell and create.
type Agent struct {
	Script rehearsal.Script
	// Env is the environment of its shell. If it is nil, the shell has the test's own.
	Env []string
	// Account is the one that it bills, or nil. On one that bills credits, a call costs what its script says.
	Account *rehearsal.Account
	// Setup is what it loads, and Trusted says that it may run the commands of that.
	Setup   agent.Setup
	Trusted bool
}

// Load implements agent.Agent.
func (a *Agent) Load(context.Context, string) (agent.Setup, error) {
	a.Trusted = false
	return a.Setup, nil
}

// Trust implements agent.Agent.
func (a *Agent) Trust() { a.Trusted = true }

// models are the only ones that it knows.
var models = []string{"gpt-4.1", "gpt-4o"}

// Ready implements agent.Agent.
func (*Agent) Ready(_ context.Context, needs agent.Needs) error {
	for _, model := range needs.Models {
		if model != "" && !slices.Contains(models, model) {
			return fmt.Errorf("there is no model %q: choose one of %v", model, models)
		}
	}
	return nil
}

// Models implements agent.Agent.
func (*Agent) Models(context.Context) ([]event.Model, error) {
	var offered []event.Model
	for _, name := range models {
		offered = append(offered, event.Model{Name: name})
	}
	return offered, nil
}

// Quota implements agent.Agent.
func (a *Agent) Quota(context.Context) (event.Quota, error) {
	if a.Account == nil {
		return event.Quota{}, nil
	}
	quota := event.Quota{Unit: event.Credits, Total: a.Account.Quota, Left: a.Account.Left}
	if a.Account.ByRequest {
		quota.Unit = event.PremiumRequests
	}
	return quota, nil
}

// Open implements agent.Agent.
func (a *Agent) Open(spec agent.Spec) agent.Session { return newSession(a, spec) }

// Prepare implements agent.Agent. A session costs nothing to open, so none is made ahead.
func (*Agent) Prepare(agent.Spec) {}

// DropPrepared implements agent.Agent.
func (*Agent) DropPrepared() {}

// Close implements agent.Agent. Its commands end with their context.
func (*Agent) Close() {}
