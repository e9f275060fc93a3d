package gitops

import (
	"os"
	"path/filepath"
	"slices"
)

// withoutBeads is the environment entry by which git's hooks find a bd that does nothing. It is empty for a project without Beads.
//
// The hooks of Beads copy between its database and a tracked export. In a workspace that would commit a stale copy
// of the user's issues, which their own export is then in the way of. After a rollback it would import old statuses.
func (r *Repo) withoutBeads(c call) []string {
	runsHooks := slices.Contains([]string{"commit", "switch", "push"}, c.args[0])
	if !runsHooks || !exists(filepath.Join(r.Root, ".beads")) {
		return nil
	}
	dir := filepath.Join(r.GitDir, "ralph-no-beads")
	standIn := filepath.Join(dir, "bd")
	if !exists(standIn) {
		// If this fails the hooks find the real bd, as they do when the user commits.
		_ = os.MkdirAll(dir, 0o700)
		_ = os.WriteFile(standIn, []byte("#!/bin/sh\n"), 0o700)
	}
	return []string{"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH")}
}
