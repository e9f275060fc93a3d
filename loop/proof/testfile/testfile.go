// Package testfile knows which files are tests or serve them, and where in a file each test is.
// The guard and the proof both ask it, so that they agree. It imports nothing of Ralph's.
package testfile

import (
	"regexp"
	"strings"
)

var (
	testFile = regexp.MustCompile(`(_test\.(go|py|rb|sh|exs|dart)|_spec\.rb|\.(test|spec)\.[cm]?[jt]sx?|Tests?\.(cs|java|kt|php|swift)|\.bats)$|` +
		`(^|/)(test_[^/]*\.(py|sh)|tests?\.([cm]?js|py|sh)|(tests?|__tests__|spec)/.*\.([cm]?[jt]sx?|py|rb|sh))$`)
	// The start of a test in Go, Python, JavaScript or Ruby, and in the languages that mark one with an attribute.
	testStart = regexp.MustCompile(`(?m)^func ((?:Test|Fuzz|Example)\w*)\(|^[ \t]*(?:async )?def (test\w*)|` +
		"^[ \\t]*[xf]?(?:it|test)(?:\\.\\w+)*[( ]\\s*['\"`](.+?)['\"`]|" +
		`^[ \t]*(?:#\[(?:\w+::)?test\]|@Test|\[(?:Fact|Theory|Test|TestMethod)[^\n]*\])(?s:.*?)(\w+)\s*\(\s*\)?[^\n]*\s*\{`)

	// Fixtures, snapshots and helpers, and tests in languages that mark them only by their folder.
	support = regexp.MustCompile(`(?i)(^|/)(tests?|spec|e2e|test[_-]?(data|utils?|helpers?|support|fixtures)|fixtures|__(tests|snapshots|mocks|fixtures)__|[^/]+\.(unit)?tests)/|` +
		`(^|/)(conftest\.py|test[_-]?(utils?|helpers?|setup)\.\w+|setupTests\.\w+|(jest|vitest)\.setup\.\w+|tests?\.(tsx?|rs))$|` +
		`\.(snap|snapshot|golden|ambr)$|_test\.(c|cc|cpp|[jt]sx?|rs)$`)
	// Go names a package of helpers as in httptest. Some English words end the same way.
	goHelpers   = regexp.MustCompile(`(^|/)\w+test/[^/]+\.go$`)
	englishWord = regexp.MustCompile(`(^|/)(la|con|at|pro|fas|shor|grea|speed|back|load)test/[^/]+$`)
)

// Is reports whether a file has a name under which runners look for tests.
func Is(path string) bool { return testFile.MatchString(path) }

// IsForTests reports whether a file is a test, or is there only for the sake of tests.
func IsForTests(path string) bool {
	return Is(path) || support.MatchString(path) || goHelpers.MatchString(path) && !englishWord.MatchString(path)
}

// HasTests reports whether a named test starts anywhere in the text.
func HasTests(text string) bool { return testStart.MatchString(text) }

// Test is a named part of a file.
type Test struct{ Name, Text string }

// sections cuts a file at the start of each test. The text before the first has no name.
func sections(text string) []Test {
	var all []Test
	name := ""
	from := 0
	for _, m := range testStart.FindAllStringSubmatchIndex(text, -1) {
		all = append(all, Test{Name: name, Text: text[from:m[0]]})
		from = m[0]
		// Each language has a group of its own for the test's name, and only one of them has matched.
		for group := 2; group < len(m); group += 2 {
			if m[group] >= 0 {
				name = text[m[group]:m[group+1]]
			}
		}
	}
	return append(all, Test{Name: name, Text: text[from:]})
}

// Split gives each test's text up to the next test by its name, and the text before the first under "".
func Split(text string) map[string]string {
	tests := map[string]string{}
	for _, section := range sections(text) {
		tests[section.Name] += section.Text
	}
	return tests
}

// Separate returns a file's tests, and the text around them. Unlike Split, it ends a test where its indentation ends.
func Separate(text string) (tests []Test, shared string) {
	all := sections(text)
	var around strings.Builder
	around.WriteString(all[0].Text)
	for _, section := range all[1:] {
		end := endOfTest(section.Text)
		tests = append(tests, Test{Name: section.Name, Text: strings.TrimSpace(section.Text[:end])})
		around.WriteString(section.Text[end:])
	}
	return tests, around.String()
}

// endOfTest finds the first line after a test's name that is indented no deeper than the test, and is no bracket of its own.
func endOfTest(section string) int {
	afterName := len(section) - len(Body(section))
	depth := indentation(section)
	end := 0
	for line := range strings.Lines(section) {
		text := strings.TrimSpace(line)
		if end > afterName && text != "" {
			isBracket := strings.ContainsAny(text[:1], "{})") || text == "end"
			if indentation(line) < depth || indentation(line) == depth && !isBracket {
				break
			}
		}
		end += len(line)
	}
	return end
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Body is a test from the end of its name on.
func Body(test string) string {
	if start := testStart.FindStringIndex(test); start != nil {
		return test[start[1]:]
	}
	return test
}
