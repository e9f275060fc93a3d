package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// countedTitle matches a label, a count and a title, as in "Aufgabe 2: Title", "任务二：标题", "B3. Title" or "Task A - Title".
var countedTitle = regexp.MustCompile(`^[^\pL\pN]*(\pL[\pL\pM]*?(?:[ _-]\pL[\pL\pM]*?){0,2}?)` +
	`([ _-]*#?\d+(?:[.-]\d+)*[a-zA-Z]?|[ _-][A-Z](?:[.-]?\d+)*| [IVX]+| ?[一二三四五六七八九十]+)` +
	`\]?(?:\s*([:：.)、–—|]|- )\s*|\s+|$)`)

// counted is a title that starts with a label and a count.
type counted struct {
	// label is folded.
	label, id, title string
	// isCode says that label and count are one word in capitals, as in "B3" or "FE_12".
	isCode bool
}

func readCounted(text string) (counted, bool) {
	match := countedTitle.FindStringSubmatch(text)
	if match == nil {
		return counted{}, false
	}
	label, count, separator := match[1], match[2], match[3]
	c := counted{label: fold(label), id: label + count, title: text[len(match[0]):]}
	c.isCode = !strings.ContainsFunc(label, func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsUpper(r) }) && !strings.Contains(c.id, " ")
	if !c.isCode {
		c.id = strings.ReplaceAll(label, " ", "-") + "-" + strings.TrimLeft(count, " _-#")
	}
	// Without a separator, "Support HTTP 2 clients" and "OAuth2 login" would be counted too.
	isSetOff := separator != "" || taskWords.has(c.label) && strings.ContainsFunc(count, isDigit)
	return c, isSetOff
}

// isWork is false of "Phase 2", "Option B" and "FR-3".
func (c counted) isWork() bool {
	return !groupWords.has(c.label) && !topicWords.has(c.label) && !notTickets.has(c.label)
}

// series is the sections whose headings count up under one label.
type series struct {
	sections []taskSection
	// isNamed says that the label is a word for a task, or that the headings have codes.
	isNamed bool
}

// findSeries returns the longest series of headings that may be tasks. Codes form one series, whatever their letters.
func (md *markdown) findSeries() series {
	byLabel := map[string]*series{}
	var longest series
	for _, s := range md.allSections() {
		c, isCounted := readCounted(s.title)
		if s.id != "" || !isCounted || !c.isWork() {
			continue
		}
		if c.isCode {
			c.label = ""
		}
		if byLabel[c.label] == nil {
			byLabel[c.label] = &series{isNamed: c.isCode || taskWords.has(c.label)}
		}
		found := byLabel[c.label]
		found.sections = append(found.sections, s.countedAs(c))
		if len(found.sections) > max(len(longest.sections), 1) {
			longest = *found
		}
	}
	longest.sections = innermost(longest.sections, func(*taskSection) bool { return true })
	return longest
}

func (s taskSection) countedAs(c counted) taskSection {
	s.id = c.id
	s.title = cmp.Or(c.title, c.id)
	s.kind = taskHeading
	return s
}

// seriesSections returns the sections of a series if the file's structure shows that they are its tasks.
func (md *markdown) seriesSections() []taskSection {
	found := md.findSeries()
	boxes, _ := md.boxes()
	if len(found.sections) == 0 || areMostlyOutside(boxes, found.sections) || md.followsSpecKit() {
		return nil
	}
	hasState := func(s taskSection) bool { _, has := s.statusLine(); return has }
	if found.isNamed || len(boxes) == 0 || md.boxesAreSteps(boxes) || slices.ContainsFunc(found.sections, hasState) {
		return found.sections
	}
	return nil
}

// boxesAreSteps says that the boxes are counted, and that the count starts again, as steps do in each task.
func (md *markdown) boxesAreSteps(boxes []span) bool {
	seen := map[string]bool{}
	for _, box := range boxes {
		step, isCounted := readCounted(plainTitle(md.lines[box.start].content()))
		if isCounted && seen[step.id] {
			return true
		}
		seen[step.id] = isCounted
	}
	return false
}

// withCountedPeers adds the sections such as "Task 2B" or "Task C" that stand among tasks with plain numbers.
func (md *markdown) withCountedPeers(named []taskSection) []taskSection {
	all := slices.Clone(md.allSections())
	for i, s := range all {
		if s.kind >= ticketHeading || !md.sameLevel(&s, &named[0]) {
			continue
		}
		if c, isCounted := readCounted(s.title); isCounted && taskWords.has(c.label) {
			all[i] = s.countedAs(c)
		}
	}
	return innermost(all, isNamed)
}
