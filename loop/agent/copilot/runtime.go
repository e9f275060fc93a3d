// Package copilot connects GitHub Copilot as an agent.Agent. It is Ralph's one door to the Copilot SDK: it finds or
// installs the CLI, keeps one runtime alive for a run, and opens lean sessions in it whose output is Ralph's events.
// It also hands each session the user's own set-up of Copilot (setup.go). It imports loop/agent, loop/event,
// loop/phrase, assets, config and gitops.
package copilot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ralph/gitops"
	"ralph/loop/event"

	sdk "github.com/github/copilot-sdk/go"
)

// startTimeout is far above the half second that a start takes, to allow for a first unpacking.
const startTimeout = time.Minute

// Runtime is a running Copilot CLI. It is started again if it dies.
type Runtime struct {
	Version string

	path     string
	env      []string
	withheld []string // the variables of Ralph's environment that the CLI does not get
	provider *sdk.ProviderConfig
	setup    atomic.Pointer[setup]      // empty until Load
	unit     atomic.Pointer[event.Unit] // nil until the account has said what it is billed in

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
	paths, err := cliCandidates()
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		r := &Runtime{path: path, env: env, withheld: classicTokens(), provider: provider, prepared: map[shape]*session{}}
		r.setup.Store(&setup{})
		_, err = r.liveClient(ctx)
		switch {
		case err == nil && !isTooOld(r.Version):
			r.dropRefusedTokens(ctx)
			return r, nil
		case err == nil:
			r.Close()
			err = unusable(fmt.Sprintf("the Copilot CLI at %s is version %s, and Ralph needs %s or later", path, r.Version, oldest))
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		default:
			err = explainFailedStart(ctx, path, err)
		}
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
		Env:        slices.Concat(r.environment(), r.env, []string{gitops.AgentEnv}),
		LogLevel:   "error",
	})
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := client.Start(ctx); err != nil {
		client.ForceStop()
		return nil, err
	}
	status, err := client.GetStatus(ctx)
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
		_ = r.client.Stop() // Stop kills a CLI that does not end by itself.
		r.client = nil
	}
	removeStoredSessions(r.undeleted)
	r.undeleted = nil
}

// removeStoredSessions deletes sessions from Copilot's own folder, where they hold the conversation unmasked.
// A Ctrl+C in the terminal ends the runtime before it can delete them itself.
func removeStoredSessions(ids []string) {
	home, _ := os.UserHomeDir() // Without a home folder Copilot has stored nothing.
	copilotHome := cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))
	for _, id := range ids {
		if id != "" {
			_ = os.RemoveAll(filepath.Join(copilotHome, "session-state", id))
		}
	}
}
