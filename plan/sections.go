package plan

import "slices"

// taskSection is a heading that may be a task, and the lines under it.
type taskSection struct {
	span
	id, title string
	kind      headingKind
	// marks give the state, in this order: boxes in an overview, the heading, a status line.
	marks []statusMark
	// struck says that the heading is struck through.
	struck bool
}

func (s *taskSection) hasMark(want state) bool {
	return slices.ContainsFunc(s.marks, func(mark statusMark) bool { return mark.state == want })
}

// statusLine returns the mark that stands in the lines under the heading, if there is one.
func (s *taskSection) statusLine() (statusMark, bool) {
	if len(s.marks) == 0 {
		return statusMark{}, false
	}
	last := s.marks[len(s.marks)-1]
	return last, last.line > s.start && last.line < s.end
}

func (md *markdown) hasTaskSections() bool { return len(md.taskSections()) > 0 }

// findTaskSections returns the sections that are tasks, or none if the file is better read in another format.
func (md *markdown) findTaskSections() []taskSection {
	all := md.allSections()
	named := innermost(all, isNamed)
	if len(named) > 0 && md.boxesOutweigh(named) {
		return nil
	}
	if len(named) > 0 {
		return md.withCountedPeers(named)
	}
	if unnamed := md.unnamedTaskSections(all); len(unnamed) > 0 {
		return unnamed
	}
	return md.seriesSections()
}

func isNamed(s *taskSection) bool { return s.kind >= ticketHeading }

// boxesOutweigh says that a file is a checklist, although some of its headings have ids.
func (md *markdown) boxesOutweigh(named []taskSection) bool {
	if md.followsSpecKit() {
		return true
	}
	if len(named) > 1 && slices.ContainsFunc(named, func(s taskSection) bool { return s.kind == taskHeading }) {
		return false
	}
	boxes, _ := md.boxes()
	return areMostlyOutside(boxes, named)
}

// followsSpecKit says that the first box has an id such as T001, so that the boxes are the tasks whatever the headings are.
func (md *markdown) followsSpecKit() bool {
	boxes, _ := md.boxes()
	return len(boxes) > 0 && specKitID.MatchString(plainTitle(md.lines[boxes[0].start].content()))
}

func areMostlyOutside(boxes []span, sections []taskSection) bool {
	return 2*len(boxesOutside(boxes, sections)) > len(boxes)
}

// unnamedTaskSections is for a file whose headings have no ids. They are tasks only if they
// show it, by a state or by criteria of their own, and if the file has no checklist.
func (md *markdown) unnamedTaskSections(all []taskSection) []taskSection {
	evident := innermost(all, md.looksLikeTask)
	if len(evident) == 0 {
		return nil
	}
	first := evident[0]
	isNumbered := first.kind == numberedHeading
	// A single section with criteria is how a spec looks, and that is prose.
	if len(evident) == 1 && (!isNumbered || len(first.marks) == 0) {
		return nil
	}
	if md.hasTaskBoxes() {
		return nil
	}
	isEvident := make(map[int]bool, len(evident))
	for _, s := range evident {
		isEvident[s.start] = true
	}
	// If "Stage 1" is a task then so is "Stage 2", even without a status of its own.
	return innermost(all, func(s *taskSection) bool {
		isPeer := isNumbered && s.kind == numberedHeading && md.sameLevel(s, &first)
		return isEvident[s.start] || isPeer
	})
}

func (md *markdown) looksLikeTask(s *taskSection) bool {
	_, hasStatusLine := s.statusLine()
	if hasStatusLine || s.kind == numberedHeading && len(s.marks) > 0 {
		return true
	}
	for i := s.start + 1; i < s.end; i++ {
		if key, _ := md.lines[i].label(); isCriteriaKey(key) {
			return true
		}
	}
	return false
}

// fallbackSections are the tasks for --format headings when no heading looks like
// one: the numbered sections, a series, or else all at the level of the first.
func (md *markdown) fallbackSections() []taskSection {
	all := md.allSections()
	numbered := innermost(all, func(s *taskSection) bool { return s.kind == numberedHeading })
	if len(numbered) > 0 {
		return numbered
	}
	if found := md.findSeries(); len(found.sections) > 0 {
		return found.sections
	}
	return innermost(all, func(s *taskSection) bool { return md.sameLevel(s, &all[0]) })
}

func (md *markdown) sameLevel(a, b *taskSection) bool {
	return md.lines[a.start].level == md.lines[b.start].level
}

// readAllSections reads every heading but the file's title.
func (md *markdown) readAllSections() []taskSection {
	var all []taskSection
	topHeadings := 0
	for i := md.nextHeading(-1); i < len(md.lines); i = md.nextHeading(i) {
		all = append(all, md.readHeading(i))
		if md.lines[i].level == 1 {
			topHeadings++
		}
	}
	if topHeadings == 1 && md.lines[all[0].start].level == 1 {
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
		if last := len(kept) - 1; last >= 0 && kept[last].end > all[i].start {
			kept = kept[:last]
		}
		kept = append(kept, all[i])
	}
	return kept
}

// boxesOutside returns the boxes that lie in none of the sections.
func boxesOutside(boxes []span, sections []taskSection) []span {
	var outside []span
	for _, box := range boxes {
		for len(sections) > 0 && sections[0].end <= box.start {
			sections = sections[1:]
		}
		if len(sections) == 0 || box.start < sections[0].start {
			outside = append(outside, box)
		}
	}
	return outside
}

// claimOverviewBoxes gives each section the box that stands for it in an overview,
// as "- [x] Task 1: title" does, and returns the boxes that are left.
func (md *markdown) claimOverviewBoxes(boxes []span, sections []taskSection) []span {
	if len(boxes) == 0 {
		return nil
	}
	byName := map[string]*taskSection{}
	for i := range sections {
		s := &sections[i]
		byName[slug(s.id+" "+s.title)] = s
	}
	var left []span
	claimed := map[*taskSection][]statusMark{}
	for _, box := range boxes {
		l := &md.lines[box.start]
		s := byName[slug(l.content())]
		if s == nil {
			left = append(left, box)
			continue
		}
		claimed[s] = append(claimed[s], statusMark{line: box.start, from: l.lead, to: l.lead + l.boxSize, state: l.itemState()})
	}
	for s, marks := range claimed {
		s.marks = slices.Concat(marks, s.marks)
	}
	return left
}
