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
	// toolWords are the statuses that the file's tool demands, if it has one.
	toolWords vocabulary
	// isExport says that a tool writes the file from its own records, so marks go to PROGRESS.md.
	isExport bool
}

// maxWrappers is how many objects deep the list of tasks is looked for.
const maxWrappers = 2

// readJSONOrYAML reads a list of tasks, or BMAD's map of them.
func readJSONOrYAML(in input) (document, error) {
	parse := parseYAML
	if isJSONLines(in) {
		parse = parseJSONLines
	} else if isJSON(in) {
		parse = parseJSON
	}
	if hasNoBreakIndent(in.Body) && !isJSON(in) {
		return nil, fmt.Errorf("%s is indented with no-break spaces: replace them with plain spaces", in.name())
	}
	in.Body = repairPlaceholders(repairKeySpaces(in.Body))
	root, err := parse(in.name(), in.Body)
	if err != nil {
		return nil, withPasteHint(err, in.Body)
	}
	sprint := root.get(sprintKeys)
	if in.Format == BMAD || in.Format == "" && sprint != nil && sprint.kind == objectNode {
		return readBMAD(in, root)
	}
	return readTaskTree(in, root)
}

// readTaskTree finds the tasks in parsed JSON or YAML.
func readTaskTree(in input, root *node) (*prd, error) {
	p := &prd{in: in, taskHolders: map[*node]bool{}, isExport: isBeadsExport(in.Path)}
	p.Format = PRD
	var err error
	switch {
	case root.kind == listNode:
		err = p.readTopList(root)
	case isTagged(root):
		err = p.readTags(root)
	default:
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
	if p.isTaskMasters() {
		p.toolWords = vocabulary{todo: "pending", finished: "done"}
	}
	if p.isExport {
		p.notice("%s is an export of Beads, so it is not changed: finished tasks are listed in PROGRESS.md.", in.name())
	}
	return p, nil
}

// withPasteHint adds to a parser's error what pasting from a chat or a web page may have left in the text.
func withPasteHint(err error, body string) error {
	switch {
	case strings.HasPrefix(strings.TrimSpace(body), "```"):
		return fmt.Errorf("%w; the file starts with a Markdown fence, so remove the ``` lines", err)
	case strings.Contains(body, noBreakSpace):
		return fmt.Errorf("%w; the file has no-break spaces, so type plain spaces in their place", err)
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
		} else if holdsOpenTask(member) {
			p.doubt("%s has a second list, %q, that is not run: the tasks are those of %q.", p.in.name(), member.name, list.name)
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

// holdsOpenTask says that a list, or one that an object wraps, has an element that is still to do.
func holdsOpenTask(member *node) bool {
	if member.kind == objectNode {
		list := findTaskList(member, taskListKeys)
		return list != nil && list.kind == listNode && holdsOpenTask(list)
	}
	for i := range member.children {
		flags, status := stateFields(&member.children[i])
		said := statusState(status)
		if len(flags) > 0 {
			said = flagState(flags[0])
		}
		if said == todo || said == started {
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
