package acp

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"ralph/loop/agent"
)

// projectSetup is the repository's own settings for the agent, as they were when they were loaded.
type projectSetup struct {
	globs     []string
	files     map[string][]byte
	isTrusted bool
}

// Load implements agent.Agent. Ralph cannot tell which settings run a command, so each file needs trust as a whole.
func (a *Agent) Load(_ context.Context, root string) (agent.Setup, error) {
	loaded := &projectSetup{globs: a.kind.projectFiles, files: map[string][]byte{}}
	checkout := os.DirFS(root)
	for _, glob := range loaded.globs {
		names, _ := fs.Glob(checkout, glob) // The table's globs are well formed.
		for _, name := range names {
			// What cannot be read, such as a folder, is no setting to the agent either.
			if content, err := fs.ReadFile(checkout, name); err == nil {
				loaded.files[name] = content
			}
		}
	}
	a.setup.Store(loaded)
	var setup agent.Setup
	for _, name := range slices.Sorted(maps.Keys(loaded.files)) {
		setup.Commands = append(setup.Commands, fmt.Sprintf("%s's settings in %s (digest %.8x)", a.kind.Name, name, sha256.Sum256(loaded.files[name])))
	}
	return setup, nil
}

// Trust implements agent.Agent.
func (a *Agent) Trust() {
	trusted := *a.setup.Load()
	trusted.isTrusted = true
	a.setup.Store(&trusted)
}

// covers reports whether the agent would read a file as its settings.
func (s *projectSetup) covers(name string) bool {
	return slices.ContainsFunc(s.globs, func(glob string) bool {
		matches, _ := path.Match(glob, name) // The table's globs are well formed.
		return matches
	})
}

// trustedFiles are those that a session in a copy gets.
func (s *projectSetup) trustedFiles() map[string][]byte {
	if !s.isTrusted {
		return nil
	}
	return s.files
}
