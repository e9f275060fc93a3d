package loop_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/agent/agenttest"
)

func TestTheCommandsThatARepositoryGivesTheAgentAreTrustedOnceAndAgainWhenTheyChange(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		// It knows no such model, so a start that gets past the question ends there.
		o := w.options([]string{"--model", "unknown"})
		connected := &agenttest.Agent{Setup: agent.Setup{Commands: []string{"hook: lint"}}}
		o.Agent = func(context.Context, *config.Settings) (agent.Agent, error) { return connected, nil }
		var asked []string
		start := func(answer bool) error {
			o.Confirm = func(_ context.Context, _, detail string) (bool, error) {
				asked = append(asked, detail)
				return answer, nil
			}
			_, err := loop.Start(w.Context(), o)
			return err
		}
		trustedOutsideARun := func() bool {
			_, err := loop.LoadAgentSetup(w.Context(), o, connected)
			w.Must(err)
			return connected.Trusted
		}

		equal(w, errors.Is(start(false), loop.ErrDeclined), true)
		equal(w, connected.Trusted || trustedOutsideARun(), false)
		w.Has(start(true).Error(), "no model")
		w.Has(start(false).Error(), "no model")
		equal(w, connected.Trusted && trustedOutsideARun(), true)

		connected.Setup.Commands = []string{"hook: deploy"}
		equal(w, trustedOutsideARun(), false)
		equal(w, errors.Is(start(false), loop.ErrDeclined), true)
		equal(w, strings.Join(asked, ", "), "hook: lint, hook: lint, hook: deploy")
	})
}

func TestADryRunListsTheAgentsSetUpAndDoesWithoutAnAgent(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		o := w.options(nil)
		loaded := agent.Setup{Parts: []agent.SetupPart{{Kind: "skills", Names: []string{"brew\x1b[2J"}}}}
		o.Agent = func(context.Context, *config.Settings) (agent.Agent, error) {
			return &agenttest.Agent{Setup: loaded}, nil
		}
		report, err := loop.DryRun(w.Context(), o)
		w.Must(err)
		w.Has(report.Setup.Parts[0].Names[0], "brew")
		w.Lacks(report.Setup.Parts[0].Names[0], "\x1b")

		o.Agent = func(context.Context, *config.Settings) (agent.Agent, error) { return nil, errors.New("not installed") }
		report, err = loop.DryRun(w.Context(), o)
		w.Must(err)
		w.Has(report.Setup.Warnings[0], "Copilot does not start")
	})
}
