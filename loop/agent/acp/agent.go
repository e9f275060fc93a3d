// Package acp connects any coding agent that speaks the Agent Client Protocol as an agent.Agent. One process serves a run.
// Ralph's tools reach it over MCP (toolserver.go), and all that differs between agents is a column of one table (table.go).
// It is Ralph's one door to the libraries of both protocols. It imports loop/agent, loop/event, loop/proc, config and gitops.
package acp

import (
	"context"
	"sync"
	"sync/atomic"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// Agent is an agent's process, which is started again if it dies.
type Agent struct {
	// Version is what the agent says of itself.
	Version string

	kind   Kind
	env    []string
	tools  *toolServer
	copies *copies
	setup  atomic.Pointer[projectSetup]
	// closing counts the sessions that are being closed in the background.
	closing sync.WaitGroup

	processMu sync.Mutex
	process   *process

	probeMu sync.Mutex
	// probe is a session that is never prompted. It shows what the agent offers.
	probe *remote

	preparedMu sync.Mutex
	prepared   map[shape]*session
}

// Start starts an agent in an environment.
func Start(ctx context.Context, kind Kind, env []string) (*Agent, error) {
	a := &Agent{kind: kind, env: env, tools: &toolServer{}, copies: &copies{}, prepared: map[shape]*session{}}
	a.setup.Store(&projectSetup{})
	started, err := a.liveProcess(ctx)
	if err != nil {
		return nil, err
	}
	a.Version = started.version
	return a, nil
}

// Tested is the version of this agent that Ralph is tested with, or "".
func (a *Agent) Tested() string { return a.kind.tested }

// liveProcess returns the running process, and starts one if there is none.
func (a *Agent) liveProcess(ctx context.Context) (*process, error) {
	a.processMu.Lock()
	defer a.processMu.Unlock()
	if a.process != nil && !a.process.hasEnded() {
		return a.process, nil
	}
	started, err := startProcess(ctx, a.kind, a.env)
	a.process = started
	return started, err
}

// Quota implements agent.Agent. The protocol knows of none.
func (*Agent) Quota(context.Context) (event.Quota, error) { return event.Quota{}, nil }

// Open implements agent.Agent.
func (a *Agent) Open(spec agent.Spec) agent.Session {
	opened := a.takePrepared(spec)
	if opened == nil {
		opened = a.newSession(spec)
	}
	opened.spec = spec
	return opened
}

// Close implements agent.Agent.
func (a *Agent) Close() {
	a.DropPrepared()
	a.stopProcess()
	a.closing.Wait()
	// A session that was still being made may have started it again.
	a.stopProcess()
	a.tools.close()
	a.copies.removeAll()
}

func (a *Agent) stopProcess() {
	a.processMu.Lock()
	defer a.processMu.Unlock()
	if a.process != nil {
		a.process.kill()
	}
}
