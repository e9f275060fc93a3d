package proof

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/loop/check"
)

var (
	// A linter is never run, even where it is given a folder of tests. "test" as a program is the shell's own.
	notATestRunner = regexp.MustCompile(`lint|fmt|format|prettier|type-?check|check-?types|^(vet|ruff|mypy|pyright|flake8|black|isort|tsc|biome|standard|xo|rubocop|clippy|phpstan|psalm|phpcs|credo|analyze|shellcheck|staticcheck)$`)
	shellCommand   = regexp.MustCompile(`^(test|\[|cd|echo|grep|ls|cat|rm|mkdir|cp|git)$`)
	testWord       = regexp.MustCompile(`(?i)(^|[^a-z])(tests?|specs?)($|[^a-z])|^(pytest|unittest|tox|nox|rspec|phpunit|pest|jest|vitest|mocha|ava|tape?|ctest|bats|prove|gotestsum|nextest)$`)
	// These goals of a build tool include its tests.
	testingGoal = regexp.MustCompile(`\b(mvnw?\b.* (verify|package|install)|gradlew?\b.* (check|build)|make check|rake)( -|$)`)
	buildCheck  = regexp.MustCompile(`^(\S*/)?(dotnet build|cmake |(npm|pnpm|yarn|bun) (run )?build$|make( build| all)?$)`)
)

// runsTests reports whether a check runs tests, as far as its command and its name show.
func runsTests(c check.Check) bool {
	for _, s := range steps(c.Command) {
		if s.runsTests() {
			return true
		}
	}
	// A name of its own is the user's word for what a script does.
	return c.Name != c.Command && testWord.MatchString(c.Name) && !notATestRunner.MatchString(c.Name) && !slices.ContainsFunc(steps(c.Command), step.lints)
}

func (s step) runsTests() bool {
	if s.lints() || shellCommand.MatchString(s.words[0]) {
		return false
	}
	return slices.ContainsFunc(s.words, func(word string) bool { return testWord.MatchString(word) || testWord.MatchString(programName(word)) }) ||
		testingGoal.MatchString(s.String())
}

// lints reports whether a step names a linter before it names a test, as "eslint test" does and "pytest tests/format" does not.
func (s step) lints() bool {
	for _, word := range s.words {
		if notATestRunner.MatchString(programName(word)) && !strings.HasPrefix(word, "-") {
			return true
		}
		if testWord.MatchString(programName(word)) {
			return false
		}
	}
	return false
}

// covers reports whether a check is about a file.
func covers(c check.Check, file string) bool {
	return isWithin(c.Dir, file) && c.Covers([]string{file})
}

// checksFor returns the checks that are about a file, those of the nearest folder first.
func (w *work) checksFor(file string) []check.Check {
	checks := slices.DeleteFunc(slices.Clone(w.checks), func(c check.Check) bool { return !covers(c, file) })
	slices.SortStableFunc(checks, func(a, b check.Check) int { return len(b.Dir) - len(a.Dir) })
	return checks
}

// checkTrials runs whole checks, for the files that no narrower command runs.
func (w *work) checkTrials(files []edit) []trial {
	var trials []trial
	for i, c := range w.checks {
		covered := slices.DeleteFunc(slices.Clone(files), func(e edit) bool { return !covers(c, e.path) || isForAnotherRunner(c, e) })
		if len(covered) == 0 || !runsTests(c) {
			continue
		}
		// A check such as "dotnet test --no-build" would test what an earlier one has built, with the change in it.
		var builds []string
		for _, earlier := range w.checks[:i] {
			if earlier.Dir == c.Dir && buildCheck.MatchString(earlier.Command) && !runsTests(earlier) {
				builds = append(builds, earlier.Command)
			}
		}
		if len(builds) > 0 {
			c.Command = inTurn(builds, "("+c.Command+")")
		}
		trials = append(trials, trial{check: c, files: covered, control: c.Command, isWholeCheck: true})
	}
	return trials
}

// languages pairs the programs that run the tests of one language with the extension of its files.
var languages = []struct{ program, extension *regexp.Regexp }{
	{regexp.MustCompile(`^go `), regexp.MustCompile(`^\.go$`)},
	{regexp.MustCompile(`^(npm|pnpm|yarn|bun|node|deno) `), javaScriptExtension},
	{regexp.MustCompile(`^(python3?|pytest|uv|poetry|tox)\b`), regexp.MustCompile(`^\.py$`)},
	{regexp.MustCompile(`^cargo `), regexp.MustCompile(`^\.rs$`)},
}

// isForAnotherRunner reports whether a check is plainly for one language, and a test in another.
// Such a check would pass without having run the test.
func isForAnotherRunner(c check.Check, e edit) bool {
	if isFixture(e.path) || len(steps(c.Command)) != 1 {
		return false
	}
	checkLanguage, fileLanguage := -1, -1
	for i, language := range languages {
		if language.program.MatchString(c.Command) {
			checkLanguage = i
		}
		if language.extension.MatchString(path.Ext(e.path)) {
			fileLanguage = i
		}
	}
	return checkLanguage >= 0 && fileLanguage >= 0 && checkLanguage != fileLanguage
}
