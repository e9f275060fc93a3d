package plan

import (
	"regexp"
	"strings"
)

// statusMark is a state as it is written, at text[from:to] of a line.
type statusMark struct {
	line     int
	from, to int
	state    state
}

var statusLabel = regexp.MustCompile("(?i)(?:^|[|·] *)[*_]*(?:status|passes)[*_]* *[:|][*_` " + noBreakSpace + "]*")

// findStatusLine finds a section's state in a line such as "**Status:** done",
// or standing alone under a subheading "Status".
func (md *markdown) findStatusLine(section span) (statusMark, bool) {
	firstSubheading := md.nextHeading(section.start)
	for i := section.start + 1; i < firstSubheading; i++ {
		offset, hasLabel := statusValueOffset(&md.lines[i])
		if !hasLabel {
			continue
		}
		if mark, found := md.statusAt(i, offset); found {
			return mark, true
		}
	}
	for i := firstSubheading; i < section.end; i = md.nextHeading(i) {
		if fold(md.lines[i].content()) != "status" {
			continue
		}
		if mark, found := md.statusUnder(i); found {
			return mark, true
		}
	}
	return statusMark{}, false
}

// statusValueOffset returns where the value starts in a line that has a status label.
func statusValueOffset(l *line) (offset int, found bool) {
	content := l.afterLead()
	if l.literal || l.hasBox() || l.indent > 1 || strings.HasPrefix(content, ">") {
		return 0, false
	}
	// The pattern is slow, so plain searches rule out most lines first.
	if !strings.ContainsAny(content, ":|") {
		return 0, false
	}
	if lower := strings.ToLower(content); !strings.Contains(lower, "status") && !strings.Contains(lower, "passes") {
		return 0, false
	}
	label := statusLabel.FindStringIndex(content)
	if label == nil {
		return 0, false
	}
	return l.lead + label[1], true
}

// statusUnder reads a state from the first text under a heading.
func (md *markdown) statusUnder(heading int) (statusMark, bool) {
	for i := heading + 1; i < len(md.lines); i++ {
		l := &md.lines[i]
		if l.blank() {
			continue
		}
		if l.isHeading() || l.hasBox() || l.literal {
			break
		}
		return md.statusAt(i, l.lead)
	}
	return statusMark{}, false
}

func (md *markdown) statusAt(lineIndex, offset int) (statusMark, bool) {
	s, size := readStatus(md.lines[lineIndex].text[offset:])
	return statusMark{line: lineIndex, from: offset, to: offset + size, state: s}, size > 0
}
