package loop

import (
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/workspace"
)

// RemoveWorkspaces deletes workspaces that workspace.List has described, and returns how many bytes they held.
// It is refused while a run is live. A workspace stays if a run has left something else in it since it was listed.
func RemoveWorkspaces(repo *gitops.Repo, listed []workspace.Stored) (freed int64, err error) {
	unlock, err := Store(repo).Lock()
	if err != nil {
		return 0, err
	}
	defer unlock()
	for _, now := range workspace.List(repo.Root) {
		isAsListed := func(then workspace.Stored) bool { return then.Dir == now.Dir && then.Holds == now.Holds }
		if !slices.ContainsFunc(listed, isAsListed) {
			continue
		}
		if err := now.Remove(); err != nil {
			return freed, fmt.Errorf("delete the workspace %s: %w", now.Dir, err)
		}
		freed += now.Bytes
	}
	return freed, nil
}
