package githubtest

import (
	"os/exec"
	"strings"
)

// Host makes a bare repository the origin of a work tree, with the work tree's HEAD as its
// default branch, and returns its path. From then on a pull request needs branches that were pushed there.
func (s *Server) Host(workTree string) string {
	s.t.Helper()
	defer s.lock()()
	s.bare = s.t.TempDir()
	for _, args := range [][]string{
		{"init", "--quiet", "--bare", "--initial-branch", DefaultBranch, s.bare},
		{"-C", workTree, "remote", "add", "origin", s.bare},
		{"-C", workTree, "push", "--quiet", "origin", "HEAD:refs/heads/" + DefaultBranch},
	} {
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			s.t.Fatalf("git %v: %v: %s", args, err, out)
		}
	}
	return s.bare
}

// Tip is the commit of a branch in the bare repository, or "".
func (s *Server) Tip(branch string) string {
	defer s.lock()()
	return s.tip(branch)
}

func (s *Server) tip(branch string) string {
	return s.git("rev-parse", "--quiet", "--verify", "refs/heads/"+branch)
}

// git is silent where there is no answer.
func (s *Server) git(args ...string) string {
	if s.bare == "" {
		return ""
	}
	out, _ := exec.Command("git", append([]string{"--git-dir", s.bare}, args...)...).Output()
	return strings.TrimSpace(string(out))
}
