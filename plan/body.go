package plan

import "strings"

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
