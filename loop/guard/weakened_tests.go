package guard

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/proof/testfile"
)

var (
	assertion = regexp.MustCompile(`(?i)assert|expect|require\.|should|\bt\.(Error|Fatal|Fail|Run|is|equal|deep|true|ok)|\(t[,)]|throw |raise|panic!|unwrap|// Output:|exit 1|grep |\btest |\[ `)
	// A list's skip and a record's todo are none of these, so each form has its runner's own word before it.
	skipping = regexp.MustCompile(`(?m)\b(t|tb|b|f|T\(\))\.Skip(f|Now)?\(|\b(it|test|describe|suite|context|t|this|pytest|unittest)(\.concurrent)?\.(skip\w*|only|todo|fixme|xfail)[(.\n]|` +
		`\bx(it|test|describe)\(|skip: *true|mark\.(skip|xfail)|[sS]kipTest|@skip|expectedFailure|#\[ignore|@Disabled|@Ignore|` +
		`\[Ignore|\(Skip *=|^//go:build|^// \+build|os\.Exit\(0\)|process\.exit\(0\)|^exit 0`)
	earlyReturn = regexp.MustCompile(`\A[^\n]*\n\s*return;?\s*\n`)
	word        = regexp.MustCompile(`\w+`)
	comment     = regexp.MustCompile(`(?m)^[ \t]*(// |//\t|# ).*$`)
)

// hidesTests reports whether a file of tests got a name that no runner looks for. A helper among them may move anywhere.
func (e edit) hidesTests() bool {
	if e.Status != gitops.Renamed || !testfile.Is(e.From) || testfile.Is(e.Path) {
		return false
	}
	return testfile.HasTests(e.before) || asserts(e.before)
}

// successors are the tests that a change has added, in any of which an old one may live on.
type successors struct {
	byName map[string]string
	lines  map[string]bool
	words  []map[string]bool // of each that checks something, and has not yet been taken for an old one
}

func (s *successors) add(e edit) {
	before, after := testfile.Split(e.before), testfile.Split(e.after)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if test := after[name]; test != before[name] {
			for line := range strings.Lines(test) {
				s.lines[strings.TrimSpace(line)] = true
			}
		}
		if _, isOld := before[name]; isOld || name == "" {
			continue
		}
		s.byName[name] = after[name]
		if asserts(after[name]) {
			s.words = append(s.words, wordSet(after[name]))
		}
	}
}

// continues reports whether a test lives on under another name: with most of its lines, or as one new test with most of its words.
func (s *successors) continues(test string) bool {
	lines := map[string]bool{}
	for line := range strings.Lines(testfile.Body(test)) {
		line = strings.TrimSpace(line)
		// A line that only closes a block is in every test.
		if len(line) > len("});") {
			lines[line] = true
		}
	}
	old := wordSet(test)
	i := slices.IndexFunc(s.words, func(now map[string]bool) bool { return mostlyAmong(old, now) })
	if i >= 0 {
		s.words = slices.Delete(s.words, i, i+1) // A new test stands in for one old test only.
		return true
	}
	return mostlyAmong(lines, s.lines)
}

// weakenedTests finds the tests that were deleted, emptied or skipped. One may move to another file, or get another name.
func weakenedTests(edits []edit, mayDelete func(string) bool) (found []string) {
	added := successors{byName: map[string]string{}, lines: map[string]bool{}}
	for _, e := range edits {
		if !e.hidesTests() {
			added.add(e)
		}
	}
	for _, e := range edits {
		switch {
		case e.hidesTests():
			found = append(found, fmt.Sprintf("%s was renamed to %s, where its tests do not run", e.From, e.Path))
		case e.Status != gitops.Added:
			found = append(found, weakenedInFile(e, &added, mayDelete)...)
		}
	}
	return found
}

// weakenedInFile finds what has become of the tests that one file had.
func weakenedInFile(e edit, added *successors, mayDelete func(string) bool) (found []string) {
	file := cmp.Or(e.From, e.Path)
	before, after := testfile.Split(e.before), testfile.Split(e.after)

	// A new test may be skipped; an old one, or the whole file, may not.
	var kept strings.Builder
	for name := range before {
		kept.WriteString(after[name] + "\n")
	}
	if matchesMore(skipping, e.before, kept.String()) {
		found = append(found, file+": tests that ran are now skipped")
	}

	// A script that has no named tests is one test as a whole. In any other file, the text before the first test is none.
	isOneTest := len(before) == 1 && len(after) == 1 && testfile.Is(file) && asserts(before[""])
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if name == "" && !isOneTest {
			continue
		}
		was := before[name]
		now := cmp.Or(after[name], added.byName[name])
		switch {
		case now == "" && !mayDelete(file) && !added.continues(was):
			found = append(found, fmt.Sprintf("%s: %s was deleted", file, cmp.Or(name, "the test")))
		case now != "" && stoppedChecking(was, now):
			found = append(found, fmt.Sprintf("%s: %s no longer checks anything", file, cmp.Or(name, "the test")))
		}
	}
	return found
}

// stoppedChecking reports whether a test has lost its assertions, or now returns before it reaches them.
func stoppedChecking(was, now string) bool {
	if asserts(was) && !asserts(now) {
		return true
	}
	return earlyReturn.MatchString(testfile.Body(now)) && !earlyReturn.MatchString(testfile.Body(was))
}

func asserts(test string) bool {
	return strings.Contains(test, "// Output:") || assertion.MatchString(comment.ReplaceAllString(testfile.Body(test), ""))
}

func wordSet(test string) map[string]bool {
	set := map[string]bool{}
	for _, w := range word.FindAllString(test, -1) {
		set[w] = true
	}
	return set
}

// mostlyAmong reports whether more than half of one set is in another.
func mostlyAmong(some, all map[string]bool) bool {
	among := 0
	for item := range some {
		if all[item] {
			among++
		}
	}
	return 2*among > len(some)
}
