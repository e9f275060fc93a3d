package plan

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"
	"strings"
)

// order returns the tasks in the order in which they would run if none were done, each
// with its rank and wave. It never looks at a task's state, so marking renumbers nothing.
func (p *parsedPlan) order() ([]Task, error) {
	slices.SortStableFunc(p.entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.list, b.list), cmp.Compare(a.priority, b.priority), cmp.Compare(a.position, b.position))
	})
	needs, err := p.dependencies()
	if err != nil {
		return nil, err
	}
	order := sortByNeeds(needs)
	if len(order) < len(needs) {
		return nil, p.cycleError(needs, order)
	}
	// Declared dependencies alone decide what may overlap, unless the plan also says that itself.
	hasDependencies := slices.ContainsFunc(needs, func(indexes []int) bool { return len(indexes) > 0 })
	usesWaves := p.declaresOverlap || !hasDependencies

	tasks := make([]Task, len(order))
	wave := 0
	for at, i := range order {
		e := &p.entries[i]
		if usesWaves && at > 0 && !mayOverlap(&p.entries[order[at-1]], e) {
			wave++
		}
		task := e.Task
		task.Rank = i
		task.Wave = wave
		task.Gates = GatesIn(e.Body)
		for _, needed := range needs[i] {
			task.DependsOn = append(task.DependsOn, p.entries[needed].ID)
		}
		tasks[at] = task
	}
	return tasks, nil
}

func mayOverlap(a, b *entry) bool { return !a.alone && !b.alone && a.section == b.section }

// RunOrder returns the open tasks in the order in which they run one at a time: of those
// that wait for no open task, always the one of the lowest Wave, and then the lowest Rank.
//
// That is their order in Tasks, unless a task was finished or dropped ahead of its turn. What
// depends on such a task is listed after it, but does not wait for that place in the list.
func (p *Plan) RunOrder() []Task {
	open := slices.DeleteFunc(slices.Clone(p.Tasks), func(t Task) bool { return !t.Open() })
	slices.SortStableFunc(open, func(a, b Task) int {
		return cmp.Or(cmp.Compare(a.Wave, b.Wave), cmp.Compare(a.Rank, b.Rank))
	})
	indexes := make(map[string]int, len(open))
	for i := range open {
		indexes[open[i].ID] = i
	}
	needs := make([][]int, len(open))
	for i := range open {
		for _, id := range open[i].DependsOn {
			if needed, isOpen := indexes[id]; isOpen {
				needs[i] = append(needs[i], needed)
			}
		}
	}
	ordered := make([]Task, 0, len(open))
	for _, i := range sortByNeeds(needs) {
		ordered = append(ordered, open[i])
	}
	return ordered
}

// Waves returns the open tasks in the groups that could run side by side.
func (p *Plan) Waves() [][]Task {
	var groups [][]Task
	// groupAfter is, for each task that was placed, the first group that may depend on it.
	groupAfter := map[string]int{}
	wave, firstGroupOfWave := 0, 0
	for _, t := range p.RunOrder() {
		if t.Wave != wave {
			wave = t.Wave
			firstGroupOfWave = len(groups)
		}
		group := firstGroupOfWave
		for _, id := range t.DependsOn {
			group = max(group, groupAfter[id])
		}
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], t)
		groupAfter[t.ID] = group + 1
	}
	return groups
}

// sortByNeeds orders the indexes of needs: always the lowest of those that wait
// for no other. It leaves out any that a cycle holds up.
func sortByNeeds(needs [][]int) []int {
	waitingFor := make([]int, len(needs))
	unblocks := make([][]int, len(needs))
	var ready lowestFirst
	for i := range needs {
		waitingFor[i] = len(needs[i])
		for _, needed := range needs[i] {
			unblocks[needed] = append(unblocks[needed], i)
		}
		if waitingFor[i] == 0 {
			ready = append(ready, i)
		}
	}
	order := make([]int, 0, len(needs))
	for len(ready) > 0 {
		next := heap.Pop(&ready).(int)
		order = append(order, next)
		for _, i := range unblocks[next] {
			waitingFor[i]--
			if waitingFor[i] == 0 {
				heap.Push(&ready, i)
			}
		}
	}
	return order
}

// cycleError names one cycle among the entries that could not be ordered. Each of
// those needs another of them, so following their needs must come back to one.
func (p *parsedPlan) cycleError(needs [][]int, ordered []int) error {
	isOrdered := make([]bool, len(needs))
	for _, i := range ordered {
		isOrdered[i] = true
	}
	var path []string
	placeInPath := map[int]int{}
	current := slices.Index(isOrdered, false)
	for {
		path = append(path, p.entries[current].ID)
		if start, seen := placeInPath[current]; seen {
			cycle := strings.Join(path[start:], " → ")
			return fmt.Errorf("the dependencies form a cycle, %s: remove one of them", oneLine(cycle, 500))
		}
		placeInPath[current] = len(path) - 1
		heldUp := slices.IndexFunc(needs[current], func(i int) bool { return !isOrdered[i] })
		current = needs[current][heldUp]
	}
}

// lowestFirst is a heap of indexes for container/heap.
type lowestFirst []int

func (h lowestFirst) Len() int           { return len(h) }
func (h lowestFirst) Less(i, j int) bool { return h[i] < h[j] }
func (h lowestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *lowestFirst) Push(i any)        { *h = append(*h, i.(int)) }

func (h *lowestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
