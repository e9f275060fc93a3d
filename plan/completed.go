package plan

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// labelled is a task's id and title, without an id that only repeats the title.
func labelled(id, title string) string {
	if id == "" || id == title || id == titleID(title) {
		return title
	}
	return id + ": " + title
}

const unverifiedRemark = " (unverified)"

var (
	remark       = regexp.MustCompile(` +(?:[(\[]|[-–—|] |<!--)`)
	startsWithID = regexp.MustCompile(`^\W*\pL*[ -]?\d`)
)

// completed maps what each ticked entry of ## Completed may be called to its
// lines: the whole entry, and each part before a remark such as "(commit: 1a2b3c4)".
func (p *progress) completed() map[string][]int {
	names := map[string][]int{}
	for _, i := range p.items(completedSection) {
		l := &p.md.lines[i]
		if l.box != finished {
			continue
		}
		text := strings.TrimSuffix(prefix(l.content(), 8*titleBudget), unverifiedRemark)
		ends := [][]int{{len(text)}}
		// Without an id, "Add tests (unit)" may be another task than "Add tests".
		if startsWithID.MatchString(text) {
			ends = append(ends, remark.FindAllStringIndex(text, -1)...)
		}
		for _, at := range ends {
			if name := completedName(text[:at[0]]); !slices.Contains(names[name], i) {
				names[name] = append(names[name], i)
			}
		}
	}
	return names
}

func completedName(text string) string { return cmp.Or(slug(text), text) }

func completedEntry(t Task) string { return inert(labelled(t.ID, t.Title), 4*titleBudget) }

// setCompleted lists a task under ## Completed, once, or takes it off.
func (p *progress) setCompleted(t Task, done bool, remark string) {
	lines := p.completed()[completedName(completedEntry(t))]
	if done && len(lines) == 0 {
		p.add(completedSection, "- [x] "+completedEntry(t)+remark)
	}
	for _, i := range lines {
		switch l := &p.md.lines[i]; {
		case !done && strings.TrimSuffix(l.content(), unverifiedRemark) == completedEntry(t):
			p.remove(i)
		case !done:
			// The entry says more than Ralph would write back, so its words stay.
			p.edits = append(p.edits, p.md.tick(span{i, i + 1}, false)...)
		case l.content() == completedEntry(t) && remark != "":
			p.edits = append(p.edits, edit{l.start + len(l.text), l.start + len(l.text), remark})
		}
	}
}

func setCompleted(root string, t Task, done bool) error {
	p, err := openProgress(root)
	if err != nil {
		return err
	}
	p.setCompleted(t, done, "")
	return p.save()
}

// readCompleted marks the entries that PROGRESS.md lists, by both id and title:
// the next plan has a Task-001 too.
func (r *reading) readCompleted(root string) error {
	p, err := openProgress(root)
	if err != nil {
		return err
	}
	names := p.completed()
	if len(names) == 0 {
		return nil
	}
	ids := map[string]bool{}
	for _, lines := range names {
		id, _, _ := strings.Cut(p.md.lines[lines[0]].content(), ":")
		ids[slug(id)] = true
	}
	var others []string
	for i := range r.entries {
		e := &r.entries[i]
		// The id of prose is its digest, and says it all.
		listed := len(names[completedName(completedEntry(e.Task))]) > 0 || r.Format == Prose && ids[slug(e.ID)]
		if listed && !e.Dropped && !e.marked {
			e.Done = true
		} else if e.Open() && !e.marked && ids[slug(e.ID)] {
			others = append(others, e.ID)
		}
	}
	if len(others) > 0 {
		r.notice("%s lists %s as completed, but not with this plan's title, so that does not count.", filepath.Base(p.path), oneLine(strings.Join(others, ", "), 100))
	}
	return nil
}
