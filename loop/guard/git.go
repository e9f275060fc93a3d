package guard

import (
	"regexp"
	"slices"
	"strings"
)

const (
	onlyRalphCommits = "Ralph makes the commits. Leave your changes in the work tree and call finish_task."
	onlyRalphPushes  = "Ralph does the pushing, once the work is verified."
	stayOnBranch     = "The run stays on its branch, and branches and tags stay as they are."
	discardsWork     = "It would discard work. To take an edit back, edit the file; `git show HEAD:PATH` has the earlier text."
	rewritesHistory  = "It would rewrite history, which stays as it is."
	changesSetup     = "It would change the repository's set-up, which is the user's."
)

var dryRun = regexp.MustCompile(`^-[dfqxX]*n`)

// git judges a git command, unless it is about another repository, such as one that a test made.
func (s *shell) git(args []string) *Refusal {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			s.cd(args[1])
		}
		if hasAny(args[:1], "-C", "-c", "--git-dir", "--work-tree") {
			args = args[1:]
		}
		args = args[1:]
	}
	if _, p := s.locate(s.dir, true); len(args) == 0 || s.dir == unknown || p == scratch {
		return nil
	}
	verb, args := args[0], args[1:]
	switch {
	case verb == "rm" && !hasAny(args, "--cached", "-n", "--dry-run"):
		return s.Delete(s.paths(operands(args)...)...)
	case verb == "mv":
		return s.moves(args)
	}
	if reason := s.objection(verb, args); reason != "" && !hasAny(args, "--help", "--dry-run") {
		return refuse("`git " + verb + "` is not allowed. " + reason)
	}
	return nil
}

func (s *shell) objection(verb string, args []string) string {
	words := operands(args)
	first := append(words, "")[0]
	unless := func(harmless bool, reason string) string {
		if harmless {
			return ""
		}
		return reason
	}
	switch verb {
	case "commit", "merge", "pull", "am":
		return onlyRalphCommits
	case "cherry-pick", "revert":
		return unless(hasAny(args, "-n", "--no-commit"), onlyRalphCommits)
	case "push":
		return onlyRalphPushes
	case "switch", "bisect", "update-ref":
		return stayOnBranch
	case "checkout":
		if hasAny(args, "--", ".") || first != "" && s.Work.Has(s.Base, first) {
			return discardsWork
		}
		return stayOnBranch
	case "branch", "tag":
		return unless(first == "" && !hasAny(args, "-m", "-M") || hasAny(args, "-l", "--list", "--contains", "--merged", "--no-merged", "--points-at", "--sort", "--format"), stayOnBranch)
	case "symbolic-ref":
		return unless(len(words) < 2, stayOnBranch)
	case "worktree":
		return unless(first == "list", stayOnBranch)
	case "restore":
		return unless(hasAny(args, "--staged", "-S") && !hasAny(args, "--worktree", "-W"), discardsWork)
	case "clean":
		return unless(slices.ContainsFunc(args, dryRun.MatchString), discardsWork)
	case "stash":
		return unless(first == "list" || first == "show", discardsWork)
	case "reset":
		if hasAny(args, "--hard", "--merge", "--keep") {
			return discardsWork
		}
		_, notCommit := s.Work.ReadCommit(strings.ReplaceAll(first, "\n", " "))
		return unless(first == "" || first == "HEAD" || len(words) > 1 || notCommit != nil, rewritesHistory)
	case "rebase", "filter-branch", "filter-repo", "replace", "prune", "gc":
		return rewritesHistory
	case "reflog":
		return unless(first != "expire" && first != "delete", rewritesHistory)
	case "config":
		return unless(len(words) < 2 && !hasAny(args, "--unset", "--unset-all") || first == "get" || hasAny(args, "--get", "--get-all", "--get-regexp", "-f", "--file"), changesSetup)
	case "remote":
		return unless(first == "" || first == "show" || first == "get-url", changesSetup)
	}
	return ""
}
