package copilot

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/github/copilot-sdk/go/rpc"
)

// withheld picks the files that a prompt must not show, because Copilot might keep the model from reading them. In doubt that is all.
func (s *session) withheld(ctx context.Context, paths []string) []string {
	if len(paths) == 0 || s.runtime.setup.Load().judgesReading() {
		return paths
	}
	names := mapped(paths, func(path string) string { return filepath.Join(s.spec.Dir, path) })
	answer, err := s.remote.RPC.ContentExclusion.CheckPaths(ctx, &rpc.ContentExclusionCheckPathsRequest{Paths: names})
	if err != nil || !answer.Available || len(answer.Checks) != len(paths) {
		return paths
	}
	var excluded []string
	for i, check := range answer.Checks {
		if check.Excluded {
			excluded = append(excluded, paths[i])
		}
	}
	return excluded
}

// judgesReading reports whether a hook or the organisation's policy may have something to say about a call that reads a file.
func (s *setup) judgesReading() bool {
	seesToolCalls := func(text []byte) bool { return bytes.Contains(bytes.ToLower(text), []byte("tooluse")) }
	for _, definition := range s.hooks.definitions {
		if seesToolCalls(definition.hooks) {
			return true
		}
	}
	for _, hook := range s.found.hooks {
		if seesToolCalls([]byte(hook.HookType)) {
			return true
		}
	}
	return s.found.organisation.limitsReading()
}

// limitsReading takes any rule that is not about commands or edits for one about reading.
func (o organisation) limitsReading() bool {
	isAboutReading := func(r rule) bool {
		family, _, _ := strings.Cut(strings.ToLower(string(r)), "(")
		return !slices.Contains(shellFamilies, family) && !slices.Contains(editFamilies, family)
	}
	return o.isUnknown || slices.ContainsFunc(o.sources, func(rules permissionRules) bool {
		return rules.Allow != nil || slices.ContainsFunc(slices.Concat(rules.Deny, rules.Ask), isAboutReading)
	})
}
