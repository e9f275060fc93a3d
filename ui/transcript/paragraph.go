package transcript

import (
	"strings"
	"unicode/utf8"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// Text is cut into a block for each paragraph, so that only the last is rendered again as it grows.
// A paragraph of more bytes than these is cut at a line's end, or failing that anywhere.
const (
	longParagraph = 1200
	longLine      = 3000
)

// paragraph is a block of what the model says or thinks.
type paragraph struct {
	block     pager.Block
	reasoning bool
	opening   string // repeated from the block before, to keep a code block or a table going
	fence     string // the mark that opened the code block that it is in, or ""
	fenceLine string // the line with that mark, which names the language
}

// Document cuts Markdown into blocks that are rendered as they come into view.
func Document(theme *look.Theme, markdown string) []*pager.Block {
	l := New(theme)
	l.writeText(event.Printable(markdown), false)
	return l.Blocks()
}

func (l *Log) writeText(delta string, reasoning bool) {
	for delta != "" {
		piece := firstPiece(delta)
		delta = delta[len(piece):]
		l.writePiece(piece, reasoning)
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

// writePiece takes text that has a line break at its end at most.
func (l *Log) writePiece(piece string, reasoning bool) {
	if l.paragraph == nil || l.paragraph.reasoning != reasoning {
		if strings.TrimSpace(piece) == "" {
			return
		}
		l.addParagraph(&paragraph{block: pager.Block{Gap: true}, reasoning: reasoning})
	}
	p := l.paragraph
	l.setText(&p.block, p.block.Text+piece)

	text, lineEnded := strings.CutSuffix(p.block.Text, "\n")
	limit := longLine
	if lineEnded {
		lastLine := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
		if lastLine == "" && p.fence == "" {
			l.paragraph = nil
			return
		}
		if p.fence == "" {
			p.fenceLine = lastLine
		}
		p.fence = phrase.FenceAfter(lastLine, p.fence)
		limit = longParagraph
	}
	if len(text) > limit {
		l.addParagraph(p.continuation())
	}
}

// continuation is the next block of a paragraph that has grown too long.
func (p *paragraph) continuation() *paragraph {
	next := &paragraph{reasoning: p.reasoning, fence: p.fence, fenceLine: p.fenceLine, opening: tableHeading(p.block.Text)}
	if p.fence != "" {
		next.opening = p.fenceLine + "\n"
	}
	next.block.Text = next.opening
	return next
}

// tableHeading is the first two lines of a text that is a table, unless they are too long to repeat.
func tableHeading(text string) string {
	lines := strings.SplitAfterN(text, "\n", 3)
	if len(lines) < 3 || !strings.HasPrefix(text, "|") {
		return ""
	}
	heading := lines[0] + lines[1]
	if len(heading) >= longParagraph/2 {
		return ""
	}
	return heading
}

func (l *Log) addParagraph(p *paragraph) {
	theme := l.theme
	p.block.Draw = func(width int) []string { return p.draw(theme, width) }
	l.addBlock(otherBlock, &p.block)
	l.paragraph = p
}

func (p *paragraph) draw(theme *look.Theme, width int) []string {
	text := p.block.Text
	if text == p.opening {
		return nil
	}
	if !p.reasoning {
		return theme.Markdown(text, width)
	}
	wrapped := look.Hang("", "", strings.ReplaceAll(text, "**", ""), width-2)
	return look.Verbatim(theme.Faint.On("┊ "), theme.Thought, strings.Join(wrapped, "\n"), width)
}
