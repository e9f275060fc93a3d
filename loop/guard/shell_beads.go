package guard

import (
	"os"
	"path/filepath"
)

// judgeBeads keeps the agent from bd in a project that uses Beads, whose instructions tell every agent to close its issue.
// A workspace's copy of .beads can lead to the user's own database server, and even a read may rewrite the tracked export.
func (s *shell) judgeBeads() *Refusal {
	if !isInBeadsProject(s.Work.Root) && !isInBeadsProject(s.dir) {
		return nil
	}
	return refuse("Do not run bd. Your task has its issue's text, and Ralph closes the issue once the work is verified. " +
		"Name any further work in your summary.")
}

// isInBeadsProject looks upwards, as bd does.
func isInBeadsProject(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, ".beads")); err == nil {
		return true
	}
	parent := filepath.Dir(dir)
	return parent != dir && isInBeadsProject(parent)
}
