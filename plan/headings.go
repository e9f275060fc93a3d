package plan

import (
	"fmt"
	"regexp"
	"strings"
)

// headings is a Markdown file whose sections are the tasks.
type headings struct {
	parsedPlan
	md *markdown
	// sections has the section of each entry.
	sections []taskSection
}

func readHeadings(in input, md *markdown) (document, error) {
	sections := md.taskSections()
	if len(sections) == 0 {
		// The user asked for headings, so sections are tasks even if none looks like one.
		sections = md.fallbackSections()
	}
	if len(sections) == 0 {
		return nil, fmt.Errorf(`%s %w: write each as "### Task 1: title", or leave out --format`, in.name(), ErrNoPlan)
	}
	if err := checkTaskCount(in.name(), len(sections)); err != nil {
		return nil, err
	}
	boxes, _ := md.boxes()
	otherRows := claimOverviewRows(md.taskRows(), sections)
	leftOut := md.claimOverviewBoxes(boxesOutside(boxes, sections), sections)

	h := &headings{md: md, sections: sections}
	h.Format = Headings
	h.usesProgressFile = true
	h.entries = make([]entry, len(sections))
	spans := make([]span, len(sections))
	for i := range sections {
		h.entries[i] = h.readSection(&sections[i])
		// An earlier run's line in PROGRESS.md must not outweigh a mark that says "dropped".
		h.entries[i].ownsState = in.Path != "" && sections[i].hasMark(dropped)
		spans[i] = sections[i].span
	}
	if err := h.addSurroundingText(in, md, spans); err != nil {
		return nil, err
	}
	h.doubtBoxesOutside(in, leftOut)
	h.doubtBoxesCalledTasks(in, boxes)
	h.doubtBrokenHeading(in)
	h.doubtStates(in)
	h.doubtDoneRemarks(in)
	h.doubtFinishedGroups(in, md, spans, nil)
	h.doubtTables(in, otherRows)
	h.doubtMarkdown(in, md)
	return h, nil
}

func (h *headings) readSection(s *taskSection) entry {
	e := entry{Task: Task{ID: s.id, Title: s.title, Body: h.body(s)}}
	// "Task 1" counts the tasks of its phase, whereas "Task-001" is a name.
	e.idMayRepeat = !strings.Contains(h.md.lines[s.start].text, s.id)
	e.setState(h.state(s))
	e.Criteria, e.mentions = h.md.criteriaAndMentions(span{s.start + 1, s.end})
	return e
}

// countBoxes returns how many of the section's boxes are ticked, and how many are open.
func (h *headings) countBoxes(s *taskSection) (ticked, open int) {
	for i := s.start; i < s.end; i++ {
		l := &h.md.lines[i]
		if l.box == finished {
			ticked++
		} else if l.hasBox() && l.itemState() != dropped {
			open++
		}
	}
	return ticked, open
}

func (h *headings) state(s *taskSection) state {
	ticked, open := h.countBoxes(s)
	switch {
	case s.hasMark(finished):
		return finished
	case s.hasMark(dropped) || s.struck:
		return dropped
	case ticked > 0 && open == 0:
		return finished
	default:
		return todo
	}
}

// body is the section without its marks, so that marking the task does not change it.
func (h *headings) body(s *taskSection) string {
	var body bodyWriter
	body.writeLine("### " + idAndTitle(s.id, s.title))
	status, hasStatusLine := s.statusLine()
	for i := s.start + 1; i < s.end; i++ {
		l := h.md.lines[i]
		if hasStatusLine && status.line == i {
			l.text = l.text[:status.from] + l.text[status.to:]
			if key := fold(l.text); statusLabels.has(key) || key == "passes" {
				continue
			}
		}
		body.add(&l)
	}
	return body.String()
}

// changeToMark marks the task wherever the file keeps its state, or else in PROGRESS.md.
// To take a mark back it has to clear every one of these places.
func (h *headings) changeToMark(index int, done bool) markChange {
	s := &h.sections[index]
	ticked, open := h.countBoxes(s)
	change := markChange{
		edits:  h.setMarks(s, done),
		place:  fmt.Sprintf(":%d", s.start+1),
		advice: `give it a plain "Status: todo" line of its own, and no other mark`,
	}
	setsBoxes := open == 0
	change.inProgressFile = true
	if done {
		setsBoxes = h.keepsStateInBoxes(s)
		// Ticked boxes do not outweigh a heading that is struck through.
		boxesSayDone := setsBoxes && ticked+open > 0 && !s.struck
		change.inProgressFile = len(s.marks) == 0 && !boxesSayDone
	}
	if setsBoxes {
		change.edits = append(change.edits, h.md.setBoxes(s.span, done)...)
	}
	return change
}

// criteriaOnlyID matches the ids of plans whose boxes are criteria only, and whose state is in PROGRESS.md.
var criteriaOnlyID = regexp.MustCompile(`(?i)\btask-\d`)

// keepsStateInBoxes says that the section's boxes are its only marks, or that the file's writer ticks boxes.
func (h *headings) keepsStateInBoxes(s *taskSection) bool {
	if len(s.marks) == 0 && !criteriaOnlyID.MatchString(h.md.lines[s.start].text) {
		return true
	}
	for i := range h.sections {
		if ticked, _ := h.countBoxes(&h.sections[i]); ticked > 0 {
			return true
		}
	}
	return false
}

// setMarks returns the edits to the section's heading, its status line and its box in an overview.
func (h *headings) setMarks(s *taskSection, done bool) []edit {
	var edits []edit
	for _, mark := range s.marks {
		l := &h.md.lines[mark.line]
		if l.hasBox() {
			edits = append(edits, l.setBox(done)...)
			continue
		}
		// The words of status lines may not fit into a heading, which keeps its own shape.
		var words vocabulary
		if mark.line != s.start {
			words = h.statusVocabulary()
		}
		edits = append(edits, h.md.respellMark(mark, words, done)...)
	}
	return edits
}

func (h *headings) statusVocabulary() vocabulary {
	words := vocabulary{}
	for i := range h.sections {
		if status, found := h.sections[i].statusLine(); found {
			words.learn(status.state, h.md.markText(status))
		}
	}
	return words
}
