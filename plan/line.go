package plan

import "strings"

// line is one line of a Markdown file.
type line struct {
	// start is the offset of text in the file.
	start int
	// text has no line ending and no space at its end.
	text string
	// indent is in columns.
	indent int
	// lead is the number of bytes before the content: indentation and bullet, or # signs.
	lead int
	// level is a heading's level, and 0 for any other line.
	level  int
	bullet bool
	// literal says that the line is code, a comment or front matter.
	literal bool
	// box is what the box at the start of the content says, and boxSize is its length.
	box     state
	boxSize int
}

// noBreakSpace comes with text that is pasted from a web page.
const noBreakSpace = "\u00a0"

const blanks = " \t" + noBreakSpace

// scanLine reads what a line says by itself. Whether it is a heading or code depends on the lines around it.
func scanLine(text string, start int) line {
	indent, rest := splitIndent(text)
	rest, bullet := cutBullet(rest)
	l := line{start: start, text: text, indent: indent, lead: len(text) - len(rest), bullet: bullet}
	// A box needs no bullet, but "[]string" and "[x]: url" are not boxes.
	box, boxSize := readBox(rest)
	followsBullet := bullet && !strings.HasPrefix(rest, "[]")
	standsApart := strings.HasPrefix(rest[boxSize:], " ")
	if boxSize > 0 && (followsBullet || standsApart) {
		l.box, l.boxSize = box, boxSize
		l.bullet = true
	}
	return l
}

// splitIndent returns the columns of a line's indentation, and the text after it.
func splitIndent(text string) (columns int, rest string) {
	const tabWidth = 4
	rest = strings.TrimLeft(text, blanks)
	for _, r := range text[:len(text)-len(rest)] {
		if r == '\t' {
			columns += tabWidth - columns%tabWidth
		} else {
			columns++
		}
	}
	return columns, rest
}

// cutBullet returns the text after a bullet or an item's number, or the whole text if it has neither.
func cutBullet(text string) (rest string, found bool) {
	afterNumber := strings.TrimLeftFunc(text, isDigit)
	bullets := []string{"-", "*", "+", "•", "–"}
	if len(afterNumber) < len(text) {
		bullets = []string{".", ")"}
	}
	for _, bullet := range bullets {
		item, hasBullet := strings.CutPrefix(afterNumber, bullet)
		if !hasBullet {
			continue
		}
		content := strings.TrimLeft(item, blanks)
		if len(content) < len(item) || strings.HasPrefix(item, "[") {
			return content, true
		}
	}
	return text, false
}

func (l *line) isHeading() bool { return l.level > 0 }
func (l *line) isRule() bool    { return l.text == "---" }
func (l *line) hasBox() bool    { return l.box != unmarked }
func (l *line) blank() bool     { return l.lead == len(l.text) && !l.bullet && !l.isHeading() }

// end is the offset in the file at which text ends.
func (l *line) end() int { return l.start + len(l.text) }

// afterLead is the text from the box on, or from the content on if there is no box.
func (l *line) afterLead() string { return l.text[l.lead:] }

// content is the text without indentation, bullet, box or # signs.
func (l *line) content() string { return strings.TrimSpace(l.text[l.lead+l.boxSize:]) }

// isPlainText says that the line starts no block of its own, so it can go on from the line before.
func (l *line) isPlainText() bool {
	if l.blank() || l.bullet || l.literal || l.isHeading() {
		return false
	}
	for _, opening := range []string{"```", "~~~", "---", "***", "___", "<", "|", ">"} {
		if strings.HasPrefix(l.afterLead(), opening) {
			return false
		}
	}
	return true
}

// label splits a line such as "**Depends on:** US-001" into its folded key and its value.
// A heading, or a short line that is all bold, is a key without a value.
func (l *line) label() (key, value string) {
	const maxKeySize = 40
	if l.literal || l.hasBox() {
		return "", ""
	}
	content := l.content()
	colon := strings.IndexByte(prefix(content, maxKeySize), ':')
	if colon > 0 && content[0] != '>' {
		return fold(content[:colon]), strings.Trim(content[colon+1:], "*_ \t")
	}
	isBold := strings.HasPrefix(content, "**") && strings.HasSuffix(content, "**")
	if l.isHeading() || isBold && len(content) < maxKeySize {
		return fold(content), ""
	}
	return "", ""
}

// isLabel says that the line only introduces what follows, as "**Backend**" does.
func (l *line) isLabel() bool {
	key, value := l.label()
	return key != "" && value == ""
}

// listIndent is the least indentation of the list that a label introduces.
func (l *line) listIndent() int {
	if l.bullet {
		return l.indent + 1
	}
	return l.indent
}

// itemState is what a list item's box says, or dropped if it is open and struck through.
func (l *line) itemState() state {
	if l.box != finished && strings.HasPrefix(strings.TrimLeft(l.content(), "*"), "~~") {
		return dropped
	}
	return l.box
}

func (l *line) isOpenBox() bool { return l.itemState() == todo || l.itemState() == started }

// item is a list item's text, without the star that makes a box optional.
func (l *line) item() (text string, optional bool) {
	afterBox := l.text[l.lead+l.boxSize:]
	for _, star := range []string{"* ", `\* `} {
		if rest, hasStar := strings.CutPrefix(afterBox, star); hasStar && l.hasBox() {
			return strings.TrimSpace(rest), true
		}
	}
	return l.content(), false
}

// setBox returns the edit that ticks or clears the line's box, or none if it already is as asked.
func (l *line) setBox(done bool) []edit {
	if (l.box == finished) == done {
		return nil
	}
	box := bracketBox(done)
	if !strings.HasPrefix(l.afterLead(), "[") {
		box = glyphBox(done)
	}
	start := l.start + l.lead
	return []edit{{start, start + l.boxSize, box}}
}
