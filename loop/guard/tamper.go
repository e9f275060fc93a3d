package guard

import (
	"cmp"
	"fmt"
	"maps"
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
	deselection = regexp.MustCompile(`collect_ignore|pytest_collection_modifyitems|--deselect|--ignore[= ]|testPathIgnorePatterns|passWithNoTests|script-shell`)
	sharedFile  = regexp.MustCompile(`^(package\.json|pyproject\.toml|setup\.cfg|conftest\.py|pytest\.ini|\.npmrc)$`)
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
		case sharedFile.MatchString(base) && grew(deselection, e.before, e.after):
			found = append(found, c.Path+" now keeps tests from running")
		case base == "package.json":
			before, after := check.ReadManifest(e.before).Scripts, check.ReadManifest(e.after).Scripts
			found = append(found, changedRules(e, "script", commands, slices.Collect(maps.Keys(before)),
				func(name string) (string, string) { return before[name], after[name] })...)
		case makefile.MatchString(base):
			found = append(found, changedRules(e, "target", commands, ruleName.FindAllString(e.before, -1),
				func(name string) (string, string) { return check.Recipe(e.before, name), check.Recipe(e.after, name) })...)
		case isTest && (c.Status != gitops.Deleted || !g.MayDelete(old)):
			tests = append(tests, e)
		}
	}
	return append(found, weakenedTests(tests, g.MayDelete)...), nil
}

var ruleName = regexp.MustCompile(`(?m)^[\w-]+`)

// changedRules compares the scripts or targets that the checks name, and those that these name in turn.
func changedRules(e edit, kind string, used, names []string, rule func(name string) (before, after string)) (found []string) {
	used = slices.Clone(used)
	seen := map[string]bool{}
	for i := 0; i < len(used); i++ {
		name := used[i]
		if seen[name] || !slices.Contains(names, name) {
			continue
		}
		seen[name] = true
		before, after := rule(name)
		used = append(used, append(strings.Fields(before), "pre"+name, "post"+name)...)
		// One more step that must pass weakens nothing.
		added, extended := strings.CutPrefix(after, before)
		if before != after && (!extended || !furtherSteps.MatchString(added)) {
			found = append(found, fmt.Sprintf("%s: the %s %q, which a check runs, went from `%s` to `%s`", e.Path, kind, name, before, after))
		}
	}
	return found
}

var furtherSteps = regexp.MustCompile(`^( *&&[^|;]*|(\n\t.*)+)$`)

func grew(pattern *regexp.Regexp, before, after string) bool {
	return len(pattern.FindAllStringIndex(after, -1)) > len(pattern.FindAllStringIndex(before, -1))
}
