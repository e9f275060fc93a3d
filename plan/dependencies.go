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

// index finds entries by what a dependency may call them: id, title or number.
type index struct {
	entries      []entry
	exact, loose map[string]int
	// families are the ids without their numbers, such as "us".
	families map[string]bool
}

const ambiguous = -1

func (r *reading) index() index {
	x := index{r.entries, make(map[string]int, len(r.entries)), map[string]int{}, map[string]bool{}}
	for i, e := range r.entries {
		x.exact[e.ID] = i
	}
	return x
}

func (x index) find(name string) (int, bool) {
	if i, ok := x.exact[name]; ok {
		return i, true
	}
	// Most plans name dependencies by their exact ids, and never need this.
	if len(x.loose) == 0 {
		for i, e := range x.entries {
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
func (x index) named(text string) []string {
	if _, ok := x.find(text); ok {
		return []string{text}
	}
	var names []string
	for _, piece := range listSeparator.Split(text, -1) {
		if _, ok := x.find(strings.TrimSpace(piece)); ok {
			names = append(names, strings.TrimSpace(piece))
			continue
		}
		for _, m := range idInText.FindAllStringSubmatch(piece, -1) {
			if _, ok := x.find(m[0]); ok || x.families[fold(m[1])] {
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
			names = append(names, x.named(text)...)
		}
		for _, name := range names {
			j, ok := x.find(name)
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
