package plan

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	unverifiedRemark = " (unverified)"
	// adviceOnProgress is for a task that cannot be marked in PROGRESS.md.
	adviceOnProgress = "correct the list under ## Completed in PROGRESS.md, or reword the task"
)

var (
	remarkStart  = regexp.MustCompile(` +(?:[(\[]|[-–—|] |<!--)`)
	startsWithID = regexp.MustCompile(`^\W*\pL*[ -]?\d`)
)

// idAndTitle is a task's id and title, without an id that only repeats the title.
func idAndTitle(id, title string) string {
	if id == "" || id == title || id == titleID(title) {
		return title
	}
	return id + ": " + title
}

// completedText is how a task is listed under ## Completed.
func completedText(t Task) string { return escapeListItem(idAndTitle(t.ID, t.Title), 4*titleBudget) }

// completedKey is what such a text is compared by, so that punctuation and letter case do not matter.
func completedKey(text string) string { return cmp.Or(slug(text), strings.Trim(text, "`\\")) }

// completedIndex maps the key of each ticked item under ## Completed to its lines.
type completedIndex map[string][]int

func (c completedIndex) linesOf(t Task) []int { return c[completedKey(completedText(t))] }
func (c completedIndex) has(t Task) bool      { return len(c.linesOf(t)) > 0 }

func (c completedIndex) add(text string, lineIndex int) {
	key := completedKey(text)
	if lines := c[key]; len(lines) == 0 || lines[len(lines)-1] != lineIndex {
		c[key] = append(lines, lineIndex)
	}
}

// completed indexes each ticked item of ## Completed by its whole text, and by
// each part before a remark such as "(commit: 1a2b3c4)".
func (p *progress) completed() completedIndex {
	// Each remark adds a key, so a line of nothing but remarks must not add hundreds.
	const maxRemarks = 16
	index := completedIndex{}
	for _, i := range p.items(completedSection) {
		l := &p.md.lines[i]
		if l.box != finished {
			continue
		}
		text := strings.TrimSuffix(prefix(l.content(), 8*titleBudget), unverifiedRemark)
		index.add(text, i)
		// Without an id, "Add tests (unit)" may be another task than "Add tests".
		if !startsWithID.MatchString(text) {
			continue
		}
		for _, remark := range remarkStart.FindAllStringIndex(text, maxRemarks) {
			index.add(text[:remark[0]], i)
		}
	}
	return index
}

// setCompleted lists a task under ## Completed, once, or takes it off.
func (p *progress) setCompleted(t Task, done bool, remark string) {
	text := completedText(t)
	lines := p.completed().linesOf(t)
	if done && len(lines) == 0 {
		p.add(completedSection, "- [x] "+text+remark)
	}
	for _, i := range lines {
		l := &p.md.lines[i]
		switch {
		case !done && strings.TrimSuffix(l.content(), unverifiedRemark) == text:
			p.remove(i)
		case !done:
			// The item says more than Ralph would write back, so its words stay.
			p.edits = append(p.edits, l.setBox(false)...)
		case l.content() == text && remark != "":
			p.edits = append(p.edits, insertion(l.end(), remark))
		}
	}
}

// readCompleted sets Done on the entries that PROGRESS.md lists. It goes by both id
// and title, because the next plan has a Task-001 too.
func (p *parsedPlan) readCompleted(record *progress) {
	completed := record.completed()
	if len(completed) == 0 {
		return
	}
	listedIDs := map[string]bool{}
	for _, lines := range completed {
		id, _, _ := strings.Cut(record.md.lines[lines[0]].content(), ":")
		listedIDs[slug(id)] = true
	}
	var listedByIDAlone []string
	for i := range p.entries {
		e := &p.entries[i]
		if e.ownsState {
			continue
		}
		idIsListed := listedIDs[slug(e.ID)]
		// The id of prose is a digest of its text, so it needs no title beside it.
		if completed.has(e.Task) || idIsListed && p.Format == Prose {
			e.setState(finished)
		} else if idIsListed && e.Open() {
			listedByIDAlone = append(listedByIDAlone, e.ID)
		}
	}
	if len(listedByIDAlone) > 0 {
		ids := oneLine(strings.Join(listedByIDAlone, ", "), 100)
		p.notice("%s lists %s as completed, but not with this plan's title, so that does not count.", filepath.Base(record.path), ids)
	}
}
