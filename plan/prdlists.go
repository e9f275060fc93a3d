package plan

import "slices"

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
