package plan

import (
	"regexp"
	"slices"
	"strings"
)

// brokenHeading matches a task's heading that lacks its space, or was copied with a terminal's colours.
var brokenHeading = regexp.MustCompile(`^(?:` + colourCode.String() + `)*#+ *` + strings.TrimPrefix(taskID.String(), "^"))

// reviewHeading matches the slug of a heading whose boxes check the work, or come before it.
var reviewHeading = regexp.MustCompile(`verif|validat|test|check|review|criteria|quality|prerequisite|question|requirement|goal|metric`)

// doubtBoxesOutside is about open boxes that lie in no task's section. Those that only check the work get a notice.
func (h *headings) doubtBoxesOutside(in input, boxes []span) {
	const advice = "%s lie outside the task sections; --format checklist makes each box a task."
	var checks, work []span
	nextHeading, isReview := h.md.nextHeading(-1), false
	for _, box := range boxes {
		for ; nextHeading < box.start; nextHeading = h.md.nextHeading(nextHeading) {
			heading := &h.md.lines[nextHeading]
			isReview = heading.level > 1 && reviewHeading.MatchString(slug(heading.content()))
		}
		if isReview {
			checks = append(checks, box)
		} else {
			work = append(work, box)
		}
	}
	if leftOut := h.md.describeLeftOut(in, checks); leftOut != "" {
		h.notice(advice, leftOut)
	}
	if leftOut := h.md.describeLeftOut(in, work); leftOut != "" {
		h.doubt(advice, leftOut)
	}
}

// doneRemark matches brackets at the end of a title that speak of being done, without being a plain status.
var doneRemark = regexp.MustCompile(`(?i)[(\[（【][^()\[\]（【]*(?:\b(?:done|completed|implemented)\b|済|已完成|완료)[^()\[\]（【]*[)\]）】]$`)

func (h *headings) doubtDoneRemarks(in input) {
	for i := range h.sections {
		s := &h.sections[i]
		if h.entries[i].Open() && len(s.marks) == 0 && strings.ContainsAny(s.title, ")]）】") && doneRemark.MatchString(s.title) {
			h.doubt("%s: the remark in %q may say that it is done, but is no status that Ralph knows, so it is run.", in.placeOf(s.start), s.title)
		}
	}
}

// doubtStates is about a status that is unknown, or that the task's other marks outweigh.
func (h *headings) doubtStates(in input) {
	for i := range h.sections {
		s := &h.sections[i]
		status, hasStatusLine := s.statusLine()
		if hasStatusLine && h.entries[i].Done && status.state != finished {
			h.doubt("%s: %q has the status %q, but its other marks say that it is done, so it is not run.", in.placeOf(status.line), s.title, h.md.markText(status))
		}
		if hasStatusLine || !h.entries[i].Open() {
			continue
		}
		for line, end := s.start+1, h.md.nextHeading(s.start); line < end; line++ {
			l := &h.md.lines[line]
			// A status such as "404" is the task's own business.
			if offset, hasLabel := statusValueOffset(l); hasLabel && strings.TrimFunc(fold(l.text[offset:]), isDigit) != "" {
				h.doubtStatus(in.placeOf(line), s.title, l.text[offset:])
			}
		}
	}
}

func (h *headings) doubtBoxesCalledTasks(in input, boxes []span) {
	isCalledTask := func(box span) bool { return strings.HasPrefix(h.md.lines[box.start].content(), "Task:") }
	if slices.ContainsFunc(boxes, isCalledTask) {
		h.doubt("%s can be read two ways: each section is one task here, and its boxes are steps; --format checklist makes each box a task.", in.name())
	}
}

func (h *headings) doubtBrokenHeading(in input) {
	for i := range h.md.lines {
		l := &h.md.lines[i]
		if l.isHeading() || l.literal || !strings.Contains(l.text, "#") {
			continue
		}
		if brokenHeading.MatchString(l.text) {
			h.doubt("%s:%d is no heading, so it is not run as a task: start the line with # signs and a space.", in.name(), i+1)
			return
		}
	}
}
