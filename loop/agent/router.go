package agent

import (
	"context"
	"fmt"
	"slices"

	"ralph/config"
	"ralph/loop/event"
)

// Router is several agents as one. A model's name chooses among them, as config.Settings.SplitModel reads it.
type Router struct {
	Settings *config.Settings
	// Members has an agent for each of the settings' AgentsInUse.
	Members map[string]Agent
}

// members are in the order of AgentsInUse, so the one that does the work is first.
func (r Router) members() (agents []Agent) {
	for _, name := range r.Settings.AgentsInUse() {
		agents = append(agents, r.Members[name])
	}
	return agents
}

// Load implements Agent.
func (r Router) Load(ctx context.Context, root string) (Setup, error) {
	var all Setup
	for _, member := range r.members() {
		setup, err := member.Load(ctx, root)
		if err != nil {
			return Setup{}, err
		}
		all.Parts = append(all.Parts, setup.Parts...)
		all.Commands = append(all.Commands, setup.Commands...)
		all.Warnings = append(all.Warnings, setup.Warnings...)
	}
	return all, nil
}

// Trust implements Agent.
func (r Router) Trust() {
	for _, member := range r.Members {
		member.Trust()
	}
}

// Ready implements Agent. It asks each agent about its own models.
func (r Router) Ready(ctx context.Context, needs Needs) error {
	if len(needs.Models) == 0 {
		return r.Members[r.Settings.Agent].Ready(ctx, needs)
	}
	var names []string
	models := map[string][]string{}
	for _, named := range needs.Models {
		name, model := r.Settings.SplitModel(named)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		models[name] = append(models[name], model)
	}
	for _, name := range names {
		member, isMember := r.Members[name]
		if !isMember {
			return fmt.Errorf("this run has not started the agent %s: stop it, and run it again with --agent %[1]s or --model-escalation %[1]s:MODEL", name)
		}
		needs.Models = models[name]
		if err := member.Ready(ctx, needs); err != nil {
			return err
		}
	}
	return nil
}

// Models implements Agent. Those of any but the working agent have its name before them.
func (r Router) Models(ctx context.Context) ([]event.Model, error) {
	var all []event.Model
	for _, name := range r.Settings.AgentsInUse() {
		models, err := r.Members[name].Models(ctx)
		if err != nil {
			return nil, err
		}
		for _, model := range models {
			if name != r.Settings.Agent {
				model.Name = name + ":" + model.Name
			}
			all = append(all, model)
		}
	}
	return all, nil
}

// Quota implements Agent. It is the first that any agent knows of.
func (r Router) Quota(ctx context.Context) (event.Quota, error) {
	for _, member := range r.members() {
		if quota, err := member.Quota(ctx); err != nil || quota.Unit != "" {
			return quota, err
		}
	}
	return event.Quota{}, nil
}

// route returns the agent for a spec, and the spec as that agent knows it. A stored run may name the
// model of an agent that is no longer in use. The working agent then gets that name, and refuses it.
func (r Router) route(spec Spec) (name string, routed Spec) {
	name, model := r.Settings.SplitModel(spec.Model)
	if r.Members[name] == nil {
		return r.Settings.Agent, spec
	}
	spec.Model = model
	return name, spec
}

// Open implements Agent.
func (r Router) Open(spec Spec) Session {
	name, routed := r.route(spec)
	return routedSession{Session: r.Members[name].Open(routed), agent: name, settings: r.Settings}
}

// Prepare implements Agent.
func (r Router) Prepare(spec Spec) {
	name, routed := r.route(spec)
	r.Members[name].Prepare(routed)
}

// DropPrepared implements Agent.
func (r Router) DropPrepared() {
	for _, member := range r.Members {
		member.DropPrepared()
	}
}

// Close implements Agent.
func (r Router) Close() {
	for _, member := range r.Members {
		member.Close()
	}
}

// routedSession is a session of one of a Router's agents.
type routedSession struct {
	Session
	agent    string
	settings *config.Settings
}

// SwitchModel fails for another agent's model, so that the conversation starts over there.
func (s routedSession) SwitchModel(ctx context.Context, named string) error {
	name, model := s.settings.SplitModel(named)
	if name != s.agent || model == "" {
		return fmt.Errorf("a session of %s cannot go on with %s", s.agent, named)
	}
	return s.Session.SwitchModel(ctx, model)
}
