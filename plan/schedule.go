package plan

import (
	"cmp"
	"container/heap"
	"fmt"
	"regexp"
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

var (
	listSeparator = regexp.MustCompile(`[,;&]|\sand\s`)
	idInText      = regexp.MustCompile(`(?i)\b((?:task|story) |[a-z]+-?)\d+(?:\.\d+)*[a-z]?\b`)
	plainNumber   = regexp.MustCompile(`^(?:(?:tasks?|story|stories|step|phase|stage)-)?0*(\d[\d-]*)$`)
)

// index finds entries by what a dependency may call them: id, title or number.
type index struct {
	exact, loose map[string]int
	// families are the ids without their numbers, such as "us".
	families map[string]bool
}

const ambiguous = -1

func (r *reading) index() index {
	x := index{make(map[string]int, len(r.entries)), map[string]int{}, map[string]bool{}}
	for i, e := range r.entries {
		x.exact[e.ID] = i
	}
	return x
}

func (x index) find(r *reading, name string) (int, bool) {
	if i, ok := x.exact[name]; ok {
		return i, true
	}
	// Most plans name dependencies by their exact ids, and never need this.
	if len(x.loose) == 0 {
		for i, e := range r.entries {
			number := e.number
			if at := strings.IndexFunc(e.ID, isDigit); at >= 0 && number == "" && e.ID != titleID(e.Title) {
				x.families[fold(e.ID[:at])], number = true, e.ID[at:]
			}
			for _, key := range []string{slug(e.ID), slug(e.Title), "#" + strings.TrimLeft(slug(number), "0")} {
				if j, used := x.loose[key]; used && j != i {
					x.loose[key] = ambiguous
				} else {
					x.loose[key] = i
				}
			}
		}
	}
	i, ok := x.loose[slug(name)]
	if m := plainNumber.FindStringSubmatch(slug(name)); !ok && m != nil {
		i, ok = x.loose["#"+m[1]]
	}
	return i, ok && i != ambiguous && slug(name) != ""
}

// named picks the dependencies out of free text. Words that name no task, as in
// "Dependencies: a database", are left; an id of this plan's kind must exist.
func (x index) named(r *reading, text string) []string {
	if _, ok := x.find(r, text); ok {
		return []string{text}
	}
	var names []string
	for _, piece := range listSeparator.Split(text, -1) {
		if _, ok := x.find(r, strings.TrimSpace(piece)); ok {
			names = append(names, strings.TrimSpace(piece))
			continue
		}
		for _, m := range idInText.FindAllStringSubmatch(piece, -1) {
			if _, ok := x.find(r, m[0]); ok || x.families[fold(m[1])] {
				names = append(names, m[0])
			}
		}
	}
	return names
}

// dependencies returns, for each entry, the indexes of those it needs.
func (r *reading) dependencies() (needs [][]int, declared bool, err error) {
	needs = make([][]int, len(r.entries))
	x := r.index()
	lastNeededBy := make([]int, len(r.entries))
	for i, e := range r.entries {
		names := slices.Clip(e.needs)
		for _, text := range e.mentions {
			names = append(names, x.named(r, text)...)
		}
		for _, name := range names {
			j, ok := x.find(r, name)
			if !ok {
				return nil, false, fmt.Errorf("%s depends on %q, which is not the id or title of one task: correct it or remove it", e.ID, name)
			}
			if lastNeededBy[j] != i+1 {
				needs[i], lastNeededBy[j], declared = append(needs[i], j), i+1, true
			}
		}
	}
	return needs, declared, nil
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
