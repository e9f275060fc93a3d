package copilot

import (
	"strings"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// shape is the part of a Spec that is fixed once the runtime has made the session.
// A prepared session serves any Spec of its shape.
type shape struct {
	role                            event.Role
	dir, model, instructions, tools string
}

func shapeOf(spec agent.Spec) shape {
	var tools strings.Builder
	for _, tool := range spec.Tools {
		tools.WriteString(tool.Name + string(tool.Schema))
	}
	return shape{role: spec.Role, dir: spec.Dir, model: spec.Model, instructions: spec.Instructions, tools: tools.String()}
}

// Prepare implements agent.Agent.
func (r *Runtime) Prepare(spec agent.Spec) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.prepared[shapeOf(spec)] == nil {
		r.prepared[shapeOf(spec)] = r.newSession(spec)
	}
}

// DropPrepared implements agent.Agent.
func (r *Runtime) DropPrepared() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropPrepared()
}

// dropPrepared is called with the lock held.
func (r *Runtime) dropPrepared() {
	for _, prepared := range r.prepared {
		prepared.Close()
	}
	clear(r.prepared)
}

// Open implements agent.Agent.
func (r *Runtime) Open(spec agent.Spec) agent.Session {
	r.mu.Lock()
	opened := r.prepared[shapeOf(spec)]
	delete(r.prepared, shapeOf(spec))
	r.mu.Unlock()
	if opened == nil {
		opened = r.newSession(spec)
	}
	opened.spec = spec
	return opened
}
