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
	args = s.skipGitOptions(args)
	_, where := s.locate(s.dir, true)
	if len(args) == 0 || s.dir == unknown || where == scratch {
		return nil
	}
	verb, args := args[0], args[1:]
	switch {
	case verb == "rm" && !hasAny(args, "--cached", "-n", "--dry-run"):
		return s.Delete(s.paths(operands(args)...)...)
	case verb == "mv":
		return s.judgeMove(args)
	}
	// In its own repository only a push could reach anything of the user's. That fails anyway, and this says why.
	if s.Isolated && where == inside && verb != "push" {
		return nil
	}
	reason := s.gitObjection(verb, args)
	if reason == "" || hasAny(args, "--help", "--dry-run") {
		return nil
	}
	return refuse("`git " + verb + "` is not allowed. " + reason)
}

// skipGitOptions drops the options that come before git's verb, and follows -C to its folder.
func (s *shell) skipGitOptions(args []string) []string {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		switch args[0] {
		case "-C":
			s.cd(args[1])
			args = args[2:]
		case "-c", "--git-dir", "--work-tree":
			args = args[2:]
		default:
			args = args[1:]
		}
	}
	return args
}

// refusedVerbs gives the reason for which each git verb is refused, unless isHarmless allows the form that it has.
var refusedVerbs = map[string]string{
	"commit": onlyRalphCommits, "merge": onlyRalphCommits, "pull": onlyRalphCommits, "am": onlyRalphCommits,
	"cherry-pick": onlyRalphCommits, "revert": onlyRalphCommits,

	"push": onlyRalphPushes,

	"switch": stayOnBranch, "bisect": stayOnBranch, "update-ref": stayOnBranch, "branch": stayOnBranch,
	"tag": stayOnBranch, "symbolic-ref": stayOnBranch, "worktree": stayOnBranch,

	"restore": discardsWork, "clean": discardsWork, "stash": discardsWork,

	"rebase": rewritesHistory, "filter-branch": rewritesHistory, "filter-repo": rewritesHistory,
	"replace": rewritesHistory, "prune": rewritesHistory, "gc": rewritesHistory, "reflog": rewritesHistory,

	"config": changesSetup, "remote": changesSetup,
}

// gitObjection is the reason to refuse a git command, or "" if there is none.
func (s *shell) gitObjection(verb string, args []string) string {
	switch {
	case verb == "checkout":
		return s.checkoutObjection(args)
	case verb == "reset":
		return s.resetObjection(args)
	case isHarmless(verb, args):
		return ""
	}
	return refusedVerbs[verb]
}

// checkoutObjection tells a checkout of files from a checkout of a branch. Both are refused.
func (s *shell) checkoutObjection(args []string) string {
	target := firstOperand(args)
	if hasAny(args, "--", ".") || target != "" && s.Work.Has(s.Base, target) {
		return discardsWork
	}
	return stayOnBranch
}

// resetObjection allows a reset that only unstages files.
func (s *shell) resetObjection(args []string) string {
	if hasAny(args, "--hard", "--merge", "--keep") {
		return discardsWork
	}
	target := firstOperand(args)
	if target == "" || target == "HEAD" || len(operands(args)) > 1 {
		return ""
	}
	if _, err := s.Work.ReadCommit(strings.ReplaceAll(target, "\n", " ")); err != nil {
		return "" // The target is no commit, so it is a path.
	}
	return rewritesHistory
}

// isHarmless reports whether a verb that is otherwise refused has a form that loses nothing and moves no ref.
func isHarmless(verb string, args []string) bool {
	first := firstOperand(args)
	switch verb {
	case "cherry-pick", "revert":
		return hasAny(args, "-n", "--no-commit")
	case "branch", "tag":
		lists := hasAny(args, "-l", "--list", "--contains", "--merged", "--no-merged", "--points-at", "--sort", "--format")
		return lists || first == "" && !hasAny(args, "-m", "-M")
	case "symbolic-ref":
		return len(operands(args)) < 2
	case "worktree":
		return first == "list"
	case "restore":
		return hasAny(args, "--staged", "-S") && !hasAny(args, "--worktree", "-W")
	case "clean":
		return slices.ContainsFunc(args, dryRun.MatchString)
	case "stash":
		return first == "list" || first == "show"
	case "reflog":
		return first != "expire" && first != "delete"
	case "config":
		reads := first == "get" || hasAny(args, "--get", "--get-all", "--get-regexp")
		writes := len(operands(args)) > 1 || hasAny(args, "--unset", "--unset-all")
		return reads || !writes || hasAny(args, "-f", "--file")
	case "remote":
		return first == "" || first == "show" || first == "get-url"
	}
	return false
}

func firstOperand(args []string) string {
	if words := operands(args); len(words) > 0 {
		return words[0]
	}
	return ""
}
