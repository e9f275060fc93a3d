package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	listSeparator = regexp.MustCompile(`[,;&]|\sand\s`)
	idInText      = regexp.MustCompile(`(?i)\b((?:task|story) |[a-z]+-?)\d+(?:\.\d+)*[a-z]?\b`)
	plainNumber   = regexp.MustCompile(`^(?:(?:tasks?|story|stories|step|phase|stage)-)?0*(\d[\d-]*)$`)
)

// dependencies returns, for each entry, the indexes of those it needs, each once.
func (p *parsedPlan) dependencies() ([][]int, error) {
	if err := checkDependencyText(p.entries); err != nil {
		return nil, err
	}
	finder := newTaskFinder(p.entries, p.Format == PRD || p.Format == Table)
	needs := make([][]int, len(p.entries))
	lastNeededBy := slices.Repeat([]int{-1}, len(p.entries))
	for i := range p.entries {
		e := &p.entries[i]
		names := slices.Clone(e.needs)
		for _, text := range e.mentions {
			names = append(names, finder.namesIn(text)...)
		}
		for _, name := range names {
			needed, found := finder.findFrom(e.section, name)
			// A subtask is done with its task, so that is the one to wait for.
			if parent, isSubtask := parentID(name); !found && isSubtask {
				needed, found = finder.findFrom(e.section, parent)
				if found && needed == i {
					continue
				}
			}
			if !found {
				return nil, fmt.Errorf("%s depends on %q, which is not the id or title of one task: correct it or remove it", e.ID, name)
			}
			if lastNeededBy[needed] != i {
				lastNeededBy[needed] = i
				needs[i] = append(needs[i], needed)
			}
		}
	}
	return needs, nil
}

// taskFinder finds entries by what a dependency may call them: id, title or number.
type taskFinder struct {
	entries []entry
	byID    map[string]int
	// byLocalID has the ids that start again in a later list, as those of Task Master's tags do.
	byLocalID map[localID]int
	// byAlias has the slugs of ids and titles, and numbers as "#7". It is filled on first
	// use, because most plans name dependencies by their exact ids and never need it.
	byAlias map[string]int
	// idPrefixes are the ids without their numbers, such as "us". They are filled with byAlias.
	idPrefixes map[string]bool
}

// ambiguous stands in byAlias for a name that several entries have.
const ambiguous = -1

type localID struct {
	section int
	id      string
}

func newTaskFinder(entries []entry, idsAreLocal bool) *taskFinder {
	f := &taskFinder{entries: entries, byID: make(map[string]int, len(entries)), byLocalID: map[localID]int{}}
	for i := range entries {
		e := &entries[i]
		f.byID[e.ID] = i
		if idsAreLocal && e.idMayRepeat && e.repeatedID != "" {
			f.byLocalID[localID{e.section, e.repeatedID}] = i
		}
	}
	return f
}

// findFrom is find for a task in a section, which means its neighbour by an id that several lists have.
func (f *taskFinder) findFrom(section int, name string) (index int, found bool) {
	if index, found := f.byLocalID[localID{section, name}]; found {
		return index, true
	}
	return f.find(name)
}

// find returns the index of the one entry that goes by a name.
func (f *taskFinder) find(name string) (index int, found bool) {
	if index, found := f.byID[name]; found {
		return index, true
	}
	if f.byAlias == nil {
		f.indexAliases()
	}
	alias := slug(name)
	if alias == "" {
		return 0, false
	}
	index, found = f.byAlias[alias]
	if number := plainNumber.FindStringSubmatch(alias); !found && number != nil {
		index, found = f.byAlias["#"+number[1]]
	}
	return index, found && index != ambiguous
}

func (f *taskFinder) indexAliases() {
	f.byAlias = map[string]int{}
	f.idPrefixes = map[string]bool{}
	for i := range f.entries {
		e := &f.entries[i]
		number := e.number
		firstDigit := strings.IndexFunc(e.ID, isDigit)
		if number == "" && firstDigit >= 0 && e.ID != titleID(e.Title) {
			f.idPrefixes[fold(e.ID[:firstDigit])] = true
			number = e.ID[firstDigit:]
		}
		f.addAlias(slug(e.ID), i)
		f.addAlias(slug(e.Title), i)
		f.addAlias("#"+strings.TrimLeft(slug(number), "0"), i)
	}
}

func (f *taskFinder) addAlias(alias string, index int) {
	if owner, taken := f.byAlias[alias]; taken && owner != index {
		index = ambiguous
	}
	f.byAlias[alias] = index
}

func (f *taskFinder) knows(name string) bool {
	_, found := f.find(name)
	return found
}

// namesIn picks the dependencies out of free text. Words that name no task, as in
// "Dependencies: a database", are passed over. An id of this plan's kind is
// returned even if no task has it, so that the user hears of the mistake.
func (f *taskFinder) namesIn(text string) []string {
	if f.knows(text) {
		return []string{text}
	}
	var names []string
	for _, piece := range listSeparator.Split(text, -1) {
		if name := strings.TrimSpace(piece); f.knows(name) {
			names = append(names, name)
			continue
		}
		for _, match := range idInText.FindAllStringSubmatch(piece, -1) {
			id, idPrefix := match[0], match[1]
			if f.knows(id) || f.idPrefixes[fold(idPrefix)] {
				names = append(names, id)
			}
		}
	}
	return names
}
