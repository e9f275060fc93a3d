package plan

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// headingKind is how much a heading looks like a task, the least first.
type headingKind int

const (
	plainHeading    headingKind = iota
	numberedHeading             // "Phase 2", "3. Search"
	ticketHeading               // "AUTH-12: ..."
	taskHeading                 // "Task 1", "US-003", "[ ] ..."
)

var (
	taskID     = regexp.MustCompile(`^\[?((?i:(?:task|user +story|story|us)(?: *|[_-])#?|t-?)\d+(?:[.-]\d+)*[a-z]?)\b\]?`)
	numberedID = regexp.MustCompile(`^(?:(?i:step|phase|stage|feature|milestone|part|item|bug|issue) +#?\d+(?:\.\d+)*\b|\d+(?:\.\d+)*[.):]? )`)
	emphasis   = regexp.MustCompile(`(^|[^\w/*])\*\*([^*\s/](?:[^*]*[^*\s])?)\*\*|~~([^~]+)~~|<!--.*?-->`)

	// notTickets number requirements, decisions and standards, not work.
	notTickets = keys{"fr", "nfr", "req", "ac", "sc", "adr", "rfc", "iso", "utf", "sha", "risk"}
	// titleWords are states in a status field, but at the end of a heading they are part of the title.
	titleWords = keys{"review", "new", "fixed", "merged", "verified", "removed", "skip", "pass", "yes", "no", "true", "false", "draft", "active"}
)

const titleSeparators = ":.)-–—| \t"

// headingReader takes a heading apart from both ends, until text[from:to] is its title.
type headingReader struct {
	section  taskSection
	text     string
	from, to int
}

// readHeading returns the section that starts at a heading, with its state, id and title.
func (md *markdown) readHeading(start int) taskSection {
	l := &md.lines[start]
	r := headingReader{text: l.text, from: l.lead, to: len(l.text)}
	r.section.span = span{start, md.sectionEnd(start)}

	r.cutLeadingMark()
	titleStart := r.from
	emphasisSigns := r.skip("*~")
	if r.cutID() {
		r.skip(titleSeparators + "*")
		r.cutLeadingMark()
		r.skip(titleSeparators)
	}
	r.cutTrailingMark()

	s := r.section
	s.struck = strings.Contains(emphasisSigns, "~~") || strings.HasPrefix(r.rest(), "~~")
	title := plainTitle(r.rest())
	if r.from > titleStart {
		// Emphasis that opened before the title leaves its closing signs behind.
		title = strings.Trim(title, "*~ ")
	}
	s.title = cmp.Or(title, s.id, "Untitled")
	if status, found := md.findStatusLine(s.span); found {
		s.marks = append(s.marks, status)
	}
	return s
}

func (r *headingReader) rest() string { return r.text[r.from:r.to] }

// skip passes over any of the characters, and returns what it passed.
func (r *headingReader) skip(characters string) string {
	start := r.from
	r.from = r.to - len(strings.TrimLeft(r.rest(), characters))
	return r.text[start:r.from]
}

func (r *headingReader) addMark(from, size int, s state) {
	r.section.marks = append(r.section.marks, statusMark{line: r.section.start, from: from, to: from + size, state: s})
}

// cutLeadingMark reads a state such as "[x]", "✅" or "[DONE]".
func (r *headingReader) cutLeadingMark() {
	s, size := readBox(r.rest())
	if size > 0 {
		r.section.kind = taskHeading
	} else {
		s, size = readGlyph(r.rest())
	}
	if inside, inBrackets := strings.CutPrefix(r.rest(), "["); size == 0 && inBrackets {
		s, size = readStatus(inside)
		if size == 0 || !strings.HasPrefix(inside[size:], "]") {
			return
		}
		r.from++
	}
	if size == 0 {
		return
	}
	r.addMark(r.from, size, s)
	r.from += size
	r.skip("] ")
}

// cutID reads the id or the "Task:" before a title, and reports whether there was one.
func (r *headingReader) cutID() bool {
	// An emoji or a count may stand before the id, and is then no part of the title.
	bare := strings.TrimLeftFunc(r.rest(), isOrnament)
	if len(bare) < len(r.rest()) && (taskID.MatchString(bare) || ticketID.MatchString(bare)) {
		r.from = r.to - len(bare)
	}
	kind, id, size := classifyHeading(r.rest())
	r.section.kind = max(r.section.kind, kind)
	r.section.id = strings.Join(strings.Fields(strings.ReplaceAll(id, "#", "")), "-")
	r.from += size
	return size > 0
}

func isOrnament(r rune) bool { return r != '[' && !unicode.IsLetter(r) }

// classifyHeading returns a heading's kind, its id, and the number of bytes before its title.
func classifyHeading(text string) (kind headingKind, id string, size int) {
	if match := taskID.FindStringSubmatch(text); match != nil {
		return taskHeading, match[1], len(match[0])
	}
	if match := ticketID.FindStringSubmatch(text); match != nil {
		project := strings.TrimRightFunc(fold(match[1]), isDigit)
		if !notTickets.has(project) {
			return ticketHeading, match[1], len(match[0])
		}
	}
	if strings.HasPrefix(text, "Task:") {
		return taskHeading, "", len("Task:")
	}
	if numberedID.MatchString(text) {
		return numberedHeading, "", 0
	}
	return plainHeading, "", 0
}

// cutTrailingMark reads a state at the end of the heading: "✅", "(done)", "- TODO".
func (r *headingReader) cutTrailingMark() {
	const longestMark = 40
	// Most headings end in no mark, and this spares them a look at each position.
	if !strings.ContainsFunc(r.rest(), func(c rune) bool { return c > unicode.MaxASCII || c == '(' || c == '[' || c == '-' }) {
		return
	}
	for at := max(r.from+1, r.to-longestMark); at < r.to; at++ {
		title := r.text[r.from:at]
		s, size := readTrailingMark(title, r.text[at:])
		if size == 0 {
			continue
		}
		if r.text[at] == '[' {
			r.section.kind = taskHeading
		}
		r.addMark(at, size, s)
		r.to = r.from + len(strings.TrimRight(title, "([（【-–— "))
		return
	}
}

// readTrailingMark returns the state that the tail of a heading gives, and its length, or 0 if
// the tail is more of the title. A word counts only if a bracket or a dash sets it off.
func readTrailingMark(title, tail string) (state, int) {
	_, glyphSize := readGlyph(tail)
	isGlyph := glyphSize > 0
	if tail[0] == ' ' || !isGlyph && tail[0] != '[' && !endsInOpener(title) {
		return unmarked, 0
	}
	s, size := readStatus(tail)
	after := strings.TrimLeft(tail[size:], ")]）】* ")
	endsHeading := after == "" || isGlyph && after[0] == '('
	if !endsHeading || titleWords.has(fold(tail[:size])) {
		return unmarked, 0
	}
	return s, size
}

func endsInOpener(title string) bool {
	title = strings.TrimRight(title, "* ")
	for _, opener := range []string{"(", "[", "（", "【", " -", "—", "–"} {
		if strings.HasSuffix(title, opener) {
			return true
		}
	}
	return false
}

// plainTitle is a title without bold, strike-through and comments.
func plainTitle(text string) string {
	if strings.ContainsAny(text, "*~<") {
		text = emphasis.ReplaceAllString(text, "$1$2$3")
	}
	return oneLine(text, titleBudget)
}
