package plan

import (
	"cmp"
	"fmt"
	"slices"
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
