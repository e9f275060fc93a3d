package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// standingList matches the slug of a heading whose boxes are not work of their own.
var standingList = regexp.MustCompile(`^(?:(?:(?:task|status|progress)-)*legend|out-of-scope|non-goals)$|^(?:per|for-each|for-every)-(?:change|task|pr|commit|story)(?:-checklist|$)|checklist-(?:for-)?(?:per|every|each)-`)

// isStandingList makes plain searches first, since the pattern is slow and is asked of each heading.
func isStandingList(heading string) bool {
	isIn := func(word string) bool { return strings.Contains(heading, word) }
	return slices.ContainsFunc([]string{"legend", "scope", "goals", "per-", "each-", "every-"}, isIn) && standingList.MatchString(heading)
}

// findBoxes returns the top-level boxes, parted into tasks and those that say how
// to judge the work: criteria, a legend, a checklist for every change.
func (md *markdown) findBoxes() (tasks, criteria []span) {
	var scope criteriaScope
	for i := 0; i < len(md.lines); i++ {
		l := &md.lines[i]
		switch {
		case l.isHeading():
			isFileTitle := i == 0 && l.level == 1
			scope.enterHeading(l, isFileTitle)
		case l.hasBox() && strings.Trim(l.content(), "*") != "":
			item := span{i, md.itemEnd(i)}
			if scope.takesBox(l) {
				criteria = append(criteria, item)
			} else {
				tasks = append(tasks, item)
			}
			i = item.end - 1
		case !l.blank() && (!l.bullet || l.isLabel()):
			scope.enterText(l)
		}
	}
	return tasks, criteria
}

func (md *markdown) hasTaskBoxes() bool {
	tasks, _ := md.boxes()
	return len(tasks) > 0
}

// startsWithBox says that nothing but headings stands before the first box.
func (md *markdown) startsWithBox() bool {
	first := slices.IndexFunc(md.lines, func(l line) bool { return !l.blank() && !l.isHeading() })
	return md.hasTaskBoxes() && md.lines[first].hasBox()
}

// criteriaScope follows, line by line, whether boxes are criteria and not tasks.
type criteriaScope struct {
	// headingLevel is that of the heading, such as "Definition of done", that the line is under, or 0.
	headingLevel int
	// underLabel says that a label such as "Acceptance criteria:" governs the boxes that are indented to labelIndent.
	underLabel  bool
	labelIndent int
}

func (s *criteriaScope) enterHeading(l *line, isFileTitle bool) {
	s.underLabel = false
	if l.level <= s.headingLevel {
		s.headingLevel = 0
	}
	if s.headingLevel > 0 || isFileTitle {
		return
	}
	key, _ := l.label()
	if isCriteriaKey(key) || isStandingList(slug(l.content())) {
		s.headingLevel = l.level
	}
}

func (s *criteriaScope) enterText(l *line) {
	key, value := l.label()
	s.underLabel = value == "" && (isCriteriaKey(key) || key == "legend")
	s.labelIndent = l.listIndent()
}

// takesBox says that the box is a criterion. A box that is indented less than a label's list ends that list.
func (s *criteriaScope) takesBox(l *line) bool {
	if l.indent < s.labelIndent {
		s.underLabel = false
	}
	return s.headingLevel > 0 || s.underLabel
}

// setBoxes returns the edits that tick, or clear, every box of the span that is not dropped.
func (md *markdown) setBoxes(s span, done bool) []edit {
	var edits []edit
	for i := s.start; i < s.end; i++ {
		if l := &md.lines[i]; l.hasBox() && l.itemState() != dropped {
			edits = append(edits, l.setBox(done)...)
		}
	}
	return edits
}

// swapsBoxesOnly reads each edited line back, and reports whether it differs by the
// state of its box alone. No other line's reading depends on that state.
func (md *markdown) swapsBoxesOnly(edits []edit) bool {
	for _, e := range edits {
		before := &md.lines[md.lineAt(e.start)]
		inLine := edit{e.start - before.start, e.end - before.start, e.text}
		after := scanLine(applyEdits(before.text, []edit{inLine}), before.start)
		// A glyph never passes, since whether glyphs are boxes depends on the whole file.
		if after.lead != before.lead || after.boxSize != before.boxSize {
			return false
		}
	}
	return true
}

// describeLeftOut tells of the open boxes among some that are not run. It is "" if none is open.
func (md *markdown) describeLeftOut(in input, boxes []span) string {
	open := slices.DeleteFunc(slices.Clone(boxes), func(box span) bool { return !md.lines[box.start].isOpenBox() })
	if len(open) == 0 {
		return ""
	}
	first := open[0].start
	return fmt.Sprintf("%s: open boxes that are not run (%d, the first %q)", in.placeOf(first), len(open), oneLine(md.lines[first].content(), 60))
}
