package testreport

import (
	"regexp"
	"strings"
)

var (
	unittestFailure = regexp.MustCompile(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+) \(([\w.]+)\)`)
	unittestCount   = regexp.MustCompile(`^Ran (\d+) tests? in [\d.]+s$`)
)

// unittestParser reads Python's unittest, whose count of the tests that ran includes those that it skipped.
type unittestParser struct {
	// count is that number, while it is on the line before.
	count string
}

func (p *unittestParser) read(line string, found *findings) {
	if p.count != "" {
		if p.count == "0" || line == "OK (skipped="+p.count+")" {
			found.noTests = true
		} else {
			found.ran = true
		}
		p.count = ""
	}
	if count := unittestCount.FindStringSubmatch(line); count != nil {
		p.count = count[1]
	}
	failure := unittestFailure.FindStringSubmatch(line)
	if failure == nil || strings.HasPrefix(failure[2], "unittest.loader.") {
		return
	}
	// Since Python 3.11 the test's name is repeated after its class.
	test := failure[1]
	found.fail(strings.TrimSuffix(failure[2], "."+test), test)
}

func (*unittestParser) end(*findings) {}
