package plan

import (
	"slices"
	"strings"
)

var subtaskKeys = keys{"subtasks"}

// isTagged says that a file is laid out as Task Master's: each member is a tag that has its own list of tasks.
func isTagged(root *node) bool {
	isTag := func(member node) bool {
		return slices.ContainsFunc(member.children, func(list node) bool { return list.key == "tasks" && list.kind == listNode })
	}
	hasOwnList := func(member node) bool {
		return !member.empty() && (member.kind == listNode || topListKeys.has(member.key) && !isTag(member))
	}
	return root.kind == objectNode && slices.ContainsFunc(root.children, isTag) && !slices.ContainsFunc(root.children, hasOwnList)
}

// readTags reads the tags in the file's order. Priorities count within a tag.
func (p *prd) readTags(root *node) error {
	for i := range root.children {
		tag := &root.children[i]
		first := len(p.entries)
		if tag.kind != objectNode {
			continue
		}
		if err := p.readWrapper(tag, 1); err != nil {
			return err
		}
		for j := first; j < len(p.entries); j++ {
			p.entries[j].list = i
		}
	}
	p.readPlanFields(root)
	return nil
}

// isTaskMasters says that the file is Task Master's, which refuses a status that is not one of its own.
func (p *prd) isTaskMasters() bool {
	hasOwnKeys := func(member node) bool { return member.key == "subtasks" || member.key == "teststrategy" }
	return strings.Contains(p.in.Path, ".taskmaster") || slices.ContainsFunc(p.stories[0].children, hasOwnKeys)
}

// subtaskStates returns the fields that tell the state of a story's subtasks. They are marked with it, as nested boxes are.
func subtaskStates(story *node) (flags, statuses []*node) {
	subtasks := story.get(subtaskKeys)
	if subtasks == nil {
		return nil, nil
	}
	for i := range subtasks.children {
		ownFlags, status := stateFields(&subtasks.children[i])
		said := statusState(status)
		if said == dropped {
			continue
		}
		flags = append(flags, ownFlags...)
		if said != unmarked {
			statuses = append(statuses, status)
		}
	}
	return flags, statuses
}

// hideSubtaskStates keeps those fields out of the story's text, which must not change with a mark.
func hideSubtaskStates(story *node) {
	flags, statuses := subtaskStates(story)
	for _, field := range slices.Concat(flags, statuses) {
		field.hidden = true
	}
}

// parentID turns the id of a subtask, such as "4.2", into that of its task.
func parentID(id string) (parent string, isSubtask bool) {
	dot := strings.LastIndexByte(id, '.')
	if dot <= 0 || strings.TrimFunc(id[dot+1:], isDigit) != "" {
		return "", false
	}
	return id[:dot], true
}
