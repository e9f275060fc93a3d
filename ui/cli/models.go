package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop/agent"
)

func newModelsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "models", Short: "List the models that Copilot offers you", Example: "  ralph models", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			models, err := listModels(cmd.Context(), a.host)
			if err != nil {
				return err
			}
			return a.println(strings.Join(models, "\n"))
		},
	}
}

func listModels(ctx context.Context, host Host) ([]string, error) {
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
