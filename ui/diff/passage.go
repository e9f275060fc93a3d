package diff

import (
	"math"
	"strings"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// A passage is cut between these lengths. With a longer one, the colours of a screenful would be slow to come.
const (
	minPassageLines = 30
	maxPassageLines = 90
)

// passage is lines that follow each other in the old or the new file. They are coloured
// together, since a string or a comment may span lines, and only once one of them is in view.
type passage struct {
	language look.Language
	texts    []string
	code     []look.Code // without colours at first
	coloured bool
	waiting  []*pager.Block // those that were drawn without colours
}

func (p *passage) setColours(code []look.Code) {
	p.code = code
	p.coloured = true
	for _, b := range p.waiting {
		b.Redraw()
	}
	p.waiting = nil
}

// sourceLine is a line of a diff with what drawing it needs.
type sourceLine struct {
	*Line
	passage *passage
	index   int         // in the passage
	partner *sourceLine // the line that it replaces or is replaced by, or nil
}

func (l *sourceLine) code() look.Code {
	p := l.passage
	if p.code == nil {
		p.code = look.Language{}.Read(p.texts)
	}
	return p.code[l.index]
}

// shownText has a mark for a carriage return where that is part of the change.
func (l *sourceLine) shownText() string {
	if l.CRLF && l.partner != nil && !l.partner.CRLF {
		return l.Text + "␍"
	}
	return l.Text
}

// prepare pairs a file's lines and puts each into a passage. It colours nothing yet.
func prepare(file File) []*sourceLine {
	lines := make([]*sourceLine, len(file.Lines))
	for i := range lines {
		lines[i] = &sourceLine{Line: &file.Lines[i]}
	}
	pairChanges(lines)

	language := look.LanguageOf(file.Path)
	// An unchanged line is in both files. It ends up with the new one's passage, which is made last.
	for _, otherSign := range []byte{'+', '-'} {
		var hunk []*sourceLine
		for _, line := range lines {
			if line.Sign == '@' {
				makePassages(hunk, language)
				hunk = nil
			} else if line.Sign != otherSign {
				hunk = append(hunk, line)
			}
		}
		makePassages(hunk, language)
	}
	return lines
}

func makePassages(lines []*sourceLine, language look.Language) {
	for len(lines) > 0 {
		length := passageLength(lines)
		p := &passage{language: language, texts: make([]string, length)}
		for i, line := range lines[:length] {
			p.texts[i] = line.shownText()
			line.passage = p
			line.index = i
		}
		lines = lines[length:]
	}
}

// passageLength cuts where a string or a comment is least likely to be open: after a blank line, at the least indent.
func passageLength(lines []*sourceLine) int {
	if len(lines) <= maxPassageLines {
		return len(lines)
	}
	length, leastIndent := maxPassageLines, math.MaxInt
	for i := minPassageLines; i <= maxPassageLines; i++ {
		text := lines[i].Text
		indent := len(text) - len(strings.TrimLeft(text, " \t"))
		if lines[i-1].Text == "" && text != "" && indent < leastIndent {
			length, leastIndent = i, indent
		}
	}
	return length
}
