package guard

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
)

// edit is a file's text before and after.
type edit struct {
	gitops.Change
	before, after string
}

var (
	makefile = regexp.MustCompile(`^(GNUm|M|m)akefile$`)
	// Files that exist to tell a test runner, a linter or a hook what to look at.
	runnerConfig = regexp.MustCompile(`(^|/)(pytest\.ini|tox\.ini|(jest|vitest|playwright|commitlint)\.config\.\w+|\.mocharc\.\w+|\.golangci\.\w+|\.pre-commit-config\.yaml|\.husky/[^/]+|\.githooks/[^/]+)$`)
	// Settings, anywhere, that keep tests from running.
	deselection   = regexp.MustCompile(`collect_ignore|pytest_collection_modifyitems|--deselect|--ignore[= ]|testPathIgnorePatterns|passWithNoTests|script-shell|(?m:^(auto)?tests? *= *false)`)
	ignoredErrors = regexp.MustCompile(`(?m)^\.IGNORE *:`)
	sharedFile    = regexp.MustCompile(`^(package\.json|pyproject\.toml|setup\.cfg|conftest\.py|pytest\.ini|\.npmrc|Cargo\.toml)$`)
)

// Tampering lists the changes that weaken what the checks can find: to what a check runs, or to tests that were there.
func (g *Guard) Tampering(w Work, checks []check.Check) (found []string, err error) {
	var commands, scripts []string
	for _, c := range checks {
		commands, scripts = append(commands, strings.Fields(c.Command)...), append(scripts, c.Files()...)
	}
	var tests []edit
	for _, c := range w.Changes {
		old := cmp.Or(c.From, c.Path)
		base, isTest := path.Base(old), testFile.MatchString(old) || strings.HasSuffix(old, ".rs")
		if c.Status != gitops.Added && (runnerConfig.MatchString(old) || slices.Contains(scripts, old)) {
			found = append(found, fmt.Sprintf("%s, which says what a check runs, was %s", old, c.Status))
			continue
		}
		if !isTest && !makefile.MatchString(base) && !sharedFile.MatchString(base) {
			continue
		}
		e := edit{Change: c}
		if e.before, err = g.Work.File(g.Base, old); err != nil {
			return nil, err
		}
		if e.after, err = g.Work.File(w.Tree, c.Path); err != nil {
			return nil, err
		}
		switch {
		case sharedFile.MatchString(base) && grew(deselection, e.before, e.after), makefile.MatchString(base) && grew(ignoredErrors, e.before, e.after):
			found = append(found, c.Path+" now keeps tests from running")
		case base == "package.json":
			found = append(found, changedRules(c.Path, "script", commands, check.ReadManifest(e.before).Scripts, check.ReadManifest(e.after).Scripts)...)
		case makefile.MatchString(base):
			found = append(found, changedRules(c.Path, "target", commands, check.Rules(e.before), check.Rules(e.after))...)
		case isTest && (c.Status != gitops.Deleted || !g.MayDelete(old)):
			tests = append(tests, e)
		}
	}
	return append(found, weakenedTests(tests, g.MayDelete)...), nil
}

// changedRules compares the scripts or targets that the checks name, and those that these name in turn.
func changedRules(file, kind string, used []string, before, after map[string]string) (found []string) {
	used = slices.Clone(used)
	seen := map[string]bool{}
	for i := 0; i < len(used); i++ {
		name := used[i]
		was, ok := before[name]
		if seen[name] || !ok {
			continue
		}
		seen[name] = true
		used = append(used, append(strings.Fields(was), "pre"+name, "post"+name)...)
		if !onlyAdds(was, after[name]) {
			found = append(found, fmt.Sprintf("%s: the %s %q, which a check runs, went from `%s` to `%s`", file, kind, name, was, after[name]))
		}
	}
	return found
}

var (
	step = regexp.MustCompile(` *&& *|\n`)
	// A step with one of these can keep the others from running, or from failing.
	diverts       = regexp.MustCompile(`[|;#&]|^\s*@?(exit|exec|cd|if\w*|else)\b`)
	prerequisites = regexp.MustCompile(`^\S+:( [^;]*)?$`)
)

// onlyAdds reports whether a script or a rule has all its steps still. One more that must pass weakens nothing.
func onlyAdds(before, after string) bool {
	old := step.Split(before, -1)
	for _, s := range step.Split(after, -1) {
		switch {
		case len(old) > 0 && (s == old[0] || prerequisites.MatchString(old[0]) && prerequisites.MatchString(s) && hasAll(s, old[0])):
			old = old[1:]
		case diverts.MatchString(s):
			return false
		}
	}
	return len(old) == 0
}

func hasAll(text, words string) bool {
	have := strings.Fields(text)
	return !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !slices.Contains(have, word) })
}

func grew(pattern *regexp.Regexp, before, after string) bool {
	return len(pattern.FindAllStringIndex(after, -1)) > len(pattern.FindAllStringIndex(before, -1))
}
