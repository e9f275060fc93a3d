package plan

import "strings"

// bodyWriter collects Markdown lines for the agent. It leaves out boxes, so that
// marking a task does not change its text, and keeps one blank line of each run.
type bodyWriter struct {
	text       strings.Builder
	afterBlank bool
}

func (w *bodyWriter) add(l *line) {
	if l.blank() && !l.literal {
		w.afterBlank = true
		return
	}
	if !l.hasBox() {
		w.writeLine(l.text)
		return
	}
	text, optional := l.item()
	w.writeLine(l.text[:l.lead])
	if optional {
		w.text.WriteString("(optional) ")
	}
	if l.box == dropped {
		w.text.WriteString("(dropped) ")
	}
	w.text.WriteString(text)
}

func (w *bodyWriter) writeLine(text string) {
	if w.text.Len() > 0 {
		w.text.WriteByte('\n')
		if w.afterBlank {
			w.text.WriteByte('\n')
		}
	}
	w.afterBlank = false
	w.text.WriteString(text)
}

// String leaves out a rule at the end, which only parts the text from the next.
func (w *bodyWriter) String() string {
	return strings.TrimSpace(strings.TrimSuffix(w.text.String(), "\n---"))
}

// render returns the lines of a span as the agent gets them.
func (md *markdown) render(s span) string {
	if s.start == s.end {
		return ""
	}
	var body bodyWriter
	body.text.Grow(md.lines[s.end-1].end() - md.lines[s.start].start)
	for i := s.start; i < s.end; i++ {
		body.add(&md.lines[i])
	}
	return body.String()
}

// verbatim returns the lines of a span with their boxes.
func (md *markdown) verbatim(s span) string {
	var text strings.Builder
	for i := s.start; i < s.end; i++ {
		text.WriteString(md.lines[i].text)
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String())
}
