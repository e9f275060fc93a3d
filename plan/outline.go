package plan

import (
	"regexp"
	"strings"
)

// span is the lines of one task, from start up to end.
type span struct{ start, end int }

// label splits a line such as "**Depends on:** US-001" into its folded key and its value.
func (l *line) label() (key, value string) {
	if l.literal || l.box != unmarked {
		return "", ""
	}
	content := l.content()
	if at := strings.IndexByte(prefix(content, 40), ':'); at > 0 && content[0] != '>' {
		return fold(content[:at]), strings.Trim(content[at+1:], "*_ \t")
	}
	if l.level > 0 || len(content) < 40 && strings.HasPrefix(content, "**") && strings.HasSuffix(content, "**") {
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

func isCriteriaKey(key string) bool {
	switch key = strings.TrimLeftFunc(key, isDigit); key {
	case "criteria", "acceptance", "donewhen", "successmetrics":
		return true
	}
	for _, kind := range []string{"acceptancecriteria", "successcriteria", "exitcriteria", "completioncriteria", "definitionofdone"} {
		if strings.HasPrefix(key, kind) {
			return true
		}
	}
	return false
}

// standingList matches the slug of a heading whose boxes are not work of their own.
var standingList = regexp.MustCompile(`^(?:(?:status-)?legend|out-of-scope|non-goals)$|^(?:per|for-each|for-every)-(?:change|task|pr|commit|story)(?:-checklist|$)|checklist-(?:for-)?(?:per|every|each)-`)

// boxes returns the top-level boxes, parted into tasks and those that say how
// to judge the work: criteria, a legend, a checklist for every change.
func (md *markdown) boxes() (tasks, aside []span) {
	// A label such as "Acceptance criteria:" governs the boxes after it that are indented this far.
	asideLevel, labelled, labelIndent := 0, false, 0
	for i := 0; i < len(md.lines); i++ {
		switch l := &md.lines[i]; {
		case l.level > 0:
			labelled = false
			if l.level <= asideLevel {
				asideLevel = 0
			}
			key, _ := l.label()
			if asideLevel == 0 && (i > 0 || l.level > 1) && (isCriteriaKey(key) || standingList.MatchString(slug(l.content()))) {
				asideLevel = l.level
			}
		case l.box != unmarked && strings.Trim(l.content(), "*") != "":
			s := span{i, md.itemEnd(i)}
			if labelled = labelled && l.indent >= labelIndent; asideLevel > 0 || labelled {
				aside = append(aside, s)
			} else {
				tasks = append(tasks, s)
			}
			i = s.end - 1
		case !l.blank() && (!l.bullet || l.isLabel()):
			key, value := l.label()
			labelled = value == "" && (isCriteriaKey(key) || key == "legend")
			labelIndent = l.listIndent()
		}
	}
	return tasks, aside
}

// itemState is what a list item's box says, or dropped if it is open and struck through.
func (l *line) itemState() state {
	if l.box != finished && strings.HasPrefix(strings.TrimLeft(l.content(), "*"), "~~") {
		return dropped
	}
	return l.box
}

// item is a list item's text, without the star that makes a box optional.
func (l *line) item() (text string, optional bool) {
	after := l.text[l.lead+l.boxSize:]
	for _, star := range []string{"* ", `\* `} {
		if text, ok := strings.CutPrefix(after, star); ok && l.box != unmarked {
			return strings.TrimSpace(text), true
		}
	}
	return l.content(), false
}

// wrapped is the text of the item at i, with the lines over which it wraps.
func (md *markdown) wrapped(i int) string {
	// A line break after fewer characters than this is one that the writer meant.
	const wrapsFrom = 60
	text, _ := md.lines[i].item()
	for ; len(text) < sectionBudget && i+1 < len(md.lines) && len(md.lines[i].text) >= wrapsFrom && md.continues(i+1); i++ {
		text += " " + md.lines[i+1].content()
	}
	return text
}

// describe fills in what the lines under a task say: criteria and dependencies.
// The criteria are the list under a label that says so, or else the boxes.
func (md *markdown) describe(e *entry, s span) {
	var boxes []string
	list, listIndent := "", 0
	for i := s.start; i < s.end; i++ {
		l := &md.lines[i]
		if l.blank() || l.literal {
			continue
		}
		if l.bullet && l.indent < listIndent {
			list = ""
		}
		key, value := l.label()
		switch {
		case l.bullet && list == "criteria":
			if l.itemState() != dropped {
				e.Criteria = append(e.Criteria, md.wrapped(i))
			}
		case l.bullet && list == "needs" && l.box == unmarked && key == "":
			e.mentions = append(e.mentions, l.content())
		case l.box != unmarked:
			if l.itemState() != dropped {
				boxes = append(boxes, md.wrapped(i))
			}
		case key != "":
			list, listIndent = "", l.listIndent()
			switch needs := key != "requires" && key != "after" && dependencyKeys.has(key); {
			case needs && value != "":
				e.mentions = append(e.mentions, value)
			case needs:
				list = "needs"
			case isCriteriaKey(key) && value != "":
				e.Criteria = append(e.Criteria, value)
			case isCriteriaKey(key):
				list = "criteria"
			}
		}
	}
	if len(e.Criteria) == 0 {
		e.Criteria = boxes
	}
}

var emphasis = regexp.MustCompile(`(^|[^\w/*])\*\*([^*\s/](?:[^*]*[^*\s])?)\*\*|~~([^~]+)~~|<!--.*?-->`)

// plainTitle is a title without bold, strike-through and comments.
func plainTitle(text string) string {
	if strings.ContainsAny(text, "*~<") {
		text = emphasis.ReplaceAllString(text, "$1$2$3")
	}
	return oneLine(text, titleBudget)
}

// tick returns the edits that tick, or clear, every box of the span that is not dropped.
func (md *markdown) tick(s span, done bool) []edit {
	var edits []edit
	for i := s.start; i < s.end; i++ {
		l := &md.lines[i]
		if l.box == unmarked || l.itemState() == dropped || (l.box == finished) == done {
			continue
		}
		marks := map[bool]string{true: "[x]", false: "[ ]"}
		if l.text[l.lead] != '[' {
			marks = map[bool]string{true: "☑", false: "☐"}
		}
		edits = append(edits, edit{l.start + l.lead, l.start + l.lead + l.boxSize, marks[done]})
	}
	return edits
}

func (r *reading) noticeUnclosed(in input, md *markdown) {
	if md.unclosed != "" {
		r.notice("%s ends inside a code block or comment, so any task in there is not run: close it with %s.", in.name(), md.unclosed)
	}
}

// noticeLeftOut tells of open boxes that are not run.
func (r *reading) noticeLeftOut(in input, md *markdown, boxes []span, why string) {
	open, first := 0, 0
	for _, s := range boxes {
		if state := md.lines[s.start].itemState(); state == todo || state == started {
			if open++; open == 1 {
				first = s.start
			}
		}
	}
	if open > 0 {
		r.notice("%s:%d: open boxes that are not run (%d, the first %q) %s.", in.name(), first+1, open, oneLine(md.lines[first].content(), 60), why)
	}
}
