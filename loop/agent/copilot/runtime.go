// Package copilot connects GitHub Copilot as an agent.Agent. It is Ralph's one door to the Copilot SDK: it finds or
// installs the CLI, keeps one runtime alive for a run, and opens lean sessions in it whose output is Ralph's events.
// It imports loop/agent and loop/event.
package copilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ralph/loop/agent"

	sdk "github.com/github/copilot-sdk/go"
)

// startTimeout is far above the half second that a start takes, to allow for a first unpacking.
const startTimeout = time.Minute

// Runtime is a running Copilot CLI. It is started again if it dies.
type Runtime struct {
	Version string

	path     string
	env      []string
	provider *sdk.ProviderConfig

	mu        sync.Mutex
	client    *sdk.Client
	prepared  map[shape]*session
	closing   sync.WaitGroup
	undeleted []string // sessions that a runtime left on disk as it died
}

// Start finds the CLI and starts it, with env added to its environment and to its shells'.
// The error is an *Unusable when installing the pinned version would help.
func Start(ctx context.Context, env ...string) (*Runtime, error) {
	// The SDK logs to the terminal what a dying runtime could not be told, which would garble the screen.
	log.SetOutput(io.Discard)
	provider, err := providerFromEnv()
	if err != nil {
		return nil, err
	}
	paths, err := candidates()
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		r := &Runtime{path: path, env: env, provider: provider, prepared: map[shape]*session{}}
		_, err = r.liveClient(ctx)
		if err == nil {
			return r, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		err = mismatch(ctx, path, err)
	}
	return nil, err
}

// liveClient returns the client of the running CLI, and starts one if there is none.
func (r *Runtime) liveClient(ctx context.Context) (*sdk.Client, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.client != nil {
		return r.client, nil
	}
	client := sdk.NewClient(&sdk.ClientOptions{
		Connection: sdk.StdioConnection{Path: r.path, Args: []string{"--secret-env-vars=" + strings.Join(Credentials, ",")}},
		Env:        append(os.Environ(), r.env...),
		LogLevel:   "error",
	})
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err := client.Start(ctx)
	var status *sdk.GetStatusResponse
	if err == nil {
		status, err = client.GetStatus(ctx)
	}
	if err != nil {
		client.ForceStop()
		return nil, err
	}
	r.client = client
	r.Version = status.Version
	return client, nil
}

// hasDied reports whether a client's CLI is gone, and if so sees that the next session gets a new one.
func (r *Runtime) hasDied(ctx context.Context, client *sdk.Client) bool {
	ping, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	_, pingErr := client.Ping(ping, "")
	if ctx.Err() != nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// The SDK starts a stopped client again when it is asked for a session. So one that has
	// been given up may answer a ping, from a new CLI that knows none of its sessions.
	if pingErr == nil && r.client == client {
		return false
	}
	client.ForceStop()
	if r.client == client {
		r.client = nil
		r.dropPrepared()
	}
	return true
}

// Ready implements agent.Agent.
func (r *Runtime) Ready(ctx context.Context, needs agent.Needs) error {
	if needs.Sandbox {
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
	return nil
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
	known, err := r.Models(ctx)
	if err != nil {
		return err
	}
	for _, model := range named {
		if !slices.Contains(known, model) {
			return fmt.Errorf("there is no Copilot model %q: choose one of %s", model, strings.Join(known, ", "))
		}
	}
	return nil
}

// Models lists the models that this account may use. With a provider of one's own it is the configured one.
func (r *Runtime) Models(ctx context.Context) ([]string, error) {
	if r.provider != nil {
		return strings.Fields(r.model("")), nil
	}
	client, err := r.liveClient(ctx)
	if err != nil {
		return nil, err
	}
	infos, err := client.ListModels(ctx)
	if err != nil {
		return nil, fmt.Errorf("list Copilot's models (%s): %w", r.credential(), err)
	}
	var names []string
	for _, info := range infos {
		if info.Policy == nil || info.Policy.State != "disabled" {
			names = append(names, info.ID)
		}
	}
	return names, nil
}

// deleteLater notes a session that its runtime could not delete, for Close.
func (r *Runtime) deleteLater(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.undeleted = append(r.undeleted, id)
}

// Close implements agent.Agent.
func (r *Runtime) Close() {
	r.DropPrepared()
	r.closing.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.client != nil {
		_ = r.client.Stop() // it kills the CLI if that will not go by itself
		r.client = nil
	}
	// A terminal's Ctrl+C ends the runtime before it can delete them, and they hold the conversation unmasked.
	home, _ := os.UserHomeDir() // without one Copilot stored nothing
	for _, id := range r.undeleted {
		if id != "" {
			_ = os.RemoveAll(filepath.Join(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "session-state", id))
		}
	}
	r.undeleted = nil
}
