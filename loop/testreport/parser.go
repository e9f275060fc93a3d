package testreport

import (
	"regexp"
	"strings"
)

// parser reads the lines of one format. They are never blank, and have no colours.
type parser interface {
	read(line string, found *findings)
	// end gives up what the parser was holding back for a later line.
	end(found *findings)
}

func newParsers() []parser {
	var parsers []parser
	for _, f := range formats {
		parsers = append(parsers, &rowParser{format: f})
		if f.nested != nil {
			parsers = append(parsers, f.nested())
		}
	}
	return parsers
}

// rowParser applies the patterns of one row of the table.
type rowParser struct {
	format
	isOpen bool
	// suite is the one that the opening line named.
	suite string
}

func (p *rowParser) read(line string, found *findings) {
	if groups, matches := match(line, p.opens); matches {
		p.isOpen = true
		p.suite = groups.suite
	} else if _, matches := match(line, p.closes); matches {
		p.isOpen = false
		p.suite = ""
	}
	if _, matches := match(line, p.ran...); matches {
		found.ran = true
	}
	if _, matches := match(line, p.noTests...); matches {
		found.noTests = true
	}
	if groups, matches := match(line, p.broken...); matches {
		found.failToCompile(p.suite + groups.suite)
		return
	}
	if p.opens != nil && !p.isOpen {
		return
	}
	// A pattern without the group "test" sets a line aside that only looks like a failure.
	groups, _ := match(line, p.failed...)
	if groups.test == "" {
		return
	}
	if p.between != "" {
		groups.test = strings.ReplaceAll(groups.test, p.between, Separator)
	}
	found.fail(p.suite, groups.suite, groups.test)
}

func (*rowParser) end(*findings) {}

// namedGroups are what a pattern has captured. Several groups of one name are joined.
type namedGroups struct{ suite, test string }

// match tries the patterns in order, and passes over one that is nil.
func match(line string, patterns ...*regexp.Regexp) (groups namedGroups, matches bool) {
	for _, pattern := range patterns {
		if pattern == nil || !pattern.MatchString(line) {
			continue
		}
		for i, text := range pattern.FindStringSubmatch(line) {
			switch pattern.SubexpNames()[i] {
			case "suite":
				groups.suite += text
			case "test":
				groups.test += text
			}
		}
		return groups, true
	}
	return namedGroups{}, false
}
