package transcript

import (
	"strings"
	"unicode/utf8"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// Prose is cut into paragraphs, so that only the last is rendered again as it grows.
// One that goes on and on is cut at a line's end, or failing that anywhere.
const (
	longParagraph = 1200
	longLine      = 3000
)

// prose is the paragraph that is being written.
type prose struct {
	block   *pager.Block
	thought bool
	fence   string // the mark that opened the code block it is in
}

// Document cuts Markdown into blocks that are rendered as they come into view.
func Document(t *look.Theme, markdown string) []*pager.Block {
	l := New(t)
	l.write(event.Printable(markdown), false)
	return l.Blocks()
}

func (l *Log) write(delta string, thought bool) {
	for delta != "" {
		piece := firstPiece(delta)
		delta = delta[len(piece):]
		if l.prose == nil || l.prose.thought != thought {
			if strings.TrimSpace(piece) == "" {
				continue
			}
			l.paragraph(thought, "", "").block.Gap = true
		}
		p := l.prose
		l.setText(p.block, p.block.Text+piece)
		switch text, ended := strings.CutSuffix(p.block.Text, "\n"); {
		case ended:
			l.endLine(p, text)
		case len(text) > longLine:
			l.carryOn(p)
		}
	}
}

// firstPiece is a text's first line, or as much of a long one as ends at a word or a character.
func firstPiece(text string) string {
	head := text[:min(len(text), longLine)]
	if end := strings.IndexByte(head, '\n'); end >= 0 {
		return head[:end+1]
	}
	if len(head) == len(text) {
		return text
	}
	if end := strings.LastIndexByte(head, ' '); end >= 0 {
		return head[:end+1]
	}
	for len(head) > 1 && !utf8.RuneStart(text[len(head)]) {
		head = head[:len(head)-1]
	}
	return head
}

func (l *Log) endLine(p *prose, text string) {
	line := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	switch {
	case p.fence != "":
		if strings.HasPrefix(line, p.fence) && strings.Trim(line, "`~") == "" {
			p.fence = ""
		}
	case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
		if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
			p.fence = strings.TrimSuffix(line, info)
		}
	case line == "":
		l.prose = nil
		return
	}
	if len(text) > longParagraph {
		l.carryOn(p)
	}
}

// carryOn starts a new block inside a paragraph, with the opening that a code block or a table needs.
func (l *Log) carryOn(p *prose) {
	opening := ""
	if lines := strings.SplitAfterN(p.block.Text, "\n", 3); p.fence != "" {
		opening = p.fence + "\n"
	} else if len(lines) == 3 && strings.HasPrefix(lines[0], "|") && len(lines[0])+len(lines[1]) < longParagraph/2 {
		opening = lines[0] + lines[1]
	}
	l.paragraph(p.thought, opening, p.fence)
}

func (l *Log) paragraph(thought bool, opening, fence string) *prose {
	t, b := l.theme, &pager.Block{Text: opening}
	b.Draw = func(width int) []string {
		switch {
		case b.Text == opening:
			return nil
		case thought:
			return look.Verbatim(t.Faint.On("┊ "), t.Thought, strings.Join(look.Hang("", "", strings.ReplaceAll(b.Text, "**", ""), width-2), "\n"), width)
		}
		return t.Markdown(b.Text, width)
	}
	l.append(b)
	l.prose = &prose{b, thought, fence}
	return l.prose
}
