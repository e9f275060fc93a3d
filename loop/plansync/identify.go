package plansync

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ralph/loop/event"
	"ralph/plan"
)

// matcher finds out which entry of the plan is which task of the run.
//
// An entry's own id does not settle that: the user may renumber tasks or reword one, and tasks with the same
// title are numbered as they come. A wrong match would mark a task that never ran, while a missed one only
// runs a task again. So position counts for nothing, and where there is doubt an entry is a new task.
type matcher struct {
	state   *event.State
	reading Reading
	entries []plan.Task
	titles  []string // the entries' titles, masked as the state's are

	ids     []string        // the run's id for each entry, or "" while it has none
	matched map[string]bool // the ids that are given out
}

// identify returns the run's id for each of the plan's entries.
func identify(state *event.State, reading Reading) []string {
	entries := reading.Plan.Tasks
	m := matcher{state: state, reading: reading, entries: entries, ids: make([]string, len(entries)), matched: make(map[string]bool, len(entries))}
	for i := range entries {
		m.titles = append(m.titles, reading.Mask(entries[i].Title))
	}
	m.matchByID(true)
	// A tracker never gives the id of one task to another.
	if !reading.Plan.Format.IsTracked() {
		m.matchRenumbered()
	}
	m.matchByID(false)
	m.matchReworded()
	m.nameNewEntries()
	m.swapTwins()
	return m.ids
}

func (m *matcher) match(entry int, id string) {
	m.ids[entry] = id
	m.matched[id] = true
}

// strangers are the entries that are no known task so far.
func (m *matcher) strangers() (entries []int) {
	for i, id := range m.ids {
		if id == "" {
			entries = append(entries, i)
		}
	}
	return entries
}

// missing are the run's tasks that have no entry so far. Steps and follow-ups never have one.
func (m *matcher) missing() (tasks []*event.Task) {
	for i := range m.state.Tasks {
		if known := &m.state.Tasks[i]; !m.matched[known.ID] && known.IsInPlan() {
			tasks = append(tasks, known)
		}
	}
	return tasks
}

// matchByID matches the entries that have a known task's id, and with sameTitle only those that have its title too.
func (m *matcher) matchByID(sameTitle bool) {
	for _, i := range m.strangers() {
		known := m.state.Task(m.entries[i].ID)
		if known != nil && !m.idIsTaken(i) && (!sameTitle || known.Title == m.titles[i]) {
			m.match(i, known.ID)
		}
	}
}

// idIsTaken reports whether an entry's id belongs to another task of the run. It does if an open entry with
// a new title has appeared under a finished task's id during an iteration, when its mark would be put back.
func (m *matcher) idIsTaken(entry int) bool {
	id := m.entries[entry].ID
	known := m.state.Task(id)
	replacesFinished := known != nil && known.Status == event.Done && !m.entries[entry].Done && known.Title != m.titles[entry]
	return m.matched[id] || replacesFinished && m.reading.During != ""
}

// matchRenumbered follows a task by its title where ids have passed from one task to another.
func (m *matcher) matchRenumbered() {
	byTitle := map[string][]int{}
	idsInPlan := map[string]bool{}
	for _, i := range m.strangers() {
		byTitle[m.titles[i]] = append(byTitle[m.titles[i]], i)
		idsInPlan[m.entries[i].ID] = true
	}
	for _, known := range m.missing() {
		candidates := byTitle[known.Title]
		if len(candidates) == 0 {
			continue
		}
		i := candidates[0]
		if idsInPlan[known.ID] || m.state.Task(m.entries[i].ID) != nil {
			m.match(i, known.ID)
			byTitle[known.Title] = candidates[1:]
		}
	}
}

// matchReworded follows a task whose id is made from its title, and whose title was changed while it ran.
func (m *matcher) matchReworded() {
	for _, known := range m.missing() {
		if known.Edited == "" && known.ID != m.reading.During {
			continue
		}
		strangers := m.strangers()
		seenBefore := slices.IndexFunc(strangers, func(i int) bool {
			return digest(m.reading.Mask, m.entries[i].Title, m.entries[i].Body) == known.Edited
		})
		switch {
		case seenBefore >= 0:
			m.match(strangers[seenBefore], known.ID)
		case known.ID == m.reading.During && len(strangers) == 1 && annotates(m.titles[strangers[0]], known.Title):
			m.match(strangers[0], known.ID)
		}
	}
}

// annotates reports whether a title is an older one with a remark after it, as in "Add login (done)" or
// "Add login: see auth.go". More words alone, as in "Add login tests", may well be another task.
func annotates(title, older string) bool {
	remark, extends := strings.CutPrefix(title, older)
	remark = strings.TrimSpace(remark)
	if !extends || remark == "" {
		return false
	}
	first := []rune(remark)[0]
	return !unicode.IsLetter(first) && !unicode.IsNumber(first)
}

// nameNewEntries gives each new task its entry's id, or one like it if that belongs to another task in this run.
func (m *matcher) nameNewEntries() {
	var displaced []int
	for _, i := range m.strangers() {
		if m.idIsTaken(i) {
			displaced = append(displaced, i)
		} else {
			m.match(i, m.entries[i].ID)
		}
	}
	for _, i := range displaced {
		for n := 2; m.ids[i] == ""; n++ {
			id := m.entries[i].ID + "~" + strconv.Itoa(n)
			if !m.matched[id] {
				m.match(i, id)
			}
		}
	}
}

// swapTwins tells entries with the same text apart by their marks. If an open one is put
// above a finished one, each gets the other's id, and the new one would pass for done.
func (m *matcher) swapTwins() {
	type text struct{ title, body string }
	lostMark := map[text][]int{}
	var gainedMark []int
	for i, entry := range m.entries {
		known := m.state.Task(m.ids[i])
		done := known != nil && known.Status == event.Done
		switch key := (text{entry.Title, entry.Body}); {
		case done && !entry.Done:
			lostMark[key] = append(lostMark[key], i)
		case !done && entry.Done:
			gainedMark = append(gainedMark, i)
		}
	}
	for _, i := range gainedMark {
		key := text{m.entries[i].Title, m.entries[i].Body}
		if twins := lostMark[key]; len(twins) > 0 {
			m.ids[i], m.ids[twins[0]] = m.ids[twins[0]], m.ids[i]
			lostMark[key] = twins[1:]
		}
	}
}
