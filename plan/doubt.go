package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// doubt records that the reading leaves out or overrides something that looks like state.
// A few are enough for the user to judge the reading by.
func (p *parsedPlan) doubt(format string, args ...any) {
	const maxDoubts = 5
	if len(p.Doubts) < maxDoubts {
		p.Doubts = append(p.Doubts, fmt.Sprintf(format, args...))
	}
}

// doubtStatus is for a status that is none of the known words. where is a file, or file:line.
func (p *parsedPlan) doubtStatus(where, title, status string) {
	p.doubt("%s: %q has the status %q, which Ralph does not know, so it counts as open.", where, oneLine(title, 60), oneLine(status, 40))
}

// placeOf names a line as file:line.
func (in input) placeOf(lineIndex int) string { return fmt.Sprintf("%s:%d", in.name(), lineIndex+1) }

// doubtMarkdown looks for the state that any reading of a Markdown file may have passed over.
func (p *parsedPlan) doubtMarkdown(in input, md *markdown) {
	p.doubtUnclosed(in, md)
	p.doubtOddBoxes(in, md)
	status := md.front.scalar(statusKeys)
	if said, _ := readStatus(status); (said == finished || said == dropped) && slices.ContainsFunc(p.entries, entry.Open) {
		p.doubt("%s has the status %q in its front matter, but its open tasks are run.", in.name(), oneLine(status, 40))
	}
}

// doubtUnclosed is about a code block or comment that hides the rest of the file.
func (p *parsedPlan) doubtUnclosed(in input, md *markdown) {
	if md.unclosed == "" {
		return
	}
	say := p.notice
	for i := len(md.lines) - 1; i >= 0 && md.lines[i].literal; i-- {
		hidden := scanLine(md.lines[i].text, 0)
		if hidden.hasBox() || brokenHeading.MatchString(hidden.text) {
			say = p.doubt
		}
	}
	say("%s ends inside a code block or comment, so any task in there is not run: close it with %s.", in.name(), md.unclosed)
}

// oddBox matches brackets at the start of an item, and the text after them, where that is no link.
var oddBox = regexp.MustCompile(`^\[([^\[\]]{1,20})\] +\S`)

// doubtOddBoxes points out a top-level item whose box is hidden by a terminal's colours, or holds a mark such as "[o]" or "[DONE]".
func (p *parsedPlan) doubtOddBoxes(in input, md *markdown) {
	for i := range md.lines {
		l := &md.lines[i]
		if l.literal || l.hasBox() {
			continue
		}
		if strings.Contains(l.text, "\x1b") {
			plain := scanLine(colourCode.ReplaceAllString(l.text, ""), l.start)
			if plain.hasBox() {
				p.doubt("%s has a terminal's colour codes before its box, so it is not run as a task: remove them.", in.placeOf(i))
			}
		}
		if !l.bullet || l.indent > 0 || !strings.HasPrefix(l.afterLead(), "[") {
			continue
		}
		if match := oddBox.FindStringSubmatch(l.afterLead()); match != nil && isOddMark(match[1]) {
			p.doubt("%s has the mark [%s], which is no box that Ralph knows, so that line is not run as a task.", in.placeOf(i), match[1])
		}
	}
}

// isOddMark is false of a footnote's number and of Spec Kit's [P].
func isOddMark(mark string) bool {
	if statusWords[fold(mark)] != unmarked {
		return true
	}
	signs := []rune(mark)
	return len(signs) == 1 && !isDigit(signs[0]) && mark != "P"
}

// doubtTables is for a plan whose tasks are not the rows of its task tables. A row that is
// open and matches no task is work left out, and one that is done may match an open task.
func (p *parsedPlan) doubtTables(in input, rows []taskRow) {
	if len(rows) == 0 {
		return
	}
	known := map[string]*entry{}
	for i := range p.entries {
		e := &p.entries[i]
		for _, name := range []string{e.ID, e.number, e.Title} {
			known[slug(name)] = e
		}
	}
	delete(known, "")
	var leftOut []taskRow
	for _, row := range rows {
		e := known[slug(row.title)]
		if e == nil {
			e = known[slug(row.id)]
		}
		switch {
		case e == nil && row.isOpen() && row.table.namesTasks:
			leftOut = append(leftOut, row)
		case e != nil && e.Open() && row.status.state == finished:
			p.doubt("%s: a table has %q as done, but the task itself is open, so it is run.", in.placeOf(row.status.line), e.Title)
		}
	}
	// A table with fewer rows than there are tasks sums them up.
	if len(leftOut) > 0 && len(rows) >= len(p.entries) {
		first := leftOut[0]
		p.doubt("%s: a table has open rows that are not run (%d, the first %q); --format table makes each row a task.", in.placeOf(first.status.line), len(leftOut), first.title)
	}
}
