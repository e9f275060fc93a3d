package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ralph/config"
	"ralph/loop/agent"
	"ralph/loop/event"
)

func (a *app) models(ctx context.Context) ([]string, error) {
	s := a.newSession(output{plain: true}, config.Defaults())
	defer s.close()
	runtime, err := s.runtime(ctx)
	if err == nil {
		err = runtime.Ready(ctx, agent.Needs{Models: []string{""}})
	}
	if err != nil {
		return nil, err
	}
	return runtime.Models(ctx)
}

func (a *app) modelsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "models", Short: "List the models that Copilot offers you", Example: "  ralph models", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			models, err := a.models(cmd.Context())
			if err == nil {
				_, err = fmt.Fprintln(a.Out, event.Printable(strings.Join(models, "\n")))
			}
			return err
		},
	}
}
