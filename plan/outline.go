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

var standingList = regexp.MustCompile(`^(?:status)?legend$|^(?:outofscope|nongoals)$|^(?:per|every|foreach|forevery)(?:change|task|pr|commit|item|story)|checklist(?:for)?(?:per|every|each)`)

// boxes returns the top-level boxes, parted into tasks and those that say how
// to judge the work: criteria, a legend, a checklist for every change.
func (md *markdown) boxes() (tasks, aside []span) {
	asideLevel, labelled := 0, false
	for i := 0; i < len(md.lines); i++ {
		switch l := &md.lines[i]; {
		case l.level > 0:
			labelled = false
			if l.level <= asideLevel {
				asideLevel = 0
			}
			key, _ := l.label()
			if asideLevel == 0 && (i > 0 || l.level > 1) && (isCriteriaKey(key) || standingList.MatchString(key)) {
				asideLevel = l.level
			}
		case l.box != unmarked && fold(prefix(l.content(), 40)) != "" || l.box != unmarked && len(l.content()) > 2:
			s := span{i, md.itemEnd(i)}
			if asideLevel > 0 || labelled {
				aside = append(aside, s)
			} else {
				tasks = append(tasks, s)
			}
			i = s.end - 1
		case !l.blank() && (!l.bullet || l.isLabel()):
			key, value := l.label()
			labelled = value == "" && (isCriteriaKey(key) || key == "legend")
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

// page collects lines for the agent: without boxes, so that marking a task
// does not change them, and without runs of blank lines.
type page struct {
	b   strings.Builder
	gap bool
}

func (p *page) add(l *line) {
	if l.blank() && !l.literal {
		p.gap = true
		return
	}
	if l.box == unmarked {
		p.write(l.text)
		return
	}
	text, optional := l.item()
	p.write(l.text[:l.lead])
	if optional {
		p.b.WriteString("(optional) ")
	}
	if l.box == dropped {
		p.b.WriteString("(dropped) ")
	}
	p.b.WriteString(text)
}

func (p *page) write(text string) {
	if p.b.Len() > 0 {
		p.b.WriteByte('\n')
		if p.gap {
			p.b.WriteByte('\n')
		}
	}
	p.gap = false
	p.b.WriteString(text)
}

func (p *page) String() string { return strings.TrimSpace(strings.TrimSuffix(p.b.String(), "\n---")) }

func (md *markdown) render(s span) string {
	var p page
	last := &md.lines[s.end-1]
	p.b.Grow(last.start + len(last.text) - md.lines[s.start].start)
	for i := s.start; i < s.end; i++ {
		p.add(&md.lines[i])
	}
	return p.String()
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
			list, listIndent = "", 0
			if l.bullet {
				listIndent = l.indent + 1
			}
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

// surround shares out the text around the tasks, whose entries r already has.
// The headings above a task and their text go into its Body; the preamble and
// the sections without tasks are the plan's Context.
func (md *markdown) surround(r *reading, tasks []span) {
	type section struct {
		level, parent int
		page          page
		hasTasks      bool
		path          string
	}
	sections := []*section{{}}
	next := 0
	for i := 0; i < len(md.lines); i++ {
		l, current := &md.lines[i], len(sections)-1
		isTask := next < len(tasks) && tasks[next].start == i
		for l.level > 0 && current > 0 && sections[current].level >= l.level {
			current = sections[current].parent
		}
		if isTask {
			r.entries[next].section = current
			for ; current > 0; current = sections[current].parent {
				sections[current].hasTasks = true
			}
			i = tasks[next].end - 1
			next++
			continue
		}
		if l.level > 0 {
			sections = append(sections, &section{level: l.level, parent: current})
		}
		sections[len(sections)-1].page.add(l)
		if l.level == 1 && len(sections) == 2 {
			r.Name = plainTitle(l.content())
		}
		if key, value := l.label(); key == "branchname" && next == 0 {
			r.Branch = strings.Trim(value, "`\"'")
		}
	}
	var context []string
	for i, s := range sections {
		text := s.page.String()
		switch isTitle := i == 1 && s.level == 1; {
		case isTitle:
			context = append(context, text)
			s.path, _, _ = strings.Cut(text, "\n")
		case !s.hasTasks:
			context = append(context, text)
		default:
			s.path = paragraphs(sections[s.parent].path, clip(text, sectionBudget))
		}
		s.path = clip(s.path, 3*sectionBudget)
	}
	r.Context = paragraphs(context...)
	for i := range r.entries {
		e := &r.entries[i]
		e.Body = paragraphs(sections[e.section].path, e.Body)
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
