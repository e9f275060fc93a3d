package copilot

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"ralph/loop/phrase"

	"github.com/github/copilot-sdk/go/rpc"
)

// checkSandbox says what this machine lacks for --sandbox, if anything. Copilot would otherwise fail every command.
func (r *Runtime) checkSandbox(ctx context.Context) error {
	client, err := r.liveClient(ctx)
	if err != nil {
		return err
	}
	host, err := client.RPC.Sandbox.GetHostSupport(ctx)
	if err != nil {
		return fmt.Errorf("ask Copilot whether --sandbox works here: %w", err)
	}
	supported := host.Supported
	reason := host.Reason
	for _, capability := range host.Capabilities {
		if !capability.Supported && (capability.Name == "shell" || capability.Name == "network") {
			supported = false
			reason = capability.Reason
		}
	}
	if !supported {
		return fmt.Errorf("--sandbox cannot work on this machine: %s; mend that, or run without --sandbox and with sandbox.enabled off in Copilot's settings", phrase.Clause(value(reason)))
	}
	return nil
}

// sandboxConfig turns on the sandbox that the user's Copilot settings describe, which may be none. No command may leave it.
func sandboxConfig(own rpc.SandboxConfig) *rpc.SandboxConfig {
	policy := value(own.UserPolicy)
	files := value(policy.Filesystem)
	files.ReadonlyPaths = slices.Concat(files.ReadonlyPaths, goRoot())
	policy.Filesystem = &files
	own.UserPolicy = &policy
	own.Enabled = true
	own.AllowBypass = new(false)
	return &own
}

// goRoot is where Go is installed. Copilot lets commands read it only where GOROOT is set, which it seldom is.
var goRoot = sync.OnceValue(func() []string {
	out, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil
	}
	return []string{strings.TrimSpace(string(out))}
})
