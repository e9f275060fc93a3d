package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop/agent"
	"ralph/loop/event"
)

func newModelsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "models", Short: "List the models that Copilot offers you, with their prices", Example: "  ralph models", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			models, err := listModels(cmd.Context(), a.host)
			if err != nil {
				return err
			}
			return a.print(modelsText(models))
		},
	}
}

func listModels(ctx context.Context, host Host) ([]event.Model, error) {
	starter := newPlainAgentStarter(host)
	defer starter.close()
	connected, err := starter.connect(ctx)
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
