package plan

import (
	"regexp"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// markdown is a file line by line. goldmark says what is code, comment or
// heading. Lists are read by their indentation instead, because people nest and
// bullet them more freely than CommonMark allows.
type markdown struct {
	lines []line
	// unclosed is what would close the code block or comment in which the file ends.
	unclosed string
}

type line struct {
	// start is the offset of text in the file.
	start int
	text  string
	// indent is in columns. lead is the bytes before the content: indentation and bullet, or #s.
	indent, lead int
	// level is a heading's, and 0 for any other line.
	level           int
	bullet, literal bool
	// box is what the box at the start of the content says, and boxSize its length.
	box     state
	boxSize int
}

func (l *line) blank() bool     { return l.lead == len(l.text) && !l.bullet && l.level == 0 }
func (l *line) content() string { return strings.TrimSpace(l.text[l.lead+l.boxSize:]) }

// Inline markup is left as it is written, so only the block parsers run.
var blocks = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))

// probe follows the file into the parser: a block that takes it in was never closed.
const probe = "\n\n.\n"

var htmlClosers = map[ast.HTMLBlockType]string{
	ast.HTMLBlockType1: "</pre>", ast.HTMLBlockType2: "-->", ast.HTMLBlockType3: "?>", ast.HTMLBlockType4: ">", ast.HTMLBlockType5: "]]>",
}

var frontMatter = regexp.MustCompile(`^---\r?\n\w[\w-]*:.*\n(?:(?:[\w-]+:|[ \t]).*\n|- [^\[].*\n|\r?\n)*---\r?\n`)

// noBreak comes with text that is pasted from a page, and keeps a heading from being one.
const noBreak = "\u00a0"

var headingLine = regexp.MustCompile(`(?m)^#.*`)

func parseMarkdown(body string) *markdown {
	if strings.Count(body, "\r") > strings.Count(body, "\r\n") {
		body = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(body)
	}
	if strings.Contains(body, noBreak) {
		// Two spaces take as many bytes, so offsets still hold in the file.
		body = headingLine.ReplaceAllStringFunc(body, func(line string) string { return strings.ReplaceAll(line, noBreak, "  ") })
	}
	md := &markdown{lines: make([]line, 0, strings.Count(body, "\n")+1)}
	at := 0
	for raw := range strings.Lines(body) {
		md.lines = append(md.lines, scanLine(strings.TrimRight(raw, " \t\r\n"), at))
		at += len(raw)
	}
	matter := len(frontMatter.FindString(prefix(body, 4<<10)))
	if matter > 0 {
		md.setLiteral(0, md.lineAt(matter-1))
	}
	reader := text.NewReader([]byte(body + probe))
	reader.Advance(matter)
	_ = ast.Walk(blocks.Parse(reader), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Type() == ast.TypeBlock {
			md.note(n, len(body))
		}
		return ast.WalkContinue, nil
	})
	md.findGlyphBoxes()
	return md
}

func scanLine(text string, start int) line {
	l := line{start: start, text: text}
	rest := strings.TrimLeft(text, " \t\u00a0")
	for _, r := range text[:len(text)-len(rest)] {
		if l.indent++; r == '\t' {
			l.indent = (l.indent + 3) / 4 * 4
		}
	}
	after := strings.TrimLeftFunc(rest, isDigit)
	bullets := []string{"-", "*", "+", "•", "–"}
	if len(after) < len(rest) {
		bullets = []string{".", ")"}
	}
	for _, bullet := range bullets {
		if item, ok := strings.CutPrefix(after, bullet); ok {
			if content := strings.TrimLeft(item, " \t\u00a0"); len(content) < len(item) || strings.HasPrefix(item, "[") {
				l.bullet, rest = true, content
			}
			break
		}
	}
	l.lead = len(text) - len(rest)
	// A box needs no bullet, but "[]string" and "[x]: url" are none.
	if s, n := readBox(rest); l.bullet && !strings.HasPrefix(rest, "[]") || strings.HasPrefix(rest[n:], " ") {
		l.box, l.boxSize, l.bullet = s, n, l.bullet || n > 0
	}
	return l
}

func (md *markdown) lineAt(offset int) int {
	return max(sort.Search(len(md.lines), func(i int) bool { return md.lines[i].start > offset })-1, 0)
}

