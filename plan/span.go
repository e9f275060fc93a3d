package plan

// span is a run of Markdown lines, from start up to but not including end.
type span struct{ start, end int }

func (md *markdown) whole() span { return span{0, len(md.lines)} }

// itemEnd returns the line after the list item at start and all that is nested under it.
func (md *markdown) itemEnd(start int) int {
	nestedIndent := md.lines[start].indent + 2
	end := start + 1
	for i := end; i < len(md.lines); i++ {
		l := &md.lines[i]
		if l.blank() {
			continue
		}
		if l.isHeading() {
			break
		}
		// Text that is not indented still belongs to the item if no blank line comes before it.
		if l.indent < nestedIndent && (i > end || !l.isPlainText() || l.isLabel()) {
			break
		}
		end = i + 1
	}
	return end
}

// sectionEnd returns the line after the heading at start and its subsections.
func (md *markdown) sectionEnd(start int) int {
	end := md.nextHeading(start)
	for end < len(md.lines) && md.lines[end].level > md.lines[start].level {
		end = md.nextHeading(end)
	}
	return end
}

// nextHeading returns the first heading of any level after a line, or the number of lines if there is none.
func (md *markdown) nextHeading(after int) int {
	i := after + 1
	for i < len(md.lines) && !md.lines[i].isHeading() {
		i++
	}
	return i
}

// wrappedText is the text of the item at start, with the lines over which it wraps.
func (md *markdown) wrappedText(start int) string {
	// A line break after fewer characters than this is one that the writer meant.
	const wrapsFrom = 60
	text, _ := md.lines[start].item()
	for i := start + 1; i < len(md.lines) && len(text) < sectionBudget; i++ {
		if len(md.lines[i-1].text) < wrapsFrom || !md.lines[i].isPlainText() {
			break
		}
		text += " " + md.lines[i].content()
	}
	return text
}
