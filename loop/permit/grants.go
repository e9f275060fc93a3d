// Package permit joins the guard's rules to the user's word: it lets them allow a deletion, or a write
// outside the workspace, and remembers their answers. It imports loop/agent, loop/check, loop/guard, loop/event and loop/phrase.
package permit

import (
	"sync"

	"ralph/loop/check"
)

// Grants are what the user has allowed for the whole run. They are safe for concurrent use.
type Grants struct {
	deletable []string

	mu      sync.Mutex
	granted map[grant]bool
}

// grant is one thing that is allowed. A deletion without a path stands for any.
type grant struct {
	deletes bool
	path    string
}

var anyDeletion = grant{deletes: true}

// NewGrants starts from the globs of the files that the settings let the agent delete.
func NewGrants(deletable []string) *Grants {
	return &Grants{deletable: deletable, granted: map[grant]bool{}}
}

// MayDelete reports whether a file from before the run may go without a question.
func (g *Grants) MayDelete(path string) bool {
	return check.Matches(g.deletable, path) || g.has(anyDeletion) || g.has(grant{deletes: true, path: path})
}

func (g *Grants) has(what grant) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.granted[what]
}

func (g *Grants) add(what grant) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.granted[what] = true
}