func (md *markdown) setLiteral(first, last int) {
	for i := first; i <= last; i++ {
		l := &md.lines[i]
		l.literal, l.bullet, l.box, l.boxSize = true, false, unmarked, 0
	}
}

// note marks the lines of a block that is code, a comment or a heading.
func (md *markdown) note(n ast.Node, size int) {
	kind := n.Kind()
	if kind != ast.KindHeading && !n.IsRaw() || n.Lines().Len() == 0 || len(md.lines) == 0 {
		return
	}
	segments := n.Lines()
	first, last := md.lineAt(segments.At(0).Start), md.lineAt(segments.At(segments.Len()-1).Start)
	toTheEnd := segments.At(segments.Len()-1).Stop == size+len(probe)
	switch n := n.(type) {
	case *ast.Heading:
		l := &md.lines[first]
		content := strings.TrimLeft(l.text[l.lead:], "#")
		switch {
		case l.bullet || n.Parent().Kind() != ast.KindDocument:
		case len(content) < len(l.text[l.lead:]):
			l.level, l.lead = n.Level, len(l.text)-len(strings.TrimLeft(content, " \t"))
		// Three hyphens under a line are nearly always meant as a rule.
		case first == last && last+1 < len(md.lines) && md.lines[last+1].text != "---":
			l.level = n.Level
		}
	case *ast.HTMLBlock:
		if htmlClosers[n.HTMLBlockType] == "" {
			return
		}
		if n.HasClosure() {
			last = md.lineAt(n.ClosureLine.Start)
		} else if toTheEnd {
			md.unclosed = htmlClosers[n.HTMLBlockType]
		}
		md.setLiteral(first, last)
	case *ast.FencedCodeBlock:
		if toTheEnd {
			opening := strings.TrimSpace(md.lines[md.lineAt(segments.At(0).Start-1)].text)
			md.unclosed = opening[:len(opening)-len(strings.TrimLeft(opening, "`~"))]
		}
		md.setLiteral(first, last)
	default:
		md.setLiteral(first, last)
	}
}

// findGlyphBoxes takes ☐ and ✅ for boxes in a file that has no others. A ✅
// alone is often decoration, so it takes a ☐ or a ☑ to make such a list.
func (md *markdown) findGlyphBoxes() {
	sure := false
	for i := range md.lines {
		l := &md.lines[i]
		if l.box != unmarked {
			return
		}
		s, _ := readGlyph(l.text[l.lead:])
		sure = sure || !l.literal && l.level == 0 && (s == todo || strings.HasPrefix(l.text[l.lead:], "☑"))
	}
	for i := 0; sure && i < len(md.lines); i++ {
		if l := &md.lines[i]; !l.literal && l.level == 0 {
			l.box, l.boxSize = readGlyph(l.text[l.lead:])
			l.bullet = l.bullet || l.boxSize > 0
		}
	}
}

// itemEnd returns the line after the list item at i and all that is nested under it.
func (md *markdown) itemEnd(i int) int {
	end := i + 1
	for j := end; j < len(md.lines); j++ {
		l := &md.lines[j]
		if l.blank() {
			continue
		}
		if l.level > 0 || l.indent < md.lines[i].indent+2 && (j > end || !md.continues(j) || l.isLabel()) {
			break
		}
		end = j + 1
	}
	return end
}

// continues says that line i is plain text, which goes on from the line before.
func (md *markdown) continues(i int) bool {
	l := &md.lines[i]
	if l.blank() || l.bullet || l.literal || l.level > 0 {
		return false
	}
	for _, opening := range []string{"```", "~~~", "---", "***", "___", "<", "|", ">"} {
		if strings.HasPrefix(l.text[l.lead:], opening) {
			return false
		}
	}
	return true
}

// sectionEnd returns the line after the heading at i and its subsections.
func (md *markdown) sectionEnd(i int) int {
	end := i + 1
	for end < len(md.lines) && (md.lines[end].level == 0 || md.lines[end].level > md.lines[i].level) {
		end++
	}
	return end
}

// ownEnd returns the line of the next heading of any level after line i.
func (md *markdown) ownEnd(i int) int {
	for i++; i < len(md.lines) && md.lines[i].level == 0; {
		i++
	}
	return i
}
