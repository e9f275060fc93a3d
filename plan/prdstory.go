package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// readStory adds the entry for one task of a JSON or YAML plan.
func (p *prd) readStory(story *node, textAbove string, section int) error {
	if len(p.entries) == MaxTasks {
		return fmt.Errorf("%s has more than the limit of %d tasks: split it up", p.in.name(), MaxTasks)
	}
	e := entry{section: section, priority: readPriority(story.scalar(priorityKeys))}
	e.ID = oneLine(cmp.Or(story.scalar(idKeys), story.name), titleBudget)
	// Plain numbers often start again in each group.
	e.idMayRepeat = e.ID != "" && strings.TrimFunc(e.ID, isDigit) == ""
	e.Title = cmp.Or(storyTitle(story), e.ID)
	if e.Title == "" {
		return fmt.Errorf(`%s:%s: this task has nothing to go by: give it a "title"`, p.in.name(), story.place(p.in.Body))
	}
	if criteria := story.get(criteriaKeys); criteria != nil {
		e.Criteria = criteria.items()
	}
	if dependencies := story.get(dependencyKeys); dependencies != nil {
		e.needs, e.mentions = readDependencies(dependencies)
	}
	e.Optional = story.scalar(keys{"optional"}) == "true"

	flags, status := stateFields(story)
	e.setState(p.storyState(e.Title, flags, status))
	isStateField := func(member *node) bool {
		return member == status || inProgressKeys.has(member.key) || slices.Contains(flags, member)
	}
	hideSubtaskStates(story)
	e.Body = paragraphs(textAbove, normalizeText(story.text), story.renderMembers(isStateField))
	// A task that is only a string has no place for a mark.
	e.ownsState = story.kind != scalarNode && p.in.Path != "" && !p.isExport
	if !e.ownsState {
		p.usesProgressFile = true
	}
	p.entries = append(p.entries, e)
	p.stories = append(p.stories, story)
	return p.countText(p.in.name(), e.Body)
}

func storyTitle(story *node) string {
	if title := oneLine(story.scalar(titleKeys), titleBudget); title != "" {
		return title
	}
	return firstLine(cmp.Or(story.scalar(descriptionKeys), story.text))
}

// storyState goes by the first flag, and by the status where there is none or the task is dropped.
func (p *prd) storyState(title string, flags []*node, status *node) state {
	said := statusState(status)
	if len(flags) == 0 {
		if said == unmarked && status != nil && !status.empty() {
			p.doubtStatus(p.in.name(), title, status.text)
		}
		return said
	}
	flag := flags[0]
	if flagState(flag) == finished {
		if said == todo {
			p.doubt("%s: %q has %s %q, but %s is true, so it is not run.", p.in.name(), title, status.name, status.text, flag.name)
		}
		return finished
	}
	if said != finished {
		return said
	}
	p.doubt("%s: %q has %s %q, but %s is not true, so it is run.", p.in.name(), title, status.name, status.text, flag.name)
	return todo
}

// stateFields returns the members that say whether a story is done: the flags,
// such as "passes", and its status, which is nil if it has none.
func stateFields(story *node) (flags []*node, status *node) {
	for i := range story.children {
		member := &story.children[i]
		if member.kind != scalarNode {
			continue
		}
		if flagKeys.has(member.key) && flagState(member) != unmarked {
			flags = append(flags, member)
		} else if statusKeys.has(member.key) && (status == nil || member.key == "status") {
			status = member
		}
	}
	return flags, status
}

// flagState is unmarked for text, as in "done: when the tests pass".
func flagState(flag *node) state {
	text := flag.text
	isDate := len(text) >= len("2006-01-02") && isDigit(rune(text[0])) && text[4] == '-'
	switch {
	case text == "" || text == "0":
		return todo
	case text == "1" || isDate:
		return finished
	default:
		return statusWords[fold(text)]
	}
}

// statusState is what a status field says. The field may be nil.
func statusState(status *node) state {
	if status == nil {
		return unmarked
	}
	said, _ := readStatus(strings.TrimSpace(status.text))
	return said
}

// readDependencies returns the names that must be tasks, or else the free text that may name some.
func readDependencies(field *node) (needs, mentions []string) {
	// "requires" often lists tools or skills, and not tasks.
	if field.kind == listNode && field.key != "requires" {
		for i := range field.children {
			item := &field.children[i]
			name := cmp.Or(strings.TrimSpace(item.text), item.scalar(keys{"dependsonid"}), item.scalar(idKeys), item.scalar(titleKeys))
			isOtherLink := looseLinks.has(fold(item.scalar(keys{"type"})))
			if name != "" && !isOtherLink && fold(name) != "none" {
				needs = append(needs, name)
			}
		}
		return needs, nil
	}
	isOneWord := field.kind == scalarNode && !strings.ContainsAny(field.text, " ,")
	if field.key == "dependson" && isOneWord && fold(field.text) != "none" {
		return []string{field.text}, nil
	}
	return nil, field.items()
}

// readParallelGroups follows parallel_group in a plan that uses it. There, a task without a group runs alone.
func (p *prd) readParallelGroups() {
	p.declaresOverlap = slices.ContainsFunc(p.stories, func(story *node) bool { return parallelGroup(story) != "" })
	if !p.declaresOverlap {
		return
	}
	sections := map[string]int{}
	for i, story := range p.stories {
		group := parallelGroup(story)
		// A group runs as a whole, at the place of its first task.
		if sections[group] == 0 || group == "" {
			sections[group] = i + 1
		}
		p.entries[i].section = sections[group]
		p.entries[i].position = float64(sections[group])
		p.entries[i].alone = group == ""
	}
}

// parallelGroup is "" for a story in no group, which some plans write as group 0.
func parallelGroup(story *node) string {
	return strings.TrimLeft(story.scalar(keys{"parallelgroup"}), "0")
}

// readPriority ranks a number, "P1" or "high". Anything else comes last.
func readPriority(text string) float64 {
	word, _, _ := strings.Cut(strings.ToLower(text), " ")
	number, err := strconv.ParseFloat(strings.TrimPrefix(word, "p"), 64)
	if err == nil && !math.IsNaN(number) {
		return number
	}
	if rank, known := priorityWords[fold(word)]; known {
		return rank
	}
	return math.Inf(1)
}
