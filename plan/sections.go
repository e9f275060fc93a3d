package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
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
	taskID     = regexp.MustCompile(`^\[?((?i:(?:task|user story|story|us)[ _-]?#?|t-?)\d+(?:[.-]\d+)*[a-z]?)\b\]?`)
	numberedID = regexp.MustCompile(`^(?:(?i:step|phase|stage|feature|milestone|part|item|bug|issue) #?\d+(?:\.\d+)*\b|\d+(?:\.\d+)*[.):]? )`)
	// These number requirements, decisions and standards, not work.
	notTickets = keys{"fr", "nfr", "req", "ac", "sc", "adr", "rfc", "iso", "utf", "sha", "risk"}
	statusLine = regexp.MustCompile("(?i)(?:^|[|·] *)[*_]*(?:status|passes)[*_]* *[:|][*_` ]*")
)

const titleSeparators = ":.)-–—| \t"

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
	s.id = strings.ReplaceAll(strings.ReplaceAll(s.id, "#", ""), " ", "-")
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
}

// headings reads every heading but the file's title.
func (md *markdown) headings() []taskSection {
	var all []taskSection
	titles := 0
	for i := range md.lines {
		if md.lines[i].level > 0 {
			all = append(all, md.readHeading(i))
		}
		if md.lines[i].level == 1 {
			titles++
		}
	}
	if titles == 1 && md.lines[all[0].start].level == 1 {
		return all[1:]
	}
	return all
}

// innermost returns the sections that pass the test and hold no other that does.
func innermost(all []taskSection, test func(*taskSection) bool) []taskSection {
	var kept []taskSection
	for i := range all {
		if !test(&all[i]) {
			continue
		}
		if n := len(kept); n > 0 && kept[n-1].end > all[i].start {
			kept = kept[:n-1]
		}
		kept = append(kept, all[i])
	}
	return kept
}

// outside returns the boxes that lie in none of the sections.
func outside(boxes []span, sections []taskSection) []span {
	var left []span
	for _, box := range boxes {
		for len(sections) > 0 && sections[0].end <= box.start {
			sections = sections[1:]
		}
		if len(sections) == 0 || box.start < sections[0].start {
			left = append(left, box)
		}
	}
	return left
}

// taskSections returns the sections that are tasks, or none if the file is
// better read as a checklist or as prose.
func (md *markdown) taskSections() []taskSection {
	all := md.headings()
	if len(all) == 0 {
		return nil
	}
	if named := innermost(all, func(s *taskSection) bool { return s.kind >= ticketHeading }); len(named) > 0 {
		boxes, _ := md.boxes()
		loose := len(outside(boxes, named))
		specKit := len(boxes) > 0 && specKitID.MatchString(plainTitle(md.lines[boxes[0].start].content()))
		sure := len(named) > 1 && slices.ContainsFunc(named, func(s taskSection) bool { return s.kind == taskHeading })
		if specKit || !sure && loose > len(boxes)-loose {
			return nil
		}
		return named
	}
	// Other headings are tasks only if they show it, by a state or by criteria of their own.
	shown := innermost(all, func(s *taskSection) bool {
		return len(s.marks) > 0 && (s.kind == numberedHeading || s.marks[len(s.marks)-1].line > s.start) || md.hasCriteria(s)
	})
	if len(shown) == 0 || len(shown) == 1 && (shown[0].kind != numberedHeading || len(shown[0].marks) == 0) {
		return nil
	}
	if boxes, _ := md.boxes(); len(boxes) > 0 {
		return nil
	}
	first := shown[0]
	return innermost(all, func(s *taskSection) bool {
		_, isShown := slices.BinarySearchFunc(shown, s.start, func(t taskSection, start int) int { return t.start - start })
		return isShown || s.kind == numberedHeading && first.kind == numberedHeading && md.lines[s.start].level == md.lines[first.start].level
	})
}

func (md *markdown) hasCriteria(s *taskSection) bool {
	for i := s.start + 1; i < s.end; i++ {
		if key, _ := md.lines[i].label(); isCriteriaKey(key) {
			return true
		}
	}
	return false
}

// evenSections is the reading for --format headings when no heading looks like a
// task: the numbered ones, or else all of the highest level.
func (md *markdown) evenSections() []taskSection {
	all := md.headings()
	if numbered := innermost(all, func(s *taskSection) bool { return s.kind == numberedHeading }); len(numbered) > 0 {
		return numbered
	}
	return innermost(all, func(s *taskSection) bool { return md.lines[s.start].level == md.lines[all[0].start].level })
}
