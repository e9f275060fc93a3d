package plan

import (
	"fmt"
	"strconv"
)

// document is a plan that was read from one text, in any of the formats.
type document interface {
	// parsed is what the format read, with its entries in the file's order.
	parsed() *parsedPlan
	// changeToMark works out how to record that the entry at index is done, or is not. It writes nothing.
	changeToMark(index int, done bool) markChange
}

// parsedPlan is a plan before its ids, dependencies and order are settled.
type parsedPlan struct {
	Plan
	entries []entry
	// declaresOverlap says that the plan itself tells which tasks may run side by side.
	declaresOverlap bool
	// usesProgressFile says that some entries may be marked as done in PROGRESS.md alone.
	usesProgressFile bool
	// taskText is the size of the entries' bodies so far.
	taskText int
}

// unmarkable is a document whose text has no place for a mark, so its state is kept in PROGRESS.md.
type unmarkable struct {
	parsedPlan
	// advice is for a task that cannot be marked there either.
	advice string
}

func (u *unmarkable) changeToMark(int, bool) markChange {
	return markChange{inProgressFile: true, advice: u.advice}
}

// entry is a task as its format read it. Its ID is "" if the file gives none.
type entry struct {
	Task
	// needs names dependencies that must exist.
	needs []string
	// mentions is free text that may name dependencies.
	mentions []string
	// number is what the file counts the task as, if that is not its ID.
	number   string
	priority float64
	// Tasks are ordered by list, then by priority, then by position, and last as the file has them.
	list     int
	position float64
	// section tells groups of tasks apart. Tasks that are next to each other in
	// one section may overlap, unless one is alone.
	section int
	alone   bool
	// idMayRepeat says that the same ID in another section is no mistake.
	idMayRepeat bool
	// repeatedID is the id that the file gives, if an earlier entry has it too and so ID has a count added.
	repeatedID string
	// ownsState says that the plan alone tells the task's state, whatever PROGRESS.md lists.
	ownsState bool
}

func (p *parsedPlan) parsed() *parsedPlan { return p }

func (p *parsedPlan) notice(format string, args ...any) {
	p.Notices = append(p.Notices, fmt.Sprintf(format, args...))
}

// countText adds a task's text to that of those before it, and refuses a plan that is too large. name is what an error calls the plan.
func (p *parsedPlan) countText(name, body string) error {
	p.taskText += len(body)
	if p.taskText > maxTaskText {
		return taskTextError(name)
	}
	return nil
}

// assignIDs gives every entry an ID of its own. An entry without one is named after
// its title, and a repeated name gets a count, as in "same-2".
func (p *parsedPlan) assignIDs() error {
	owners, err := p.firstUsesOfIDs()
	if err != nil {
		return err
	}
	repeats := map[string]int{}
	for i := range p.entries {
		e := &p.entries[i]
		if e.ID == "" {
			e.ID = titleID(e.Title)
		}
		base := e.ID
		for {
			owner, taken := owners[e.ID]
			if !taken || owner == i {
				break
			}
			e.repeatedID = base
			repeats[base]++
			e.ID = base + "-" + strconv.Itoa(repeats[base]+1)
		}
		owners[e.ID] = i
	}
	return nil
}

// firstUsesOfIDs maps each id that the file gives to the first entry that has it.
// It is an error if an id repeats where that must be a mistake.
func (p *parsedPlan) firstUsesOfIDs() (map[string]int, error) {
	owners := make(map[string]int, len(p.entries))
	for i := range p.entries {
		e := &p.entries[i]
		if e.ID == "" {
			continue
		}
		owner, taken := owners[e.ID]
		if !taken {
			owners[e.ID] = i
			continue
		}
		first := &p.entries[owner]
		mayRepeatHere := e.section != first.section || p.Format == Checklist
		if !e.idMayRepeat || !mayRepeatHere {
			return nil, fmt.Errorf("the id %q is used twice, by %q and by %q: give each task its own", e.ID, first.Title, e.Title)
		}
	}
	return owners, nil
}
