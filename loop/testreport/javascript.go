package testreport

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// maxDepth bounds how many groups around a test are remembered.
const maxDepth = 32

// outline follows groups of tests that are nested by indentation, where a group's verdict comes after those of its tests.
type outline struct {
	groups []group
	// failedToLoad says that Node has complained of a module since the last verdict.
	failedToLoad bool
}

type group struct {
	indent     int
	title      string
	hasFailure bool
}

func (o *outline) open(indent int, title string) {
	o.closeFrom(indent)
	if len(o.groups) < maxDepth {
		o.groups = append(o.groups, group{indent: indent, title: title})
	}
}

// closeFrom ends the groups at that indentation or deeper, and reports whether a test in them has failed.
func (o *outline) closeFrom(indent int) (hadFailure bool) {
	for len(o.groups) > 0 && o.groups[len(o.groups)-1].indent >= indent {
		hadFailure = hadFailure || o.groups[len(o.groups)-1].hasFailure
		o.groups = o.groups[:len(o.groups)-1]
	}
	return hadFailure
}

func (o *outline) noteLoadError(line string) {
	o.failedToLoad = o.failedToLoad || nodeLoadError.MatchString(line)
}

var scriptFile = regexp.MustCompile(`^(\S+|(/|[A-Z]:\\).*)\.[cm]?[jt]sx?$`)

// judge takes the verdict on a test or a group.
func (o *outline) judge(indent int, title string, failed bool, found *findings) {
	isExplained := o.closeFrom(indent)
	failedToLoad := o.failedToLoad
	o.failedToLoad = false
	if !failed || isExplained {
		return
	}
	// A file that fails as a whole is given as a test, and some versions of Node give its full path.
	if indent == 0 && scriptFile.MatchString(title) {
		title = path.Base(strings.ReplaceAll(title, `\`, "/"))
		if failedToLoad {
			found.failToCompile(title)
			return
		}
	}
	var parts []string
	for i := range o.groups {
		o.groups[i].hasFailure = true
		parts = append(parts, o.groups[i].title)
	}
	found.fail(append(parts, title)...)
}

var (
	tapSubtest   = regexp.MustCompile(`^( *)# Subtest: (.+)$`)
	tapVerdict   = regexp.MustCompile(`^( *)(not )?ok \d+ (- )?(.*?)( # (?i:(todo|skip)|time=).*)?$`)
	tapUnescaper = strings.NewReplacer(`\#`, "#", `\\`, `\`)
)

// tapParser reads the Test Anything Protocol, as node --test, tap, tape and bats write it.
type tapParser struct {
	outline
	hasVersion bool
	// heading is the latest comment. In tape's output that is the test's name, and each verdict is on one assertion.
	heading string
}

func (p *tapParser) read(line string, found *findings) {
	p.noteLoadError(line)
	if subtest := tapSubtest.FindStringSubmatch(line); subtest != nil {
		p.open(len(subtest[1]), tapUnescaper.Replace(subtest[2]))
		return
	}
	if strings.HasPrefix(line, "TAP version ") {
		p.hasVersion = true
	}
	if comment, isComment := strings.CutPrefix(line, "# "); isComment && p.hasVersion {
		p.heading = comment
	}
	verdict := tapVerdict.FindStringSubmatch(line)
	if verdict == nil {
		return
	}
	indent, not, dash, title, excuse := verdict[1], verdict[2], verdict[3], verdict[4], verdict[6]
	if dash == "" && p.heading != "" {
		title = p.heading
	}
	p.judge(len(indent), tapUnescaper.Replace(title), not != "" && excuse == "", found)
}

func (*tapParser) end(*findings) {}

var (
	nodeGroup   = regexp.MustCompile(`^( *)▶ (.+)$`)
	nodeVerdict = regexp.MustCompile(`^( *)([✔✖▶]) (.+) \([\d.]+ms\)( # .*)?$`)
)

// nodeParser reads the spec reporter of node --test.
type nodeParser struct {
	outline
	// isRepeating says that the failures are being listed again, now without their groups.
	isRepeating bool
}

func (p *nodeParser) read(line string, found *findings) {
	if line == "✖ failing tests:" {
		p.isRepeating = true
		return
	}
	p.noteLoadError(line)
	if p.isRepeating {
		p.readRepetition(line, found)
		return
	}
	p.readOutline(line, found)
}

func (p *nodeParser) readOutline(line string, found *findings) {
	if verdict := nodeVerdict.FindStringSubmatch(line); verdict != nil {
		failed := verdict[2] == "✖" && verdict[4] == ""
		p.judge(len(verdict[1]), verdict[3], failed, found)
	} else if heading := nodeGroup.FindStringSubmatch(line); heading != nil {
		p.open(len(heading[1]), heading[2])
	}
}

// readRepetition passes over that list. A line that cannot be part of it is from the next run.
func (p *nodeParser) readRepetition(line string, found *findings) {
	isPartOfList := slices.ContainsFunc([]string{" ", "✖ ", "test at "}, func(start string) bool { return strings.HasPrefix(line, start) })
	if !isPartOfList {
		p.isRepeating = false
		p.readOutline(line, found)
	}
}

func (*nodeParser) end(*findings) {}

var (
	mochaFailing = regexp.MustCompile(`^  \d+ failing$`)
	mochaPassing = regexp.MustCompile(`^  \d+ passing \(`)
	mochaFailure = regexp.MustCompile(`^  \d+\) (.+)$`)
)

// mochaParser reads the list at the end of Mocha's output, which has each part of a name on a line of its own.
type mochaParser struct {
	isInList bool
	// parts are those of a name that has not ended yet.
	parts []string
}

func (p *mochaParser) read(line string, found *findings) {
	switch {
	case mochaFailing.MatchString(line):
		p.isInList = true
	case mochaPassing.MatchString(line), strings.HasPrefix(line, "> "):
		// Another run has ended, or npm has begun another script.
		*p = mochaParser{}
	case p.isInList && mochaFailure.MatchString(line):
		p.parts = []string{mochaFailure.FindStringSubmatch(line)[1]}
	case len(p.parts) > 0:
		p.continueName(line, found)
	}
}

// continueName takes a line that is indented as the next part would be. Any other line ends the name.
// The colon alone would not tell, since the title of a group may end in one too.
func (p *mochaParser) continueName(line string, found *findings) {
	const firstIndent, step = 5, 2
	part := strings.TrimLeft(line, " ")
	if len(line)-len(part) >= firstIndent+step*len(p.parts) && len(p.parts) < maxDepth {
		p.parts = append(p.parts, part)
		return
	}
	p.end(found)
}

func (p *mochaParser) end(found *findings) {
	if len(p.parts) == 0 {
		return
	}
	last := len(p.parts) - 1
	title, isTitle := strings.CutSuffix(p.parts[last], ":")
	if isTitle {
		found.fail(append(p.parts[:last], title)...)
	}
	p.parts = nil
}
