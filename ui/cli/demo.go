package cli

import (
	"context"
	"os"
	"path/filepath"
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

func (a *app) demoCommand() *cobra.Command {
	var o output
	cmd := &cobra.Command{
		Use: "demo", Short: "Try Ralph with no account, on a small project with a scripted model", Args: cobra.NoArgs,
		Long: "Try Ralph with no account. The Copilot CLI, its tools, git and the checks are real, and the model is a script.\n" +
			"It needs git and Node.js, and works in a temporary repository.",
		Example: "  ralph demo\n  ralph demo --plain",
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context(), o) },
	}
	o.add(cmd.Flags())
	return cmd
}

func (a *app) demo(ctx context.Context, o output) error {
	dir, err := os.MkdirTemp("", "ralph-demo-")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, assets.DemoProject()); err != nil {
		return err
	}
	if a.repo, err = gitops.Create(dir, "Ralph demo"); err != nil {
		return err
	}
	// The user's own settings might push, or run their hooks.
	s := a.newSession(o, config.Defaults())
	defer s.close()
	pace := demoPace
	if !s.usesScreen() {
		pace, s.yes = 0, true
	}
	model, err := rehearsal.Start(demo.Script(a.repo.Root, pace))
	if err != nil {
		return err
	}
	defer model.Close()
	if err := useOnly(model); err != nil {
		return err
	}
	s.options.Scripted, s.options.Args, s.options.Settings.PauseBetweenTasks = true, nil, !s.yes
	return s.present(ctx, func(ctx context.Context) error {
		s.tell("The demo's project is in " + filepath.Clean(dir) + "; its model is a script.")
		goal := demo.Goal
		if !s.yes {
			goal, s.suggestedGoal = "", goal
		}
		src, err := s.makePlan(ctx, goal, "")
		if err != nil {
			return err
		}
		s.options.Source = s.sourceOf(src)
		return s.work(ctx)
	})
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
