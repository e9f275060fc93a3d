package plan

import "strings"

// isCriteriaKey says that a folded label or heading introduces acceptance criteria.
func isCriteriaKey(key string) bool {
	key = strings.TrimLeftFunc(key, isDigit)
	switch key {
	case "criteria", "acceptance", "donewhen", "successmetrics":
		return true
	}
	for _, start := range []string{"acceptancecriteria", "successcriteria", "exitcriteria", "completioncriteria", "definitionofdone"} {
		if strings.HasPrefix(key, start) {
			return true
		}
	}
	return false
}

// isDependencyLabel leaves out two keys of JSON plans, which in Markdown are ordinary words.
func isDependencyLabel(key string) bool {
	return key != "requires" && key != "after" && dependencyKeys.has(key)
}

// criteriaAndMentions reads the lines under a task. The criteria are the list under a label
// that says so, or else the boxes. The mentions are the texts that may name dependencies.
func (md *markdown) criteriaAndMentions(s span) (criteria, mentions []string) {
	reader := detailReader{md: md}
	for i := s.start; i < s.end; i++ {
		reader.readLine(i)
	}
	if len(reader.criteria) == 0 {
		return reader.boxes, reader.mentions
	}
	return reader.criteria, reader.mentions
}

// listKind is what the last label said of the list under it.
type listKind int

const (
	otherList listKind = iota
	criteriaList
	dependencyList
)

// detailReader collects what the lines under one task say.
type detailReader struct {
	md         *markdown
	list       listKind
	listIndent int

	criteria, boxes, mentions []string
}

func (r *detailReader) readLine(i int) {
	l := &r.md.lines[i]
	if l.blank() || l.literal {
		return
	}
	if l.bullet && l.indent < r.listIndent {
		r.list = otherList
	}
	key, value := l.label()
	switch {
	case l.bullet && r.list == criteriaList:
		r.criteria = r.appendUnlessDropped(r.criteria, i)
	case l.hasBox():
		r.boxes = r.appendUnlessDropped(r.boxes, i)
	case key != "":
		r.listIndent = l.listIndent()
		r.readLabel(key, value)
	case l.bullet && r.list == dependencyList:
		r.mentions = append(r.mentions, l.content())
	}
}

func (r *detailReader) appendUnlessDropped(items []string, i int) []string {
	if r.md.lines[i].itemState() == dropped {
		return items
	}
	return append(items, r.md.wrappedText(i))
}

// readLabel takes a label's value. A label without one introduces a list instead.
func (r *detailReader) readLabel(key, value string) {
	r.list = otherList
	switch {
	case isDependencyLabel(key) && value != "":
		r.mentions = append(r.mentions, value)
	case isDependencyLabel(key):
		r.list = dependencyList
	case isCriteriaKey(key) && value != "":
		r.criteria = append(r.criteria, value)
	case isCriteriaKey(key):
		r.list = criteriaList
	}
}
