package plan

import "slices"

// A task file is a Markdown file that is one task, as a Backlog.md task or a BMAD story is.
// It tells its own state in its front matter, or in a status line near its top.

func (md *markdown) afterFrontMatter() span {
	if md.front.size == 0 {
		return md.whole()
	}
	return span{md.lineAt(md.front.size-1) + 1, len(md.lines)}
}

// ownStatusLine finds the status line under the file's title.
func (md *markdown) ownStatusLine() (statusMark, bool) {
	title := md.nextHeading(-1)
	if title == len(md.lines) {
		return statusMark{}, false
	}
	return md.findStatusLine(span{title, len(md.lines)})
}

// ownState goes by the front matter, and else by the status line.
func (md *markdown) ownState() state {
	if md.front.field(statusKeys) != nil {
		said, _ := readStatus(md.front.scalar(statusKeys))
		return said
	}
	mark, _ := md.ownStatusLine()
	return mark.state
}

// setOwnState returns the edits that mark a task file: its status, wherever it has one, and its boxes.
func (md *markdown) setOwnState(words vocabulary, done bool) []edit {
	edits := md.setBoxes(md.whole(), done)
	if field := md.front.field(statusKeys); field != nil && (md.ownState() == finished) != done {
		edits = append(edits, field.replaceValue(words.respellStatus(field.value().text, done)))
	}
	if mark, found := md.ownStatusLine(); found {
		edits = append(edits, md.respellMark(mark, words, done)...)
	}
	return edits
}

// renderWithoutStatus is the task file as the agent gets it, which a mark does not change.
func (md *markdown) renderWithoutStatus() string {
	if len(md.lines) == 0 {
		return ""
	}
	var statusLines []int
	if field := md.front.field(statusKeys); field != nil {
		statusLines = append(statusLines, md.lineAt(field.start))
	}
	if mark, found := md.ownStatusLine(); found {
		statusLines = append(statusLines, mark.line)
	}
	var body bodyWriter
	body.text.Grow(md.lines[len(md.lines)-1].end())
	for i := range md.lines {
		if !slices.Contains(statusLines, i) {
			body.add(&md.lines[i])
		}
	}
	return body.String()
}
