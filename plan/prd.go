package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// prd is a plan in JSON or YAML.
type prd struct {
	parsedPlan
	in input
	// stories has the node of each entry.
	stories []*node
	// taskHolders are the members that hold tasks. All other members are context.
	taskHolders map[*node]bool
	// listCount numbers the lists, so that each is a section of its own.
	listCount int
	// taskText is the size of the entries' bodies so far.
	taskText int
}

// maxWrappers is how many objects deep the list of tasks is looked for.
const maxWrappers = 2

func readPRD(in input) (document, error) {
	parse := parseYAML
	if isJSON(in) {
		parse = parseJSON
	}
	root, err := parse(in.name(), in.Body)
	if err != nil {
		return nil, withPasteHint(err, in.Body)
	}
	p := &prd{in: in, taskHolders: map[*node]bool{}}
	p.Format = PRD
	if root.kind == listNode {
		err = p.readTopList(root)
	} else {
		err = p.readObject(root, 0)
	}
	if err != nil {
		return nil, err
	}
	if len(p.taskHolders) == 0 {
		return nil, fmt.Errorf(`%s %w: it needs a list under "userStories" or "tasks"`, in.name(), ErrNoPlan)
	}
	if len(p.entries) == 0 {
		return nil, fmt.Errorf("%s has no tasks: its list is empty; add one, or write a plan with `ralph plan`", in.name())
	}
	p.readParallelGroups()
	return p, nil
}

// withPasteHint adds to a parser's error what pasting from a chat or a web page may have left in the text.
func withPasteHint(err error, body string) error {
	switch {
	case strings.HasPrefix(strings.TrimSpace(body), "```"):
		return fmt.Errorf("%w; the file starts with a Markdown fence, so remove the ``` lines", err)
	case strings.Contains(body, ":"+noBreakSpace):
		return fmt.Errorf("%w; a no-break space follows a colon, so type a plain space there", err)
	default:
		return err
	}
}

// readObject finds the tasks in the top object, or in one that it wraps.
func (p *prd) readObject(object *node, depth int) error {
	list := findTaskList(object, topListKeys)
	var err error
	if list != nil {
		err = p.readChosenList(object, list)
	} else {
		err = p.searchMembers(object, depth)
	}
	if err != nil {
		return err
	}
	if depth == 0 || list != nil {
		p.readPlanFields(object)
	}
	return nil
}

// readChosenList reads the member that holds the tasks, and points out any other that looks as if it did.
func (p *prd) readChosenList(object, list *node) error {
	for i := range object.children {
		member := &object.children[i]
		if member == list {
			if err := p.readTopList(list); err != nil {
				return err
			}
		} else if holdsState(member) {
			p.notice("%s has a second list, %q, that is not run: the tasks are those of %q.", p.in.name(), member.name, list.name)
		}
	}
	return nil
}

// searchMembers is for an object that has no list of objects under a known name.
func (p *prd) searchMembers(object *node, depth int) error {
	for i := range object.children {
		member := &object.children[i]
		hasListName := depth == 0 && topListKeys.has(member.key)
		var err error
		switch {
		case member.kind == listNode && (hasListName || holdsState(member)):
			err = p.readTopList(member)
		case member.kind == objectNode && depth < maxWrappers:
			err = p.readWrapper(member, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *prd) readWrapper(object *node, depth int) error {
	holdersBefore := len(p.taskHolders)
	err := p.readObject(object, depth)
	if len(p.taskHolders) > holdersBefore {
		p.taskHolders[object] = true
	}
	return err
}

// readPlanFields takes the plan's name, branch and context from the members beside its tasks.
func (p *prd) readPlanFields(object *node) {
	if project := object.get(projectKeys); project != nil {
		p.Name = cmp.Or(project.text, project.scalar(projectKeys))
	}
	p.Branch = cmp.Or(object.scalar(branchKeys), p.Branch)
	p.Commands = appendNew(p.Commands, commandsOf(object))
	context := object.renderMembers(func(member *node) bool { return p.taskHolders[member] })
	p.Context = clip(paragraphs(context, p.Context), contextBudget)
}

// findTaskList returns the member under one of names that holds objects, preferring one that has state.
func findTaskList(object *node, names keys) *node {
	// This is asked of every task, and nearly none has such a member.
	if !slices.ContainsFunc(object.children, func(member node) bool { return member.kind != scalarNode && names.has(member.key) }) {
		return nil
	}
	var first *node
	for _, name := range names {
		list := object.get(keys{name})
		if list == nil || !slices.ContainsFunc(list.children, func(item node) bool { return item.kind != scalarNode }) {
			continue
		}
		if holdsState(list) || storyListKeys.has(name) {
			return list
		}
		if first == nil {
			first = list
		}
	}
	return first
}

// holdsState says that some element of a list tells whether it is done.
func holdsState(list *node) bool {
	if list.kind != listNode {
		return false
	}
	for i := range list.children {
		flags, status := stateFields(&list.children[i])
		if len(flags) > 0 || status != nil && statusWords[fold(status.text)] != unmarked {
			return true
		}
	}
	return false
}

func (p *prd) readTopList(list *node) error {
	p.taskHolders[list] = true
	return p.readList(list, "")
}

// readList reads a list or a map of tasks, or of groups of them. textAbove is what the groups above it say.
func (p *prd) readList(list *node, textAbove string) error {
	p.listCount++
	section := p.listCount
	for i := range list.children {
		item := &list.children[i]
		var err error
		if tasks, about := asGroup(list, item); tasks != nil {
			err = p.readList(tasks, clip(paragraphs(textAbove, about), sectionBudget))
		} else if isStory(list, item) {
			err = p.readStory(item, textAbove, section)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// asGroup returns the tasks of an item that is a group, and what it says of them. For any other item it returns nil.
func asGroup(list, item *node) (tasks *node, about string) {
	if item.kind == listNode {
		return item, "Group: " + item.name
	}
	tasks = findTaskList(item, nestedListKeys)
	if tasks == nil || storyListKeys.has(list.key) {
		return nil, ""
	}
	// An item with a flag of its own is a task with subtasks, unless it stands in a list of groups.
	if flags, _ := stateFields(item); len(flags) > 0 && !groupListKeys.has(list.key) {
		return nil, ""
	}
	members := item.renderMembers(func(member *node) bool { return member == tasks })
	return tasks, "Group: " + item.name + "\n" + members
}

// isStory is false of a plain value in a map of tasks, of an empty item, and of a group that has no tasks yet.
func isStory(list, item *node) bool {
	if item.kind == scalarNode {
		return list.kind != objectNode && !item.empty()
	}
	isEmptyTaskList := func(member node) bool { return taskListKeys.has(member.key) && member.empty() }
	return !groupListKeys.has(list.key) || !slices.ContainsFunc(item.children, isEmptyTaskList)
}
