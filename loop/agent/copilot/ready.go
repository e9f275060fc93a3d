package copilot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// Ready implements agent.Agent.
func (r *Runtime) Ready(ctx context.Context, needs agent.Needs) error {
	if needs.Sandbox || r.setup.Load().settings.Sandbox.Enabled {
		if err := r.checkSandbox(ctx); err != nil {
			return err
		}
	}
	if r.provider != nil {
		if len(needs.Models) == 0 || r.model(needs.Models[0]) == "" {
			return errors.New("COPILOT_PROVIDER_BASE_URL is set, and your own provider needs a model's name: pass --model or set COPILOT_MODEL")
		}
		return nil
	}
	if err := r.checkSignIn(ctx); err != nil {
		return err
	}
	return r.checkModels(ctx, needs.Models)
}

func (r *Runtime) checkSignIn(ctx context.Context) error {
	client, err := r.liveClient(ctx)
	if err != nil {
		return err
	}
	auth, err := client.GetAuthStatus(ctx)
	if err != nil {
		return fmt.Errorf("ask Copilot who is signed in: %w", err)
	}
	if !auth.IsAuthenticated {
		return fmt.Errorf("not signed in to Copilot (%s), or set COPILOT_PROVIDER_BASE_URL to bring your own model", r.credential())
	}
	return r.learnUnit(ctx, client)
}

func (r *Runtime) checkModels(ctx context.Context, models []string) error {
	var named []string
	for _, model := range models {
		if r.model(model) != "" {
			named = append(named, r.model(model))
		}
	}
	if len(named) == 0 {
		return nil
	}
	offered, err := r.Models(ctx)
	if err != nil {
		return err
	}
	var known []string
	for _, model := range offered {
		known = append(known, model.Name)
	}
	for _, model := range named {
		if !slices.Contains(known, model) {
			return fmt.Errorf("there is no Copilot model %q: choose one of %s", model, strings.Join(known, ", "))
		}
	}
	return nil
}

// Models lists the models that this account may use. With a provider of one's own it is the configured one.
func (r *Runtime) Models(ctx context.Context) ([]event.Model, error) {
	if r.provider != nil && r.model("") == "" {
		return nil, nil
	}
	if r.provider != nil {
		return []event.Model{{Name: r.model("")}}, nil
	}
	client, err := r.liveClient(ctx)
	if err != nil {
		return nil, err
	}
	infos, err := client.ListModels(ctx)
	if err != nil {
		return nil, fmt.Errorf("list Copilot's models (%s): %w", r.credential(), err)
	}
	var models []event.Model
	for _, info := range infos {
		if info.Policy == nil || info.Policy.State != "disabled" {
			models = append(models, event.Model{Name: info.ID, Price: r.priceOf(info.Billing)})
		}
	}
	return models, nil
}

// defaultEffort is the reasoning effort in Copilot's settings, if the model takes it. The runtime refuses a session for one that it does not.
func (r *Runtime) defaultEffort(ctx context.Context, model string) string {
	effort := r.setup.Load().settings.Effort
	if effort == "" {
		return ""
	}
	client, err := r.liveClient(ctx)
	if err != nil {
		return ""
	}
	infos, _ := client.ListModels(ctx) // Without the list the model keeps its own default.
	takesIt := func(info sdk.ModelInfo) bool {
		return info.ID == model && slices.Contains(info.SupportedReasoningEfforts, effort)
	}
	if !slices.ContainsFunc(infos, takesIt) {
		return ""
	}
	return effort
}
