package acp

import (
	"ralph/loop/agent"
	"ralph/loop/event"
)

// shape is what a session is made with. Two of the same shape can stand in for each other.
type shape struct {
	role              event.Role
	dir, model, tools string
}

func shapeOf(spec agent.Spec) shape {
	made := shape{role: spec.Role, dir: spec.Dir, model: spec.Model}
	for _, tool := range spec.Tools {
		made.tools += tool.Name + " "
	}
	return made
}

// Prepare implements agent.Agent.
func (a *Agent) Prepare(spec agent.Spec) {
	a.preparedMu.Lock()
	defer a.preparedMu.Unlock()
	if a.kind.opensSlowly && a.prepared[shapeOf(spec)] == nil {
		a.prepared[shapeOf(spec)] = a.newSession(spec)
	}
}

// takePrepared returns nil if no such session was made ahead.
func (a *Agent) takePrepared(spec agent.Spec) *session {
	a.preparedMu.Lock()
	defer a.preparedMu.Unlock()
	found := a.prepared[shapeOf(spec)]
	delete(a.prepared, shapeOf(spec))
	return found
}

// DropPrepared implements agent.Agent.
func (a *Agent) DropPrepared() {
	a.preparedMu.Lock()
	defer a.preparedMu.Unlock()
	for _, unused := range a.prepared {
		unused.Close()
	}
	clear(a.prepared)
}
