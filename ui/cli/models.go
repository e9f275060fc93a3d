package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/event"
)

func newModelsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "models", Short: "List the models that the agent offers you, with their prices", Example: "  ralph models", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			models, err := listModels(cmd.Context(), a, cmd.Flags())
			if err != nil {
				return err
			}
			return a.print(modelsText(models))
		},
	}
	config.AddFlags(cmd.Flags(), "agent")
	return cmd
}

func listModels(ctx context.Context, a *app, flags *pflag.FlagSet) ([]event.Model, error) {
	p, _ := a.openProject() // The models can be listed outside a repository.
	settings, err := config.Load(a.rootOrNone(), flags)
	if err != nil {
		return nil, err
	}
	starter, options := newPlainAgentStarter(a.host, p, settings)
	defer starter.close()
	connected, err := loop.ConnectAgent(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := connected.Ready(ctx, agent.Needs{Models: []string{""}}); err != nil {
		return nil, err
	}
	return connected.Models(ctx)
}

func modelsText(models []event.Model) string {
	width := 0
	for _, model := range models {
		width = max(width, len(model.Name))
	}
	var text strings.Builder
	for _, model := range models {
		text.WriteString(strings.TrimSpace(fmt.Sprintf("%-*s  %s", width, model.Name, model.Price)) + "\n")
	}
	return text.String()
}
