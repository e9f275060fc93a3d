package guard

import (
	"fmt"
	"sync"

	"ralph/gitops"
)

// Trunks watches the branches that no run may move, such as main. It is safe for concurrent use.
type Trunks struct {
	mu   sync.Mutex
	tips map[string]string
}

// Watch notes where those branches stand now.
func (t *Trunks) Watch(repo *gitops.Repo) error {
	names, err := repo.Protected()
	if err != nil {
		return fmt.Errorf("list the protected branches: %w", err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tips = map[string]string{}
	for _, name := range names {
		t.tips[name] = repo.Tip(name)
	}
	return nil
}

// Audit returns an error if the agent has moved one of them.
// Ralph moves no ref but its own, so it cannot put that right itself.
func (t *Trunks) Audit(repo *gitops.Repo) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, was := range t.tips {
		t.tips[name] = repo.Tip(name)
		if t.tips[name] != was && was != "" && gitops.ReflogOf(repo).AgentHasMoved(name, was) {
			return fmt.Errorf("a script of the agent's has moved %s: look at it with `git log %.12s..%[1]s`, "+
				"take it back with `git branch --force %[1]s %.12[2]s`, then run again", name, was)
		}
	}
	return nil
}
