package plan

import (
	"strings"
	"unicode/utf8"
)

// statusMark is a state as it is written, at text[from:to] of a line.
type statusMark struct {
	line     int
	from, to int
	state    state
}

func (md *markdown) markText(mark statusMark) string {
	return md.lines[mark.line].text[mark.from:mark.to]
}

// respellMark returns the edit that makes a status say done, or not, or none if it already does.
func (md *markdown) respellMark(mark statusMark, words vocabulary, done bool) []edit {
	if (mark.state == finished) == done {
		return nil
	}
	start := md.lines[mark.line].start
	return []edit{{start + mark.from, start + mark.to, words.respellStatus(md.markText(mark), done)}}
}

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
	// A line may have several fields, as in "Size: S | Status: done", or be a row such as "| Status | done |".
	const maxLabelSize = 24
	labelStart := 0
	for i, r := range content {
		if r != ':' && r != '：' && r != '|' && r != '·' {
			continue
		}
		label := content[labelStart:i]
		next := i + utf8.RuneLen(r)
		if r != '·' && len(label) <= maxLabelSize && isStatusLabel(label) {
			return len(l.text) - len(strings.TrimLeft(content[next:], "*_` "+noBreakSpace)), true
		}
		if r == '|' || r == '·' {
			labelStart = next
		}
	}
	return 0, false
}

// isStatusLabel leaves out "State", which in a task's text is mostly about the program.
func isStatusLabel(label string) bool {
	key := strings.ToLower(strings.Trim(label, "*_ "+noBreakSpace))
	return key == "passes" || key != "state" && statusLabels.has(key)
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
