package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// headings is a Markdown file whose sections are the tasks.
type headings struct {
	reading
	in       input
	md       *markdown
	sections []taskSection
}

func readHeadings(in input, md *markdown, sections []taskSection) (document, error) {
	if len(sections) == 0 {
		return nil, fmt.Errorf(`%s %w: write each as "### Task 1: title", or leave out --format`, in.name(), ErrNoPlan)
	}
	h := &headings{in: in, md: md, sections: sections}
	h.Format, h.entries = Headings, make([]entry, len(sections))
	boxes, _ := md.boxes()
	leftOut := md.claimOverview(outside(boxes, sections), sections)
	spans := make([]span, len(sections))
	for i := range sections {
		s, e := &sections[i], &h.entries[i]
		// "Task 1" counts the tasks of its phase; "Task-001" is a name.
		e.ID, e.Title, e.reusable = s.id, s.title, !strings.Contains(md.lines[s.start].text, s.id)
		e.setState(h.state(s))
		e.Body = h.body(s)
		md.describe(e, span{s.start + 1, s.end})
		spans[i] = s.span
	}
	md.surround(&h.reading, spans)
	h.noticeLeftOut(in, md, leftOut, "lie outside the task sections; --format checklist makes each box a task")
	if slices.ContainsFunc(boxes, func(s span) bool { return strings.HasPrefix(md.lines[s.start].content(), "Task:") }) {
		h.notice("%s can be read two ways: each section is one task here, and its boxes are steps; --format checklist makes each box a task.", in.name())
	}
	for i := range md.lines {
		if l := &md.lines[i]; l.level == 0 && !l.literal && strings.Contains(l.text, "#") && brokenHeading.MatchString(l.text) {
			h.notice("%s:%d is no heading, so it is not run as a task: start the line with # signs and a space.", in.name(), i+1)
			break
		}
	}
	h.noticeUnclosed(in, md)
	return h, nil
}

// brokenHeading matches a task's heading that lacks its space, or was copied with a terminal's colours.
var brokenHeading = regexp.MustCompile(`^(?:\x1b\[[\d;]*m)*#+ *` + strings.TrimPrefix(taskID.String(), "^"))

// count returns how many of the section's boxes are ticked, and how many are open.
func (h *headings) count(s *taskSection) (ticked, open int) {
	for i := s.start; i < s.end; i++ {
		if l := &h.md.lines[i]; l.box == finished {
			ticked++
		} else if l.box != unmarked && l.itemState() != dropped {
			open++
		}
	}
	return ticked, open
}

func (h *headings) state(s *taskSection) state {
	says := func(want state) bool {
		return slices.ContainsFunc(s.marks, func(m statusMark) bool { return m.state == want })
	}
	switch ticked, open := h.count(s); {
	case says(finished):
		return finished
	case says(dropped) || s.struck:
		return dropped
	case ticked > 0 && open == 0:
		return finished
	}
	return todo
}

// body is the section without its marks.
func (h *headings) body(s *taskSection) string {
	var p page
	p.write("### " + labelled(s.id, s.title))
	for i := s.start + 1; i < s.end; i++ {
		l := h.md.lines[i]
		if n := len(s.marks); n > 0 && s.marks[n-1].line == i {
			l.text = l.text[:s.marks[n-1].from] + l.text[s.marks[n-1].to:]
			if key := fold(l.text); key == "status" || key == "passes" {
				continue
			}
		}
		p.add(&l)
	}
	return p.String()
}

// keptApart matches the ids of plans whose boxes are criteria only, and whose state is in PROGRESS.md.
var keptApart = regexp.MustCompile(`(?i)\btask-\d`)

func (h *headings) mark(i int, done bool) error {
	s := &h.sections[i]
	words := vocabulary{}
	usesBoxes := len(s.marks) == 0 && !keptApart.MatchString(h.md.lines[s.start].text)
	for j := range h.sections {
		other := &h.sections[j]
		for _, m := range other.marks {
			if text := h.md.lines[m.line].text[m.from:m.to]; m.line > other.start && m.line < other.end {
				words.learn(m.state, text)
			}
		}
		ticked, _ := h.count(other)
		usesBoxes = usesBoxes || ticked > 0
	}
	var edits []edit
	for _, m := range s.marks {
		if l := &h.md.lines[m.line]; l.box != unmarked {
			edits = append(edits, h.md.tick(span{m.line, m.line + 1}, done)...)
		} else if (m.state == finished) != done {
			// A heading keeps its own shape: a status line's words may not fit there.
			known := words
			if m.line == s.start {
				known = nil
			}
			edits = append(edits, edit{l.start + m.from, l.start + m.to, known.respell(l.text[m.from:m.to], done)})
		}
	}
	ticked, open := h.count(s)
	if done && usesBoxes || !done && open == 0 {
		edits = append(edits, h.md.tick(s.span, done)...)
	}
	if err := rewrite(h.in.file(), h.in.Text, edits); err != nil {
		return err
	}
	if done && (len(s.marks) > 0 || usesBoxes && ticked+open > 0) {
		return nil
	}
	return setCompleted(h.in.Root, h.entries[i].Task, done)
}
