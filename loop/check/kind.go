package check

import (
	"regexp"
	"slices"
	"strings"
)

// Kind says what a check does, as far as that decides what it may run beside.
type Kind int

// The kinds of check.
const (
	// Other may make something that a later check needs, as a build does.
	Other Kind = iota
	// Tests may use a port or a database, and make nothing that another check needs.
	Tests
	// Analysis only reads the sources, as a linter or a type checker does.
	Analysis
)

var (
	analysers = regexp.MustCompile(`^(go vet|golangci-lint run|staticcheck|gofmt -[ld]|eslint|oxlint|stylelint|biome (lint|check|ci)|prettier|markdownlint\S*|` +
		`(vue-)?tsc( .*)? --noEmit|deno (lint|check|fmt)|ruff|mypy|pyright|flake8|pylint|black|isort|rubocop|standardrb|phpstan|psalm|phpcs|` +
		`shellcheck|swiftlint|cargo fmt|(dart|flutter) analyze)( |$)`)
	testRunners = regexp.MustCompile(`^((go|cargo|dotnet|mix|swift|dart|flutter|deno|bun|playwright) test|node --test|pytest|jest|vitest|mocha|rspec|phpunit|ctest)( |$)`)

	// A project's own word for a check tells its kind where its tools are unknown: "npm run lint", or a script called typecheck.sh.
	analysisName = regexp.MustCompile(`(?i)(^|[ /])(lint|vet|types|type[-_]?check|check[-_:]types)(:\w+|\.\w+)?$`)
	testsName    = regexp.MustCompile(`(?i)(^|[ /])tests?(:\w+|\.\w+)?$`)
)

// kindOf goes by the programs that a check starts, and otherwise by its name. In doubt a check is Other, and so keeps its place in the order.
func kindOf(c Check, steps []step) Kind {
	programs := programsOf(steps)
	isAnalyser := analysers.MatchString
	runsTests := slices.ContainsFunc(programs, testRunners.MatchString)
	onlyAnalyses := len(programs) > 0 && !slices.ContainsFunc(programs, func(program string) bool { return !isAnalyser(program) })
	isChain := len(steps) > 1
	switch {
	case c.Alone, harm(steps) != "":
		return Other
	case onlyAnalyses:
		return Analysis
	case isChain && c.Name == c.Command:
		// The end of "make && make lint" does not name the whole.
		return Other
	case runsTests, testsName.MatchString(c.Name):
		return Tests
	case analysisName.MatchString(c.Name):
		return Analysis
	}
	return Other
}

// programsOf lists the command lines that do the steps' work. A step that only calls a recipe is none.
func programsOf(steps []step) []string {
	var programs []string
	for _, each := range withInner(steps) {
		if len(each.inner) == 0 && !slices.Contains(chatter, each.words[0]) {
			programs = append(programs, strings.Join(each.words, " "))
		}
	}
	return programs
}

// withKinds gives each check its Kind.
func withKinds(checks []Check, tracer *tracer) []Check {
	for i, c := range checks {
		checks[i].Kind = kindOf(c, tracer.trace(c.Dir, c.Command))
	}
	return checks
}
