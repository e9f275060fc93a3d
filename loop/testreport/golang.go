package testreport

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A test that prints without a newline leaves its text before the verdict.
	goVerdict = regexp.MustCompile(`--- (FAIL|PASS|SKIP): (\S+) \([\d.]+s\)$`)
	// After a timeout, go test lists the tests that were still running.
	goStillRunning = regexp.MustCompile(`^\t\t((?:Test|Fuzz|Example)\S*) \([\dhms.]+\)$`)
	goPackageEnd   = regexp.MustCompile(`^(ok  |FAIL)\t(\S+)\t(?:[\d.]+s|\(cached\))(.*)$`)
)

// goParser reads go test, which names a package only after its tests.
type goParser struct {
	failed                  []string
	somePassed, someSkipped bool
}

func (p *goParser) read(line string, found *findings) {
	if verdict := goVerdict.FindStringSubmatch(line); verdict != nil {
		switch verdict[1] {
		case "FAIL":
			p.hold(verdict[2], found)
		case "PASS":
			p.somePassed = true
		case "SKIP":
			p.someSkipped = true
		}
	}
	if running := goStillRunning.FindStringSubmatch(line); running != nil {
		p.hold(running[1], found)
	}
	if end := goPackageEnd.FindStringSubmatch(line); end != nil {
		p.endPackage(end[1] == "FAIL", end[2], end[3], found)
	}
}

// hold keeps a failed test until its package is known. A subtest takes the place of the test that it is in.
func (p *goParser) hold(test string, found *findings) {
	p.failed = slices.DeleteFunc(p.failed, func(earlier string) bool { return strings.HasPrefix(test, earlier+"/") })
	if len(p.failed) >= maxNames {
		found.incomplete = true
		return
	}
	p.failed = append(p.failed, test)
}

func (p *goParser) endPackage(failed bool, name, remark string, found *findings) {
	switch {
	case failed && len(p.failed) == 0:
		// The package's program ended outside any test, as it does after os.Exit or a panic in a goroutine.
		found.fail(name)
	case failed:
		found.ran = true
	case p.someSkipped && !p.somePassed:
		found.noTests = true
	case !strings.Contains(remark, "[no tests to run]"):
		found.ran = true
	}
	p.release(name, found)
}

func (p *goParser) release(packageName string, found *findings) {
	for _, test := range p.failed {
		found.fail(packageName, test)
	}
	*p = goParser{}
}

func (p *goParser) end(found *findings) { p.release("", found) }
