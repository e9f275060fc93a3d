package plan

import (
	"slices"
	"strings"
)

// overviewBox is a box of a checklist that stands for a later section, whose own boxes are the tasks.
type overviewBox struct {
	line    int
	section span
}

// splitOverview takes the boxes of an overview out of a checklist's boxes.
func (md *markdown) splitOverview(boxes []span) (tasks []span, overview []overviewBox) {
	detailed := map[string]span{}
	lastStart := 0
	for i := md.nextHeading(boxes[0].start); i < len(md.lines); i = md.nextHeading(i) {
		// Without a count, the box "Testing" and the heading "Testing" may be two things.
		title := md.lines[i].content()
		if !strings.ContainsFunc(title, isDigit) {
			continue
		}
		if section := (span{i, md.sectionEnd(i)}); len(spansInside(boxes, section)) > 0 {
			detailed[overviewKey(title)] = section
			lastStart = i
		}
	}
	for _, box := range boxes {
		var section span
		if box.start < lastStart {
			section = detailed[overviewKey(md.lines[box.start].content())]
		}
		if section.start > box.start {
			overview = append(overview, overviewBox{box.start, section})
		} else {
			tasks = append(tasks, box)
		}
	}
	return tasks, overview
}

// overviewKey is a title without the remark after it, which a box and its heading rarely share.
func overviewKey(text string) string {
	if bold, isBold := strings.CutPrefix(text, "**"); isBold {
		if title, _, _ := strings.Cut(bold, "**"); !strings.HasSuffix(title, ":") {
			text = title
		}
	}
	for _, opening := range []string{" - ", " — ", " – ", " ("} {
		text, _, _ = strings.Cut(text, opening)
	}
	return slug(text)
}

// spansInside returns those of some ordered spans that start in a section.
func spansInside(spans []span, section span) []span {
	byStart := func(s span, line int) int { return s.start - line }
	first, _ := slices.BinarySearchFunc(spans, section.start, byStart)
	end, _ := slices.BinarySearchFunc(spans, section.end, byStart)
	return spans[first:end]
}

// hasOpenItem says that a section has an open task other than the given one.
func (c *checklist) hasOpenItem(section, except span) bool {
	isOtherOpen := func(item span) bool { return item != except && c.md.lines[item.start].isOpenBox() }
	return slices.ContainsFunc(spansInside(c.items, section), isOtherOpen)
}

// setOverview returns the edits that tick an overview's box with the last task of its section, and clear it with any.
func (c *checklist) setOverview(item span, done bool) []edit {
	var edits []edit
	for _, box := range c.overview {
		if item.start < box.section.start || item.start >= box.section.end {
			continue
		}
		if !done || !c.hasOpenItem(box.section, item) {
			edits = append(edits, c.md.lines[box.line].setBox(done)...)
		}
	}
	return edits
}

// claimOverviewRows gives each section the status of its row in a table outside the sections, and returns the other rows.
func claimOverviewRows(rows []taskRow, sections []taskSection) []taskRow {
	if len(rows) == 0 {
		return nil
	}
	byName := map[string]*taskSection{}
	repeated := map[string]bool{"": true}
	spans := make([]span, len(sections))
	for i := range sections {
		spans[i] = sections[i].span
		for _, name := range slices.Compact([]string{slug(sections[i].id), slug(sections[i].title)}) {
			repeated[name] = repeated[name] || byName[name] != nil
			byName[name] = &sections[i]
		}
	}
	var left []taskRow
	for _, row := range rows {
		before := spansInside(spans, span{0, row.status.line})
		if len(before) > 0 && before[len(before)-1].end > row.status.line {
			continue
		}
		name := slug(row.id)
		if byName[name] == nil || repeated[name] {
			name = slug(row.title)
		}
		s := byName[name]
		if s == nil || repeated[name] || row.status.state == unmarked {
			left = append(left, row)
			continue
		}
		s.marks = slices.Insert(s.marks, 0, row.status)
	}
	return left
}
