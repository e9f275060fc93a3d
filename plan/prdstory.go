package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func (p *prd) readStory(n *node, about string, section int) error {
	e := entry{section: section, priority: priority(n.scalar(keys{"priority"}))}
	e.ID = oneLine(cmp.Or(n.scalar(idKeys), n.name), titleBudget)
	e.reusable = strings.TrimFunc(e.ID, isDigit) == ""
	e.Title = oneLine(n.scalar(titleKeys), titleBudget)
	if e.Title == "" {
		e.Title = cmp.Or(firstLine(cmp.Or(n.scalar(descriptionKeys), n.text)), e.ID)
	}
	if e.Title == "" {
		return fmt.Errorf(`%s:%s: this task has nothing to go by: give it a "title"`, p.in.name(), n.place(p.in.Body))
	}
	if criteria := n.get(criteriaKeys); criteria != nil {
		e.Criteria = criteria.items()
	}
	e.readNeeds(n.get(dependencyKeys))
	e.Optional = n.scalar(keys{"optional"}) == "true"
	flags, status := stateFields(n)
	said := unmarked
	if status != nil {
		said, _ = readStatus(strings.TrimSpace(status.text))
	}
	e.setState(said)
	if len(flags) > 0 {
		e.Done = flagState(flags[0]) == finished
		e.Dropped = e.Dropped && !e.Done
		if said == finished && !e.Done && len(p.Notices) < 5 {
			p.notice("%s: %q has %s %q, but %s is not true, so it is run.", p.in.name(), e.Title, status.name, status.text, flags[0].name)
		}
	}
	e.Body = paragraphs(about, tidy(n.text), fields(n, func(c *node) bool {
		return c == status || c.key == "inprogress" || slices.Contains(flags, c)
	}))
	e.marked = n.kind != scalarNode && p.in.Path != ""
	p.keptInProgress = p.keptInProgress || !e.marked
	p.entries, p.stories = append(p.entries, e), append(p.stories, n)
	return nil
}

func (e *entry) readNeeds(list *node) {
	switch {
	case list == nil:
	case list.kind == listNode && list.key != "requires":
		for i := range list.children {
			c := &list.children[i]
			if name := cmp.Or(strings.TrimSpace(c.text), c.scalar(idKeys), c.scalar(titleKeys)); name != "" && fold(name) != "none" {
				e.needs = append(e.needs, name)
			}
		}
	case list.key == "dependson" && list.kind == scalarNode && !strings.ContainsAny(list.text, " ,") && fold(list.text) != "none":
		e.needs = []string{list.text}
	default:
		e.mentions = list.items()
	}
}

// pace follows parallel_group where the plan uses it: a task without a group runs alone.
func (p *prd) pace() {
	group := func(n *node) string { return strings.TrimLeft(n.scalar(keys{"parallelgroup"}), "0") }
	p.paced = slices.ContainsFunc(p.stories, func(n *node) bool { return group(n) != "" })
	sections := map[string]int{}
	for i := 0; p.paced && i < len(p.entries); i++ {
		name := group(p.stories[i])
		if sections[name] == 0 {
			sections[name] = len(sections) + 1
		}
		p.entries[i].section, p.entries[i].alone = sections[name], name == ""
	}
}

// priority ranks a number, "P1" or "high". Anything else comes last.
func priority(text string) float64 {
	text = strings.ToLower(text)
	first, _, _ := strings.Cut(text, " ")
	if n, err := strconv.ParseFloat(strings.TrimPrefix(first, "p"), 64); err == nil && !math.IsNaN(n) {
		return n
	}
	if n, ok := priorityWords[fold(first)]; ok {
		return n
	}
	return math.Inf(1)
}
