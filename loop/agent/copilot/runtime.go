// Package copilot is Ralph's one door to the Copilot SDK: it finds or installs the CLI,
// keeps one runtime alive for a run, and opens lean sessions in it whose output is
// Ralph's events. It imports loop/event and config.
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

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/event"
)

// startTimeout is far above the half second that a start takes, to allow for a first unpacking.
const startTimeout = time.Minute

// Runtime is a running Copilot CLI. It is started again if it dies.
type Runtime struct {
	Version string
	// OnWait is told when all chats wait for Copilot, and when that is over.
	OnWait func(event.Waiting)

	path     string
	env      []string
	provider *sdk.ProviderConfig

	mu        sync.Mutex
	client    *sdk.Client
	spares    map[shape]*session
	closing   sync.WaitGroup
	undeleted []string  // sessions that a runtime left on disk as it died
	notBefore time.Time // the end of the wait that all chats share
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
		r := &Runtime{OnWait: func(event.Waiting) {}, path: path, env: env, provider: provider, spares: map[shape]*session{}}
		if _, err = r.live(ctx); err == nil {
			return r, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		err = mismatch(ctx, path, err)
	}
	return nil, err
}

// live returns a client that answers, starting one if need be.
func (r *Runtime) live(ctx context.Context) (*sdk.Client, error) {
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
	r.client, r.Version = client, status.Version
	return client, nil
}

// died reports whether the client is gone, and if so sees that the next session gets a new one.
func (r *Runtime) died(ctx context.Context, client *sdk.Client) bool {
	ping, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if _, err := client.Ping(ping, ""); err == nil || ctx.Err() != nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.client == client {
		client.ForceStop()
		r.client = nil
		clear(r.spares)
	}
	return true
}

// Ready checks, before anything is spent, that Copilot is signed in and has the named models.
func (r *Runtime) Ready(ctx context.Context, models ...string) error {
	if r.provider != nil {
		if len(models) == 0 || r.model(models[0]) == "" {
			return errors.New("COPILOT_PROVIDER_BASE_URL is set, and your own provider needs a model's name: pass --model or set COPILOT_MODEL")
		}
		return nil
	}
	client, err := r.live(ctx)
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
	var known []string
	for _, model := range models {
		if model = r.model(model); model == "" {
			continue
		}
		if known == nil {
			if known, err = r.Models(ctx); err != nil {
				return err
			}
		}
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
	client, err := r.live(ctx)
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

// Close ends every session and the CLI.
func (r *Runtime) Close() {
	r.Forget()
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
