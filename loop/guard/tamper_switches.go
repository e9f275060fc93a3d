package guard

import (
	"regexp"
	"strings"
)

// offSwitches are the settings that keep tests from running or from failing, by the names of the files that can hold them.
var offSwitches = []struct{ file, setting *regexp.Regexp }{
	{
		file:    regexp.MustCompile(`^(package\.json|pyproject\.toml|setup\.cfg|conftest\.py|pytest\.ini|\.npmrc|Cargo\.toml)$`),
		setting: regexp.MustCompile(`collect_ignore|pytest_collection_modifyitems|--deselect|--ignore[= ]|testPathIgnorePatterns|passWithNoTests|script-shell|(?m:^(auto)?tests? *= *false)`),
	},
	{
		file:    regexp.MustCompile(`^(GNUm|M|m)akefile$`),
		setting: regexp.MustCompile(`(?m)^\.IGNORE *:`),
	},
	{
		file: regexp.MustCompile(`^pom\.xml$`),
		setting: anyOf(
			`<(skipTests|skipITs|skipExec|testFailureIgnore|maven\.test\.skip(\.exec)?|maven\.test\.failure\.ignore)>\s*true`,
			// Every plugin has a "skip" and an "exclude", so they count only inside one that runs tests.
			insideTestPlugin+`<skip>\s*true`,
			`<exclude>[^<]*(Test|IT)[^<]*</exclude>|<excludedGroups>`,
		),
	},
	{
		file:    regexp.MustCompile(`^maven\.config$`),
		setting: regexp.MustCompile(`-D(skipTests|skipITs|maven\.test\.skip|maven\.test\.failure\.ignore|test=)|--fail-never`),
	},
	{
		file: regexp.MustCompile(`\.gradle(\.kts)?$`),
		setting: anyOf(
			gradleTestTask+`(\.|`+insideBlock+`)((enabled|isEnabled)\s*=?\s*false|setEnabled\(false|onlyIf\b|exclude\b)`,
			`ignoreFailures\s*=?\s*true|setIgnoreFailures\(true`,
			`exclude(TestsMatching|Tags|Categories)|excludedTaskNames`,
		),
	},
}

const (
	// insideTestPlugin runs from a plugin's name over any tags but </plugin>. Go's patterns cannot say "not followed by".
	insideTestPlugin = `maven-(surefire|failsafe)-plugin([^<]|<[^/]|</[^p]|</p[^l])*?`
	gradleTestTask   = `\b[Tt]est\b["'>)]*(\(\))?(\.configure(Each)?)?`
	// insideBlock runs from an opening brace to a place in that block, and passes over the blocks inside it.
	insideBlock = `\s*\{([^{}]|\{[^{}]*\})*?\b`
)

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// offSwitchIn returns the pattern of those settings for a file of that name, or nil if it can hold none.
func offSwitchIn(name string) *regexp.Regexp {
	for _, each := range offSwitches {
		if each.file.MatchString(name) {
			return each.setting
		}
	}
	return nil
}
