package plan

import (
	"cmp"
	"strings"
)

// outline is the text of a Markdown plan that lies around its tasks, heading by heading.
// Its first section is the text before any heading.
type outline struct {
	sections []*outlineSection
}

type outlineSection struct {
	level int
	// parent is the index of the section that holds this one.
	parent   int
	text     bodyWriter
	hasTasks bool
}

// addSurroundingText shares out the text around the tasks, whose entries p already has.
// The headings above a task and their text go into its Body. The preamble and
// the sections without tasks are the plan's Context.
func (p *parsedPlan) addSurroundingText(in input, md *markdown, tasks []span) error {
	o := outline{sections: []*outlineSection{{}}}
	next := 0
	for i := 0; i < len(md.lines); i++ {
		l := &md.lines[i]
		if next < len(tasks) && tasks[next].start == i {
			p.entries[next].section = o.addTask(l)
			i = tasks[next].end - 1
			next++
			continue
		}
		o.addText(l)
		if l.isHeading() && o.isFileTitle(len(o.sections)-1) {
			p.Name = plainTitle(l.content())
		}
		if key, value := l.label(); key == "branchname" && next == 0 {
			p.Branch = strings.Trim(value, "`\"'")
		}
	}
	p.Name = cmp.Or(p.Name, md.front.scalar(keys{"title", "name"}))
	p.Context = o.context()
	p.Commands = md.commandsOutside(tasks)

	textAbove, err := o.textAboveTasks(in.name())
	if err != nil {
		return err
	}
	for i := range p.entries {
		e := &p.entries[i]
		e.Body = paragraphs(textAbove[e.section], e.Body)
		if err := p.countText(in.name(), e.Body); err != nil {
			return err
		}
	}
	return nil
}

// parentOf returns the index of the section that holds the next line.
func (o *outline) parentOf(l *line) int {
	index := len(o.sections) - 1
	for l.isHeading() && index > 0 && o.sections[index].level >= l.level {
		index = o.sections[index].parent
	}
	return index
}

// addTask takes the first line of a task, and returns the index of its section.
func (o *outline) addTask(l *line) int {
	index := o.parentOf(l)
	for above := index; above > 0; above = o.sections[above].parent {
		o.sections[above].hasTasks = true
	}
	return index
}

func (o *outline) addText(l *line) {
	if l.isHeading() {
		o.sections = append(o.sections, &outlineSection{level: l.level, parent: o.parentOf(l)})
	}
	o.sections[len(o.sections)-1].text.add(l)
}

func (o *outline) isFileTitle(index int) bool { return index == 1 && o.sections[index].level == 1 }

// context is the text that belongs to the whole plan.
func (o *outline) context() string {
	var parts []string
	for i, section := range o.sections {
		if o.isFileTitle(i) || !section.hasTasks {
			parts = append(parts, section.text.String())
		}
	}
	return paragraphs(parts...)
}

// textAboveTasks returns, for each section, the text that its tasks start with.
func (o *outline) textAboveTasks(name string) ([]string, error) {
	texts := make([]string, len(o.sections))
	size := 0
	for i, section := range o.sections {
		var text string
		if o.isFileTitle(i) {
			// The rest of this section is in the context already.
			text, _, _ = strings.Cut(section.text.String(), "\n")
		} else if section.hasTasks {
			text = paragraphs(texts[section.parent], clip(section.text.String(), sectionBudget))
		}
		texts[i] = clip(text, 3*sectionBudget)
		size += len(texts[i])
		if size > maxTaskText {
			return nil, taskTextError(name)
		}
	}
	return texts, nil
}
