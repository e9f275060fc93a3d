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
	"ralph/loop/proof/testfile"
)

// edit is a file's text before and after.
type edit struct {
	gitops.Change
	before, after string
}

var (
	// Files that exist to tell a test runner, a linter or a hook what to look at.
	runnerConfig = regexp.MustCompile(`(^|/)(pytest\.ini|tox\.ini|(jest|vitest|playwright|commitlint)\.config\.\w+|\.mocharc\.\w+|\.golangci\.\w+|\.pre-commit-config\.yaml|\.husky/[^/]+|\.githooks/[^/]+)$`)
)

// Tampering lists the changes that weaken what the checks can find: to what a check runs, or to tests that were there.
func (g *Guard) Tampering(w Work, checks []check.Check) (found []string, err error) {
	var commandWords, scripts []string
	for _, c := range checks {
		commandWords = append(commandWords, strings.Fields(c.Command)...)
		scripts = append(scripts, c.Files()...)
	}
	var testEdits []edit
	for _, change := range w.Changes {
		oldPath := cmp.Or(change.From, change.Path)
		if change.Status != gitops.Added && (runnerConfig.MatchString(oldPath) || slices.Contains(scripts, oldPath)) {
			found = append(found, fmt.Sprintf("%s, which says what a check runs, was %s", oldPath, change.Status))
			continue
		}
		name := path.Base(oldPath)
		// Rust keeps its tests in the files that they test.
		holdsTests := testfile.Is(oldPath) || strings.HasSuffix(oldPath, ".rs")
		recipeFile, holdsRecipes := check.RecipeFileNamed(name)
		offSwitch := offSwitchIn(name)
		if !holdsTests && !holdsRecipes && offSwitch == nil {
			continue
		}
		e, err := g.readEdit(change, w.Tree)
		if err != nil {
			return nil, err
		}
		switch {
		case offSwitch != nil && matchesMore(offSwitch, e.before, e.after):
			found = append(found, change.Path+" now keeps tests from running")
		case holdsRecipes:
			found = append(found, changedRules(change.Path, recipeFile.Noun, commandWords, recipeFile.Read(e.before), recipeFile.Read(e.after))...)
		case holdsTests && (change.Status != gitops.Deleted || !g.MayDelete(oldPath)):
			testEdits = append(testEdits, e)
		}
	}
	return append(found, weakenedTests(testEdits, g.MayDelete)...), nil
}

// readEdit reads a changed file as it was at the attempt's base, and as it is in the tree.
func (g *Guard) readEdit(change gitops.Change, tree string) (edit, error) {
	before, err := g.Work.File(g.Base, cmp.Or(change.From, change.Path))
	if err != nil {
		return edit{}, fmt.Errorf("read the earlier version of %s: %w", change.Path, err)
	}
	after, err := g.Work.File(tree, change.Path)
	if err != nil {
		return edit{}, fmt.Errorf("read %s: %w", change.Path, err)
	}
	return edit{Change: change, before: before, after: after}, nil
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
		used = append(used, strings.Fields(was)...)
		used = append(used, "pre"+name, "post"+name) // npm runs these around the script.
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
		case len(old) > 0 && keepsStep(old[0], s):
			old = old[1:]
		case diverts.MatchString(s):
			return false
		}
	}
	return len(old) == 0
}

// keepsStep reports whether a step is the old one, or the old head of a make rule with more prerequisites.
func keepsStep(old, now string) bool {
	if old == now {
		return true
	}
	return prerequisites.MatchString(old) && prerequisites.MatchString(now) && hasAllWords(now, old)
}

func hasAllWords(text, words string) bool {
	have := strings.Fields(text)
	return !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !slices.Contains(have, word) })
}

// matchesMore reports whether the pattern matches more often than it did.
func matchesMore(pattern *regexp.Regexp, before, after string) bool {
	return len(pattern.FindAllStringIndex(after, -1)) > len(pattern.FindAllStringIndex(before, -1))
}
