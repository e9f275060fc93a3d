package plan

import "slices"

// Item is a task or an epic as a tracker has it. Its DependsOn may name any item, and what is no item at all.
type Item struct {
	Task
	// Parent is the ID of the item that this one is a part of, or "".
	Parent string
	// IsEpic says that the item is no task itself, and only stands for its parts.
	IsEpic bool
	// Unavailable says that nothing can build on the item in this run. If it is open, it is not run either.
	Unavailable bool
}

// Blocked is a task that is left out, and the ID of what it waits for.
type Blocked struct{ ID, By string }

// TasksOf turns a tracker's items into tasks, in the same order. A part gets the text and the dependencies of all
// that it is in. A task waits for its own parts, and a dependency on an epic is one on all of that epic's parts.
// A task that needs work which the run neither has nor will do is left out.
func TasksOf(items []Item) ([]Task, []Blocked) {
	family := newFamily(items)
	var tasks []Task
	available := map[string]bool{}
	for _, item := range items {
		if item.IsEpic || item.Unavailable && !item.Done {
			continue
		}
		tasks = append(tasks, family.taskOf(item))
		available[item.ID] = !item.Unavailable
	}
	return withoutBlocked(tasks, available)
}

// family knows which items are in which.
type family struct {
	items map[string]Item
	// ancestors has what each item is in, the nearest first. parts is the reverse, without epics.
	ancestors, parts map[string][]string
}

func newFamily(items []Item) family {
	f := family{items: map[string]Item{}, ancestors: map[string][]string{}, parts: map[string][]string{}}
	for _, item := range items {
		f.items[item.ID] = item
	}
	for _, item := range items {
		parent, found := f.items[item.Parent]
		// Parents that form a circle must end the walk too.
		for found && parent.ID != item.ID && !f.isIn(item.ID, parent.ID) {
			f.ancestors[item.ID] = append(f.ancestors[item.ID], parent.ID)
			if !item.IsEpic {
				f.parts[parent.ID] = append(f.parts[parent.ID], item.ID)
			}
			parent, found = f.items[parent.Parent]
		}
	}
	return f
}

func (f family) isIn(id, ancestor string) bool { return slices.Contains(f.ancestors[id], ancestor) }

func (f family) taskOf(item Item) Task {
	task := item.Task
	task.PartOf = f.ancestors[item.ID]
	task.DependsOn = nil
	for _, id := range task.PartOf {
		task.Body += "\n\nThis task is one part of the following. Do only that part.\n\n" + clip(f.items[id].Body, sectionBudget)
	}
	if task.Done {
		return task
	}
	needs := slices.Clone(f.parts[item.ID])
	for _, id := range slices.Concat([]string{item.ID}, task.PartOf) {
		needs = append(needs, f.needsOf(f.items[id], item.ID)...)
	}
	slices.Sort(needs)
	task.DependsOn = slices.Compact(needs)
	return task
}

// needsOf lists what a task has to wait for on account of one item, which is the task itself or something that it is in.
func (f family) needsOf(item Item, task string) []string {
	if item.Done {
		return nil
	}
	if item.Unavailable {
		return []string{item.ID}
	}
	var needs []string
	for _, id := range item.DependsOn {
		needed := f.items[id]
		switch {
		case f.isIn(task, id), f.isIn(id, item.ID):
			// Between a whole and its part the order is settled already, and this link could only make a cycle.
		case needed.IsEpic && needed.Done:
		case needed.IsEpic && !needed.Unavailable:
			needs = append(needs, f.parts[id]...)
		default:
			needs = append(needs, id)
		}
	}
	return needs
}

// withoutBlocked repeats until it keeps all, since a task that is left out may block one that was kept.
func withoutBlocked(tasks []Task, available map[string]bool) ([]Task, []Blocked) {
	var blocked []Blocked
	for {
		var kept []Task
		for _, task := range tasks {
			missing := slices.IndexFunc(task.DependsOn, func(id string) bool { return !available[id] })
			if missing < 0 {
				kept = append(kept, task)
				continue
			}
			available[task.ID] = false
			blocked = append(blocked, Blocked{ID: task.ID, By: task.DependsOn[missing]})
		}
		if len(kept) == len(tasks) {
			return kept, blocked
		}
		tasks = kept
	}
}
