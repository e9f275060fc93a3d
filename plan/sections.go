package plan

import "slices"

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

// claimOverview gives each section the box that stands for it in an overview,
// as "- [x] Task 1: title" does, and returns the boxes that are left.
func (md *markdown) claimOverview(boxes []span, sections []taskSection) []span {
	if len(boxes) == 0 {
		return nil
	}
	byLabel := map[string]*taskSection{}
	for i := range sections {
		s := &sections[i]
		byLabel[slug(s.id+" "+s.title)] = s
	}
	return slices.DeleteFunc(boxes, func(box span) bool {
		l := &md.lines[box.start]
		s := byLabel[slug(l.content())]
		if s != nil {
			s.marks = slices.Insert(s.marks, 0, statusMark{box.start, l.lead, l.lead + l.boxSize, l.itemState()})
		}
		return s != nil
	})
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
