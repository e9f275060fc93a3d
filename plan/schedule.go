package plan

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// identify gives every entry an ID of its own.
func (r *reading) identify() error {
	first := make(map[string]int, len(r.entries))
	for i, e := range r.entries {
		if j, used := first[e.ID]; !used && e.ID != "" {
			first[e.ID] = i
		} else if used && (!e.reusable || e.section == r.entries[j].section && r.Format != Checklist) {
			return fmt.Errorf("the id %q is used twice, by %q and by %q: give each task its own", e.ID, r.entries[j].Title, e.Title)
		}
	}
	twins := map[string]int{}
	for i := range r.entries {
		e := &r.entries[i]
		if e.ID == "" {
			e.ID = titleID(e.Title)
		}
		for base := e.ID; ; e.ID = base + "-" + strconv.Itoa(twins[base]+1) {
			if j, used := first[e.ID]; !used || j == i {
				break
			}
			twins[base]++
		}
		first[e.ID] = i
	}
	return nil
}

// schedule returns the tasks in the order they would run, each with its wave.
func (r *reading) schedule() ([]Task, error) {
	slices.SortStableFunc(r.entries, func(a, b entry) int { return cmp.Compare(a.priority, b.priority) })
	needs, declared, err := r.dependencies()
	if err != nil {
		return nil, err
	}
	order := sortByNeeds(needs, func(int) bool { return true })
	if len(order) < len(needs) {
		return nil, r.cycle(needs, order)
	}
	// Nothing waits for a finished task. Only the open ones trade places for
	// that, so a task keeps its number as the run goes on.
	openOrder := sortByNeeds(needs, func(i int) bool { return r.entries[i].Open() })
	tasks := make([]Task, len(order))
	var previous *entry
	wave := 0
	for at, i := range order {
		if r.entries[i].Open() {
			i, openOrder = openOrder[0], openOrder[1:]
		}
		e := &r.entries[i]
		if previous != nil && (r.paced || !declared) && (e.alone || previous.alone || e.section != previous.section) {
			wave++
		}
		e.Wave, e.Gates, previous = wave, GatesIn(e.Body), e
		for _, j := range needs[i] {
			e.DependsOn = append(e.DependsOn, r.entries[j].ID)
		}
		tasks[at] = e.Task
	}
	return tasks, nil
}

// sortByNeeds orders the included indexes: always the lowest of those that wait
// for no other. It leaves out any that a cycle holds up.
func sortByNeeds(needs [][]int, included func(int) bool) []int {
	waiting, unblocks := make([]int, len(needs)), make([][]int, len(needs))
	var ready lowestFirst
	for i := range needs {
		if !included(i) {
			continue
		}
		for _, j := range needs[i] {
			if included(j) {
				waiting[i]++
				unblocks[j] = append(unblocks[j], i)
			}
		}
		if waiting[i] == 0 {
			ready = append(ready, i)
		}
	}
	order := make([]int, 0, len(needs))
	for len(ready) > 0 {
		j := heap.Pop(&ready).(int)
		order = append(order, j)
		for _, i := range unblocks[j] {
			if waiting[i]--; waiting[i] == 0 {
				heap.Push(&ready, i)
			}
		}
	}
	return order
}

// cycle names one circle among the entries that could not be ordered.
func (r *reading) cycle(needs [][]int, ordered []int) error {
	free := make([]bool, len(needs))
	for _, i := range ordered {
		free[i] = true
	}
	var path []string
	seen := map[int]int{}
	for i := slices.Index(free, false); ; {
		path = append(path, r.entries[i].ID)
		if at, again := seen[i]; again {
			return fmt.Errorf("the dependencies form a cycle, %s: remove one of them", oneLine(strings.Join(path[at:], " → "), 500))
		}
		seen[i] = len(path) - 1
		i = needs[i][slices.IndexFunc(needs[i], func(j int) bool { return !free[j] })]
	}
}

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
