package plan

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// taskSection is a heading that may be a task, and the lines under it.
type taskSection struct {
	span
	id, title string
	kind      headingKind
	// marks are the places where the heading or a status line gives the state.
	marks []statusMark
	// struck says that the heading is struck through.
	struck bool
}

type headingKind int

const (
	plainHeading    headingKind = iota
	numberedHeading             // "Phase 2", "3. Search"
	ticketHeading               // "AUTH-12: ..."
	taskHeading                 // "Task 1", "US-003", "[ ] ..."
)

// statusMark is a state as written, at text[from:to] of a line.
type statusMark struct {
	line, from, to int
	state          state
}

var (
	taskID     = regexp.MustCompile(`^\[?((?i:(?:task|user +story|story|us)(?: *|[_-])#?|t-?)\d+(?:[.-]\d+)*[a-z]?)\b\]?`)
	numberedID = regexp.MustCompile(`^(?:(?i:step|phase|stage|feature|milestone|part|item|bug|issue) +#?\d+(?:\.\d+)*\b|\d+(?:\.\d+)*[.):]? )`)
	// These number requirements, decisions and standards, not work.
	notTickets = keys{"fr", "nfr", "req", "ac", "sc", "adr", "rfc", "iso", "utf", "sha", "risk"}
	statusLine = regexp.MustCompile("(?i)(?:^|[|·] *)[*_]*(?:status|passes)[*_]* *[:|][*_` " + noBreak + "]*")
)

const titleSeparators = ":.)-–—| \t"

func isOrnament(r rune) bool { return r != '[' && !unicode.IsLetter(r) }

// readHeading takes the heading at line i apart: state, id and title.
func (md *markdown) readHeading(i int) taskSection {
	l := &md.lines[i]
	s := taskSection{span: span{i, md.sectionEnd(i)}}
	from, to := l.lead, len(l.text)
	skip := func(chars string) { from = to - len(strings.TrimLeft(l.text[from:to], chars)) }
	leadingMark := func() {
		state, n := readBox(l.text[from:to])
		if n > 0 {
			s.kind = taskHeading
		} else if state, n = readGlyph(l.text[from:to]); n == 0 && strings.HasPrefix(l.text[from:to], "[") {
			if state, n = readStatus(l.text[from+1 : to]); n == 0 || !strings.HasPrefix(l.text[from+1+n:to], "]") {
				return
			}
			from++
		}
		if n > 0 {
			s.marks = append(s.marks, statusMark{i, from, from + n, state})
			from += n
			skip("] ")
		}
	}
	leadingMark()
	wrapper := from
	skip("*~")
	s.struck = strings.Contains(l.text[wrapper:from], "~~")
	// An emoji or a count may stand before the id, and is then no part of the title.
	if bare := strings.TrimLeftFunc(l.text[from:to], isOrnament); len(bare) < to-from && (taskID.MatchString(bare) || ticketID.MatchString(bare)) {
		from = to - len(bare)
	}
	rest, kind := l.text[from:to], plainHeading
	if m := taskID.FindStringSubmatch(rest); m != nil {
		s.id, kind, from = m[1], taskHeading, from+len(m[0])
	} else if m := ticketID.FindStringSubmatch(rest); m != nil && !notTickets.has(strings.TrimRightFunc(fold(m[1]), isDigit)) {
		s.id, kind, from = m[1], ticketHeading, from+len(m[0])
	} else if strings.HasPrefix(rest, "Task:") {
		kind, from = taskHeading, from+len("Task:")
	} else if numberedID.MatchString(rest) {
		kind = numberedHeading
	}
	s.kind = max(s.kind, kind)
	if kind > numberedHeading {
		skip(titleSeparators + "*")
		leadingMark()
		skip(titleSeparators)
	}
	if m, titleEnd := trailingMark(l.text, from); m.state != unmarked {
		m.line, to = i, titleEnd
		if l.text[m.from] == '[' {
			s.kind = taskHeading
		}
		s.marks = append(s.marks, m)
	}
	s.struck = s.struck || strings.HasPrefix(l.text[from:to], "~~")
	title := plainTitle(l.text[from:to])
	if from > wrapper {
		title = strings.Trim(title, "*~ ")
	}
	s.id = strings.Join(strings.Fields(strings.ReplaceAll(s.id, "#", "")), "-")
	s.title = cmp.Or(title, s.id, "Untitled")
	md.readStatusLine(&s)
	return s
}

// trailingMark finds a state at the end of a heading: "✅", "(done)", "- TODO".
func trailingMark(text string, from int) (m statusMark, titleEnd int) {
	const closing, longest = ")]* ", 40
	for at := max(from+1, len(text)-longest); at < len(text); at++ {
		_, glyph := readGlyph(text[at:])
		before := strings.TrimRight(text[from:at], "* ")
		opened := strings.HasSuffix(before, "(") || strings.HasSuffix(before, "[") || strings.HasSuffix(before, " -") ||
			strings.HasSuffix(before, "—") || strings.HasSuffix(before, "–")
		if text[at] == ' ' || glyph == 0 && !opened && text[at] != '[' {
			continue
		}
		state, n := readStatus(text[at:])
		tail := strings.TrimLeft(text[at+n:], closing)
		if word := fold(text[at : at+n]); n > 0 && (tail == "" || glyph > 0 && tail[0] == '(') && !titleWords.has(word) {
			return statusMark{from: at, to: at + n, state: state}, from + len(strings.TrimRight(text[from:at], "([-–— "))
		}
	}
	return m, len(text)
}

// titleWords are states in a status field, but at the end of a heading they are part of the title.
var titleWords = keys{"review", "new", "fixed", "merged", "verified", "removed", "skip", "pass", "yes", "no", "true", "false", "draft", "active"}

func (md *markdown) readStatusLine(s *taskSection) {
	for i, end := s.start+1, md.ownEnd(s.start); i < end; i++ {
		l := &md.lines[i]
		content := l.text[l.lead:]
		if l.literal || l.box != unmarked || l.indent > 1 || strings.HasPrefix(content, ">") || !strings.ContainsAny(content, ":|") {
			continue
		}
		if lower := strings.ToLower(content); !strings.Contains(lower, "status") && !strings.Contains(lower, "passes") {
			continue
		}
		if at := statusLine.FindStringIndex(content); at != nil {
			if state, n := readStatus(content[at[1]:]); n > 0 {
				s.marks = append(s.marks, statusMark{i, l.lead + at[1], l.lead + at[1] + n, state})
				return
			}
		}
	}
	// Or the state stands alone under a subheading, "### Status".
	for i, under := md.ownEnd(s.start), false; i < s.end; i++ {
		l := &md.lines[i]
		if under && l.level == 0 && l.box == unmarked && !l.literal {
			if state, n := readStatus(l.text[l.lead:]); n > 0 {
				s.marks = append(s.marks, statusMark{i, l.lead, l.lead + n, state})
				return
			}
		}
		under = under && l.blank() || l.level > 0 && fold(l.content()) == "status"
	}
}
