// Package guard decides what the agent may do, and afterwards puts right what it must not have done.
// Reading commands stops honest mistakes early and with a reason; only the tree is trusted.
// It is no sandbox. It imports gitops, loop/check, loop/event, loop/phrase and loop/proof/testfile.
package guard

import (
	"fmt"
	"os"
	"slices"
	"time"

	"ralph/gitops"
	"ralph/loop/check"
)

// Guard watches over one workspace during one attempt at a task.
type Guard struct {
	Work  *gitops.WorkTree
	Home  string    // the root of the user's own work tree
	Start string    // the commit that holds the files from before the run
	Since time.Time // when the run started
	// AddedByUser reports whether a file is one that the user has committed during the run. It counts as from before it.
	AddedByUser func(path string) bool
	Base        string // the commit that the attempt started from
	Head        string // where HEAD belongs

	// Isolated says that the workspace is the agent's alone. It may then use git and delete files as it likes,
	// since nothing of the user's is there to lose, and only the files that it leaves are looked at.
	Isolated bool

	// Frozen are globs of the files that judge the agent. Those that Base has stay as they are there.
	Frozen []string
	// MayDelete reports whether the user allows a file from before the run to go.
	MayDelete func(path string) bool
	// Refs keeps what a repair would otherwise lose.
	Refs *gitops.Refs
	// Keeper is needed only where the user shares the files.
	Keeper Keeper

	// Granted are the places outside the workspace that the user lets the agent write to.
	Granted []string

	// renamed maps each path that the agent has moved with a command to its new path.
	renamed map[string]string
}

// Keeper keeps, for as long as the user wants, what a repair takes out of their checkout. The change may have been their own.
type Keeper interface {
	KeepTakenOut(saved gitops.Saved, paths []string) error
	KeepFile(name string) error
}

// Refusal is why the agent may not do something, in words for it to read.
type Refusal struct {
	Reason  string
	Deletes []string // the files, if it is a deletion that the user could allow
	Outside string   // the path, if it is a write outside the workspace, which the user could allow too
}

func refuse(reason string) *Refusal { return &Refusal{Reason: reason} }

// checkBounds refuses any change to a path that is not the agent's to touch.
func (g *Guard) checkBounds(path string, where place) *Refusal {
	switch {
	case where == inGit:
		return refuse(path + " is in the git directory, which is not yours to change.")
	case where == outside && !slices.Contains(g.Granted, path):
		return &Refusal{Outside: path, Reason: fmt.Sprintf("%s is outside the workspace. Work inside %s, and put temporary files in %s.", path, g.Work.Root, os.TempDir())}
	case where == inside && g.IsFrozen(path):
		return refuse(path + " decides how your work is judged, so it stays as it is. Change the code instead.")
	}
	return nil
}

// IsFrozen reports whether a file decides how the work is judged. The agent may create one that a glob names, but not change it.
func (g *Guard) IsFrozen(path string) bool {
	if check.Matches(settingsFiles, path) {
		return true
	}
	if !check.Matches(g.Frozen, path) {
		return false
	}
	return g.Work.Has(g.Base, path) || g.Work.Untracked()[path].Copy != "" || g.Work.StaysOut(path)
}

var settingsFiles = []string{".ralph/config.json", ".ghcralph/config.json"}

// Write judges the creation or change of a file.
func (g *Guard) Write(path string) *Refusal {
	path, where := g.locate(path, true)
	if where == inside && g.usersSecret(path) {
		return refuse(path + " holds the user's secrets, so it stays as it is. Put new settings in an example file, and say so in your summary.")
	}
	return g.checkBounds(path, where)
}

func (g *Guard) usersSecret(path string) bool {
	return g.Work.Untracked()[path].Copy != "" && gitops.SecretFile(path)
}
