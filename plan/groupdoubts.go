package plan

import (
	"slices"
	"strings"
)

// finishedGroup is a section that the line at claim calls done as a whole.
type finishedGroup struct {
	claim   int
	section span
}

var finishedListKeys = keys{"done", "completed", "completedtasks", "finished"}

// doubtFinishedGroups points out an open task in a section that its heading, its box in an
// overview or its row in a table calls done. tasks has the lines of each entry.
func (p *parsedPlan) doubtFinishedGroups(in input, md *markdown, tasks []span, overview []overviewBox) {
	groups := slices.Concat(md.groupsFinishedByHeading(), md.groupsFinishedByRow())
	for _, box := range overview {
		if md.lines[box.line].box == finished {
			groups = append(groups, finishedGroup{box.line, box.section})
		}
	}
	for _, group := range groups {
		first := len(spansInside(tasks, span{0, group.section.start + 1}))
		for i := first; i < len(tasks) && tasks[i].start < group.section.end; i++ {
			if e := &p.entries[i]; e.Open() && !e.Optional {
				p.doubt("%s: %q is open, so it is run, although line %d has its section as done.", in.placeOf(tasks[i].start), oneLine(e.Title, 60), group.claim+1)
				break
			}
		}
	}
}

func (md *markdown) groupsFinishedByHeading() []finishedGroup {
	var groups []finishedGroup
	for _, s := range md.allSections() {
		if s.kind >= ticketHeading {
			continue
		}
		// A tick before a heading is often decoration, so only one after it counts.
		isTicked := s.hasMark(finished) && !strings.HasPrefix(md.lines[s.start].content(), md.markText(s.marks[0]))
		if isTicked || finishedListKeys.has(fold(s.title)) {
			groups = append(groups, finishedGroup{s.start, s.span})
		}
	}
	return groups
}

func (md *markdown) groupsFinishedByRow() []finishedGroup {
	claims := map[string]int{}
	for _, row := range md.statusRows() {
		if row.status.state != finished {
			continue
		}
		name := plainTitle(row.cells[0].text)
		// Under the header "Phase", "2. Search" stands for "Phase 2".
		if name != "" && isDigit(rune(name[0])) {
			name = row.table.names[0] + " " + name
		}
		claims[groupKey(name)] = row.status.line
	}
	if len(claims) == 0 {
		return nil
	}
	var groups []finishedGroup
	for _, s := range md.allSections() {
		if line, isClaimed := claims[groupKey(s.title)]; isClaimed {
			groups = append(groups, finishedGroup{line, s.span})
		}
	}
	return groups
}

// groupKey is "phase-2" for "Phase 2: Search", since a table and a heading often word the rest differently.
func groupKey(title string) string {
	if c, _ := readCounted(title); groupWords.has(c.label) {
		return slug(c.id)
	}
	return slug(title)
}
