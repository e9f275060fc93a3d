package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/assets"
	"ralph/config"
	"ralph/gitops"
	"ralph/loop/rehearsal"
	"ralph/loop/rehearsal/demo"
)

// demoPace is the pause between the scripted model's words, so that a person can follow.
const demoPace = 35 * time.Millisecond

type demoOptions struct {
	output outputFlags
	live   bool
	flags  *pflag.FlagSet
}

func newDemoCommand(a *app) *cobra.Command {
	var o demoOptions
	cmd := &cobra.Command{
		Use: "demo", Short: "Try Ralph with no account, on a small project with a scripted model", Args: cobra.NoArgs,
		Long: "Try Ralph with no account. The Copilot CLI, its tools, git and the checks are real, and the model is a script.\n" +
			"It needs git and Node.js, and works in a temporary repository.\n\n" +
			"With --live your own model does the same project, at your cost, and the demo ends with what that was.",
		Example: "  ralph demo\n  ralph demo --plain\n  ralph demo --live --model claude-sonnet-4.5",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a) },
	}
	o.output.add(cmd.Flags())
	o.flags = cmd.Flags()
	o.flags.BoolVar(&o.live, "live", false, "use your own Copilot account and model")
	config.AddFlags(o.flags, "defaultModel", "maxCredits")
	return cmd
}

func (o demoOptions) run(ctx context.Context, a *app) error {
	settings, err := o.settings()
	if err != nil {
		return err
	}
	a.project, err = createDemoProject()
	if err != nil {
		return err
	}
	s := newSession(a, o.output, settings)
	defer s.close()
	s.options.Args = nil
	// Its settings and its scripted model are only in this process.
	s.spawn = nil
	if o.live {
		defer func() { fmt.Fprintln(s.display.messages(), "The demo has cost "+costText(s.spent())+" in all.") }()
		return o.play(ctx, s, "your own")
	}
	pace := demoPace
	if !s.display.usesScreen() {
		pace = 0
	}
	model, err := rehearsal.Start(demo.Script(a.project.repo.Root, pace))
	if err != nil {
		return err
	}
	defer model.Close()
	if err := useOnly(model, filepath.Join(a.project.repo.Root, ".git", "copilot")); err != nil {
		return err
	}
	s.agent.installsUnasked = true
	s.options.Scripted = true
	return o.play(ctx, s, "a script")
}

// settings are the defaults, since the user's own might push, or run their hooks. The screen keeps their theme and keys.
// A live demo takes their models and their cap on credits.
func (o demoOptions) settings() (config.Settings, error) {
	settings := config.Defaults()
	own, err := config.Load("", o.flags)
	settings.Theme = own.Theme
	settings.Keymap = own.Keymap
	// The scripted demo works whatever is wrong with the user's settings, which then read as the defaults.
	if !o.live {
		return settings, nil
	}
	settings.DefaultModel = own.DefaultModel
	settings.PlanModel = own.PlanModel
	settings.ReviewModel = own.ReviewModel
	settings.ReasoningEffort = own.ReasoningEffort
	settings.MaxCredits = own.MaxCredits
	return settings, err
}

// play has the demo's goal planned and done. model says what its model is.
func (o demoOptions) play(ctx context.Context, s *session, model string) error {
	isInteractive := s.display.usesScreen() && !o.output.yes
	s.options.Settings.PauseBetweenTasks = isInteractive
	return s.present(ctx, func(ctx context.Context) error {
		s.display.tell("The demo's project is in " + s.project.repo.Root + "; its model is " + model + ".")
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
// It gives Copilot an empty home, so that none of their hooks or MCP servers is started.
func useOnly(model *rehearsal.Model, copilotHome string) error {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "COPILOT_PROVIDER_") {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	for _, entry := range append(model.Env(), "COPILOT_HOME="+copilotHome) {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
