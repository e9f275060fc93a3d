package cli

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ralph/assets"
	"ralph/config"
	"ralph/gitops"
	"ralph/loop/rehearsal"
	"ralph/loop/rehearsal/demo"
)

// demoPace is the pause between the scripted model's words, so that a person can follow.
const demoPace = 35 * time.Millisecond

type demoOptions struct{ output outputFlags }

func newDemoCommand(a *app) *cobra.Command {
	var o demoOptions
	cmd := &cobra.Command{
		Use: "demo", Short: "Try Ralph with no account, on a small project with a scripted model", Args: cobra.NoArgs,
		Long: "Try Ralph with no account. The Copilot CLI, its tools, git and the checks are real, and the model is a script.\n" +
			"It needs git and Node.js, and works in a temporary repository.",
		Example: "  ralph demo\n  ralph demo --plain",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a) },
	}
	o.output.add(cmd.Flags())
	return cmd
}

func (o demoOptions) run(ctx context.Context, a *app) error {
	created, err := createDemoProject()
	if err != nil {
		return err
	}
	a.project = created
	// The user's own settings might push, or run their hooks.
	s := newSession(a, o.output, config.Defaults())
	defer s.close()
	pace := demoPace
	if !s.display.usesScreen() {
		pace = 0
	}
	model, err := rehearsal.Start(demo.Script(created.repo.Root, pace))
	if err != nil {
		return err
	}
	defer model.Close()
	if err := useOnly(model); err != nil {
		return err
	}

	isInteractive := s.display.usesScreen() && !o.output.yes
	s.agent.installsUnasked = true
	s.options.Scripted = true
	s.options.Args = nil
	s.options.Settings.PauseBetweenTasks = isInteractive
	return s.present(ctx, func(ctx context.Context) error {
		s.display.tell("The demo's project is in " + created.repo.Root + "; its model is a script.")
		goal := demo.Goal
		if isInteractive {
			goal = "" // The user is asked for it.
		}
		writer := planWriter{session: s, suggestedGoal: demo.Goal}
		written, err := writer.fromGoal(ctx, goal, "")
		if err != nil {
			return err
		}
		return s.runToEnd(ctx, s.sourceOf(written))
	})
}

func createDemoProject() (*project, error) {
	dir, err := os.MkdirTemp("", "ralph-demo-")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, assets.DemoProject()); err != nil {
		return nil, err
	}
	repo, err := gitops.Create(dir, "Ralph demo")
	if err != nil {
		return nil, err
	}
	return &project{repo: repo}, nil
}

// useOnly points this process at the scripted model, and at no provider of the user's.
func useOnly(model *rehearsal.Model) error {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "COPILOT_PROVIDER_") {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	for _, entry := range model.Env() {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
