package guard

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ralph/gitops"
)

var (
	testFile = regexp.MustCompile(`(_test\.(go|py|rb|sh|exs|dart)|_spec\.rb|\.(test|spec)\.[cm]?[jt]sx?|Tests?\.(cs|java|kt|php|swift)|\.bats)$|` +
		`(^|/)(test_[^/]*\.(py|sh)|tests?\.([cm]?js|py|sh)|(tests?|__tests__|spec)/.*\.([cm]?[jt]sx?|py|rb|sh))$`)
	// The start of a test in Go, Python, JavaScript or Ruby, and in the languages that mark one with an attribute.
	testStart = regexp.MustCompile(`(?m)^func ((?:Test|Fuzz|Example)\w*)\(|^[ \t]*(?:async )?def (test\w*)|` +
		"^[ \\t]*[xf]?(?:it|test)(?:\\.\\w+)*[( ]\\s*['\"`](.+?)['\"`]|" +
		`^[ \t]*(?:#\[(?:\w+::)?test\]|@Test|\[(?:Fact|Theory|Test|TestMethod)[^\n]*\])(?s:.*?)(\w+)\s*\(\s*\)?[^\n]*\s*\{`)
	assertion = regexp.MustCompile(`(?i)assert|expect|require\.|should|\bt\.(Error|Fatal|Fail|Run)|\(t[,)]|throw |raise|// Output:|exit 1|grep |\btest |\[ `)
	skipping  = regexp.MustCompile(`(?m)\.Skip(f|Now)?\(|\.(skip|only|todo)\b|\bx(it|test|describe)\(|skip: *true|mark\.(skip|xfail)|skipTest|#\[ignore|@Disabled|@Ignore|` +
		`\[Ignore|Skip *=|^//go:build|^// \+build|os\.Exit\(0\)|process\.exit\(0\)|^exit 0`)
	earlyReturn = regexp.MustCompile(`\A[^\n]*\n\s*return\b`)
	comment     = regexp.MustCompile(`(?m)^[ \t]*(// |//\t|# ).*$`)
)

// split gives each test's text by its name, and the text before the first under "".
func split(text string) map[string]string {
	tests := map[string]string{}
	name, from := "", 0
	for _, m := range testStart.FindAllStringSubmatchIndex(text, -1) {
		tests[name] += text[from:m[0]]
		from = m[0]
		for group := 2; group < len(m); group += 2 {
			if m[group] >= 0 {
				name = text[m[group]:m[group+1]]
			}
		}
	}
	tests[name] += text[from:]
	return tests
}

// weakenedTests finds the tests that were deleted, emptied or skipped. One may move to another file, or get another name.
func weakenedTests(edits []edit, mayDelete func(string) bool) (found []string) {
	moved, lines := map[string]string{}, map[string]bool{}
	for _, e := range edits {
		if e.Status == gitops.Renamed && testFile.MatchString(e.From) && !testFile.MatchString(e.Path) {
			continue
		}
		maps.Copy(moved, split(e.after))
		for line := range strings.Lines(e.after) {
			lines[strings.TrimSpace(line)] = true
		}
	}
	for _, e := range edits {
		if e.Status == gitops.Added {
			continue
		}
		file, before, after := cmp.Or(e.From, e.Path), split(e.before), split(e.after)
		if e.Status == gitops.Renamed && testFile.MatchString(file) && !testFile.MatchString(e.Path) {
			found = append(found, fmt.Sprintf("%s was renamed to %s, where its tests do not run", file, e.Path))
			continue
		}
		// A new test may be skipped; an old one, or the whole file, may not.
		kept := ""
		for name := range before {
			kept += after[name]
		}
		if grew(skipping, e.before, kept) {
			found = append(found, file+": tests that ran are now skipped")
		}
		for _, name := range slices.Sorted(maps.Keys(before)) {
			was, now := before[name], after[name]
			if name != "" {
				now = cmp.Or(now, moved[name])
			}
			switch {
			case name == "" && (len(before) > 1 || !testFile.MatchString(file)), mayDelete(file) && now == "":
			case now == "" && !mostlyAmong(was, lines):
				found = append(found, fmt.Sprintf("%s: %s was deleted", file, cmp.Or(name, "the test")))
			case now != "" && (asserts(was) && !asserts(now) || earlyReturn.MatchString(now) && !earlyReturn.MatchString(was)):
				found = append(found, fmt.Sprintf("%s: %s no longer checks anything", file, cmp.Or(name, "the test")))
			}
		}
	}
	return found
}

func asserts(test string) bool {
	if start := testStart.FindStringIndex(test); start != nil {
		test = test[start[1]:]
	}
	return strings.Contains(test, "// Output:") || assertion.MatchString(comment.ReplaceAllString(test, ""))
}

// mostlyAmong reports whether a test's body lives on under another name.
func mostlyAmong(test string, lines map[string]bool) bool {
	kept, total := 0, 0
	for _, line := range strings.Split(test, "\n")[1:] {
		if line = strings.TrimSpace(line); len(line) > len("});") {
			total++
			if lines[line] {
				kept++
			}
		}
	}
	return 2*kept > total
}
