package plan

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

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
	front    frontMatter
	// Several formats ask for these while one is chosen, so each is worked out once.
	boxes                     func() (tasks, criteria []span)
	allSections, taskSections func() []taskSection
	statusRows                func() []taskRow
}

// Inline markup is left as it is written, so only the block parsers run.
var blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))

// endProbe follows the file into the parser. A block that takes it in was never closed.
const endProbe = "\n\n.\n"

// htmlClosers end the kinds of HTML block whose content is not Markdown.
var htmlClosers = map[ast.HTMLBlockType]string{
	ast.HTMLBlockType1: "</pre>",
	ast.HTMLBlockType2: "-->",
	ast.HTMLBlockType3: "?>",
	ast.HTMLBlockType4: ">",
	ast.HTMLBlockType5: "]]>",
}

var (
	headingLine = regexp.MustCompile(`(?m)^#.*`)
	loneReturns = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")
)

// parseMarkdown reads a text, unless it is past the limits. name is what an error calls it.
func parseMarkdown(name, body string) (*markdown, error) {
	body = repairWhitespace(body)
	if err := checkMarkdownSize(name, body); err != nil {
		return nil, err
	}
	md := &markdown{lines: make([]line, 0, strings.Count(body, "\n")+1)}
	md.front = readFrontMatter(body)
	md.boxes = sync.OnceValues(md.findBoxes)
	md.allSections = sync.OnceValue(md.readAllSections)
	md.taskSections = sync.OnceValue(md.findTaskSections)
	md.statusRows = sync.OnceValue(md.findStatusRows)
	offset := 0
	for raw := range strings.Lines(body) {
		md.lines = append(md.lines, scanLine(strings.TrimRight(raw, " \t\r\n"), offset))
		offset += len(raw)
	}
	if len(md.lines) > 0 {
		md.findBlocks(body)
		md.findGlyphBoxes()
	}
	return md, nil
}

// repairWhitespace replaces what would hide lines or headings from the parser: lone carriage
// returns, and no-break spaces in headings. Each keeps its length, so offsets still hold in the file.
func repairWhitespace(body string) string {
	if strings.Count(body, "\r") > strings.Count(body, "\r\n") {
		body = loneReturns.Replace(body)
	}
	if !strings.Contains(body, noBreakSpace) {
		return body
	}
	return headingLine.ReplaceAllStringFunc(body, func(heading string) string {
		return strings.ReplaceAll(heading, noBreakSpace, "  ")
	})
}

// findBlocks notes which lines are headings, and which are literal.
func (md *markdown) findBlocks(body string) {
	if md.front.size > 0 {
		md.setLiteral(0, md.lineAt(md.front.size-1))
	}
	source := []byte(body + endProbe)
	reader := text.NewReader(source)
	reader.Advance(md.front.size)
	// Walk returns only the errors of this function, which has none.
	_ = ast.Walk(blockParser.Parse(reader), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || n.Type() != ast.TypeBlock || n.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		if heading, ok := n.(*ast.Heading); ok {
			md.noteHeading(heading)
		} else if n.IsRaw() {
			md.noteLiteralBlock(n, len(source))
		}
		return ast.WalkContinue, nil
	})
}

// linesOf returns the first and the last line of a block's content.
func (md *markdown) linesOf(block ast.Node) (first, last int) {
	segments := block.Lines()
	return md.lineAt(segments.At(0).Start), md.lineAt(segments.At(segments.Len() - 1).Start)
}

func (md *markdown) noteHeading(heading *ast.Heading) {
	first, last := md.linesOf(heading)
	l := &md.lines[first]
	if l.bullet || heading.Parent().Kind() != ast.KindDocument {
		return
	}
	if strings.HasPrefix(l.afterLead(), "#") {
		content := strings.TrimLeft(strings.TrimLeft(l.afterLead(), "#"), " \t")
		l.level = heading.Level
		l.lead = len(l.text) - len(content)
		return
	}
	// This heading is underlined. Three hyphens under a line are nearly always meant as a rule.
	if first == last && last+1 < len(md.lines) && !md.lines[last+1].isRule() {
		l.level = heading.Level
	}
}

func (md *markdown) noteLiteralBlock(block ast.Node, sourceSize int) {
	first, last := md.linesOf(block)
	segments := block.Lines()
	reachesTheEnd := segments.At(segments.Len()-1).Stop == sourceSize
	switch block := block.(type) {
	case *ast.HTMLBlock:
		closer := htmlClosers[block.HTMLBlockType]
		if closer == "" {
			return
		}
		if block.HasClosure() {
			last = md.lineAt(block.ClosureLine.Start)
		} else if reachesTheEnd {
			md.unclosed = closer
		}
	case *ast.FencedCodeBlock:
		if reachesTheEnd {
			opening := strings.TrimSpace(md.lines[md.lineAt(segments.At(0).Start-1)].text)
			language := strings.TrimLeft(opening, "`~")
			md.unclosed = strings.TrimSuffix(opening, language)
		}
	}
	md.setLiteral(first, last)
}

// lineAt returns the index of the line that holds an offset.
func (md *markdown) lineAt(offset int) int {
	next := sort.Search(len(md.lines), func(i int) bool { return md.lines[i].start > offset })
	return max(next-1, 0)
}

func (md *markdown) setLiteral(first, last int) {
	for i := first; i <= last; i++ {
		l := &md.lines[i]
		l.literal = true
		l.bullet = false
		l.box, l.boxSize = unmarked, 0
	}
}

func (md *markdown) hasBoxes() bool {
	return slices.ContainsFunc(md.lines, func(l line) bool { return l.hasBox() })
}

// findGlyphBoxes takes ☐ and ✅ for boxes in a file that has no others.
func (md *markdown) findGlyphBoxes() {
	if md.hasBoxes() || !slices.ContainsFunc(md.lines, provesGlyphList) {
		return
	}
	for i := range md.lines {
		l := &md.lines[i]
		if l.literal || l.isHeading() {
			continue
		}
		l.box, l.boxSize = readGlyph(l.afterLead())
		l.bullet = l.bullet || l.hasBox()
	}
}

// provesGlyphList is true of a line that starts with ☐ or ☑. A ✅ alone is often decoration.
func provesGlyphList(l line) bool {
	if l.literal || l.isHeading() {
		return false
	}
	glyph, _ := readGlyph(l.afterLead())
	return glyph == todo || strings.HasPrefix(l.afterLead(), glyphBox(true))
}
