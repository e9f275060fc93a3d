package acp

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/config"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/proc"
)

// Ready implements agent.Agent.
func (a *Agent) Ready(ctx context.Context, needs agent.Needs) error {
	if err := a.kind.refuseUnenforceable(needs); err != nil {
		return err
	}
	a.probeMu.Lock()
	defer a.probeMu.Unlock()
	if err := a.openProbe(ctx); err != nil {
		return err
	}
	for _, model := range needs.Models {
		if err := a.probe.choose(ctx, modelOption, model); err != nil {
			return fmt.Errorf("%s does not take the model %q: %w", a.kind.Name, model, err)
		}
		if needs.Settings == nil {
			continue
		}
		effort := needs.Settings.ReasoningEffort
		if effort != "" && !slices.Contains(valuesOf(a.probe.option(effortOption).Options), effort) {
			return fmt.Errorf("%s does not offer the reasoning effort %q: drop --reasoning-effort, and set that in its own settings", a.kind.Name, effort)
		}
	}
	return nil
}

// refuseUnenforceable finds a limit that the user has set, and that Ralph could not hold this agent to.
func (k Kind) refuseUnenforceable(needs agent.Needs) error {
	if needs.InPlace && !k.asks {
		return fmt.Errorf("%s cannot work in your checkout, since it may act without asking Ralph: "+
			"leave --in-place off and equip the workspace with --setup or --share, or choose another agent", k.Name)
	}
	if needs.Sandbox {
		return fmt.Errorf("--sandbox is Copilot's, and cannot hold %s: turn it off, and use that agent's own sandbox", k.Name)
	}
	settings := needs.Settings
	switch {
	case settings == nil:
		return nil
	case settings.MaxCredits > 0:
		return fmt.Errorf("--max-credits cannot be enforced, since %s reports no credits: set it to 0, and limit the run with --timeout or --iterations", k.Name)
	case settings.MaxRunTokens > 0 || settings.MaxTokens != config.Defaults().MaxTokens || settings.Origin("maxTokens").IsFlag():
		return fmt.Errorf("a limit on tokens cannot be enforced, since %s does not report them as it works: "+
			"drop --max-tokens and --max-run-tokens, and limit the run with --timeout or --iterations", k.Name)
	}
	for name, server := range settings.MCPServers {
		if len(server.Tools) > 0 && !slices.Contains(server.Tools, "*") {
			return fmt.Errorf("%s cannot be held to some tools of the MCP server %q: take \"tools\" out of its settings", k.Name, name)
		}
	}
	return nil
}

// openProbe finds out whether the agent is signed in and opens sessions, unless that is known.
func (a *Agent) openProbe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	live, err := a.liveProcess(ctx)
	if err != nil || a.probe != nil && a.probe.process == live {
		return err
	}
	signedIn := make(chan bool, 1)
	go func() { signedIn <- a.passesSignInCheck(ctx) }()
	folder, err := a.copies.take()
	if err != nil {
		return err
	}
	// The first review gets this folder, which the agent has then loaded already.
	defer a.copies.giveBack(folder)
	if err := folder.fill("", nil, a.setup.Load()); err != nil {
		return err
	}
	probe, err := openRemote(ctx, live, a.kind, folder.dir, []sdk.McpServer{})
	if !<-signedIn {
		return a.kind.signedOut("nobody is signed in")
	}
	if err != nil {
		return a.kind.faultOfOpening(live, err)
	}
	if len(valuesOf(probe.option(modelOption).Options)) == 0 && a.kind.modelsNeedSignIn {
		return a.kind.signedOut("it offers no model")
	}
	a.probe = probe
	return nil
}

func (a *Agent) passesSignInCheck(ctx context.Context) bool {
	if a.kind.signInCheck == nil {
		return true
	}
	_, saidNo := errors.AsType[*exec.ExitError](proc.Run(a.kind.program(ctx, a.env, a.kind.signInCheck)))
	return !saidNo || ctx.Err() != nil
}

// Models implements agent.Agent.
func (a *Agent) Models(ctx context.Context) ([]event.Model, error) {
	a.probeMu.Lock()
	defer a.probeMu.Unlock()
	if err := a.openProbe(ctx); err != nil {
		return nil, err
	}
	var models []event.Model
	for _, name := range valuesOf(a.probe.option(modelOption).Options) {
		models = append(models, event.Model{Name: name})
	}
	return models, nil
}
