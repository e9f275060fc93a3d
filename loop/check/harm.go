package check

import (
	"regexp"
	"strings"
)

// harms are what no check may do. Each pattern is tried on the words of one step.
var harms = []struct {
	what string
	// does finds the harm, unless the step also matches isSafe.
	does, isSafe *regexp.Regexp
}{
	{
		what: "deploys or publishes",
		does: regexp.MustCompile(`^(\S+ (run |task |-\S+ )*)?(deploy|publish)(:\S+)?( |$)|^(\S*/)?(deploy|publish|release)\.\w+( |$)|^(mvn|gradle) .*\b(deploy|publish\w*)( |$)|` +
			`^(git|docker|gem) push|^twine upload|^(terraform|kubectl) (apply|destroy|delete)|^(gh-pages|semantic-release|vercel|goreleaser release|gh release)( |$)`),
		isSafe: regexp.MustCompile(`--dry-run|--snapshot`),
	},
	{
		what: "installs outside the project",
		does: regexp.MustCompile(`^sudo |^(go|cargo|gem|pipx|brew|apt|apt-get|uv tool) install |^cmake --install |^(npm|pnpm|yarn|bun|deno|dotnet tool) (i|install|add|update) (.* )?(-g|--global)( |$)|` +
			`^(yarn|composer|dart pub) global |^pip install |^mvn (.* )?install( |$)|^make install$`),
		isSafe: regexp.MustCompile(` --(root|target|prefix)[ =]`),
	},
	{
		what:   "never ends",
		does:   regexp.MustCompile(` --watch(All)?(=true)?( |$)|^(tsc|mocha|vitest|rollup|webpack) (.* )?-w( |$)|^(vitest|cargo) watch|^(nodemon|watchexec|ptw)( |$)|^mix test\.watch|^(npm|pnpm|yarn|bun) (run )?(dev|start|serve)$`),
		isSafe: regexp.MustCompile(` --watch(All)?[ =]false| --run( |$)`),
	},
	{
		what: "rewrites sources",
		does: regexp.MustCompile(` --(fix|write|apply|autocorrect(-all)?|auto-correct|in-place)( |$)|^(\S*/)?(gofmt|gofumpt|goimports|prettier|shfmt) (.* )?-w( |$)|^(rubocop|standardrb) (.* )?-[aA]( |$)|^clang-format (.* )?-i( |$)|` +
			`^(jest|vitest) (.* )?(-u|--update\w*)( |$)|spotless:?[aA]pply|` +
			`^(go fmt|go get|go mod tidy|cargo fmt|deno fmt|ruff format|mix format|dart format|php-cs-fixer fix|black|isort|phpcbf|pint)( |$)`),
		isSafe: regexp.MustCompile(` --?(check\S*|diff|dry-run|test|output[ =]none|o none)( |$)`),
	},
}

// harm says why a command must not be a check, or is "".
func harm(steps []step) string {
	for _, each := range withInner(steps) {
		line := strings.Join(each.words, " ")
		if each.startsWith("echo") || each.startsWith("printf") {
			continue
		}
		for _, harm := range harms {
			if harm.does.MatchString(line) && !harm.isSafe.MatchString(line) {
				return "`" + line + "` " + harm.what
			}
		}
	}
	return ""
}
