package copilot

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
)

// sharedTokenVariables may be set for `gh`, for Actions or for Ralph's work on issues, and not for Copilot.
var sharedTokenVariables = []string{"GH_TOKEN", "GITHUB_TOKEN"}

// classicTokens names the shared variables that hold a classic personal access token.
// Copilot takes none of those, and would still prefer one to the stored sign-in.
func classicTokens() []string {
	return slices.DeleteFunc(slices.Clone(sharedTokenVariables), func(name string) bool { return !strings.HasPrefix(os.Getenv(name), "ghp_") })
}

// refusedAccess matches the errors of a token that has no access to Copilot, and not those of a network that is down.
var refusedAccess = regexp.MustCompile(`(?i)\b40[13]\b|not authenticated`)

// dropRefusedTokens withholds each shared token that Copilot refuses, so that the next one or the stored sign-in is used.
// It comes before anything else is asked of the runtime, since the policy that applies depends on the account.
func (r *Runtime) dropRefusedTokens(ctx context.Context) {
	for r.provider == nil && slices.Contains(sharedTokenVariables, r.tokenInUse()) {
		client, err := r.liveClient(ctx)
		if err != nil {
			return // Whatever needs the runtime next reports this.
		}
		_, err = client.ListModels(ctx)
		if err == nil || !refusedAccess.MatchString(err.Error()) {
			return
		}
		r.withheld = append(r.withheld, r.tokenInUse())
		r.Close()
	}
}

// environment is Ralph's own, without the variables that are withheld from the runtime.
func (r *Runtime) environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(r.withheld, name)
	})
}

// tokenInUse names the variable that the runtime signs in with, or is "" for the stored sign-in.
func (r *Runtime) tokenInUse() string {
	passed := slices.DeleteFunc(slices.Clone(tokenVariables), func(name string) bool { return slices.Contains(r.withheld, name) })
	return firstSetVariable(passed)
}
