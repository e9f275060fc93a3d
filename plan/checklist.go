package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// checklist is a Markdown file whose top-level boxes are the tasks.
type checklist struct {
	parsedPlan
	md *markdown
	// items has the lines of each entry.
	items    []span
	overview []overviewBox
}

var (
	specKitID    = regexp.MustCompile(`^\[?(T\d{3,}[a-z]?)\]?(?:[:.]| -)? +`)
	ticketID     = regexp.MustCompile(`^\[?((?:Task|[A-Z]{1,10})-\d+(?:\.\d+)*[a-z]?)(?:\]:?|:| [-–—]) +`)
	itemNumber   = regexp.MustCompile(`^(?:(\d+(?:\.\d+)*)\.|(\d+(?:\.\d+)+)) +([A-Z].*)`)
	specKitTags  = regexp.MustCompile(`^(?:\[(?:P|US\d+)\] *)+`)
	colourCode   = regexp.MustCompile(`\x1b\[[\d;]*m`)
	inlineDepend = regexp.MustCompile(`(?i)\((?:depends on|blocked by):? ([^)]+)\)`)
)

func readChecklist(in input, md *markdown) (document, error) {
	tasks, criteria := md.boxes()
	if len(tasks) == 0 {
		// The user asked for a checklist, and these are the only boxes that there are.
		tasks = criteria
		criteria = nil
	}
	if len(tasks) == 0 {
		if items := md.stageItems(); len(items) > 0 {
			return readStages(in, md, items)
		}
		return nil, fmt.Errorf(`%s %w: write each as "- [ ] title", or leave out --format`, in.name(), ErrNoPlan)
	}
	tasks, overview := md.splitOverview(tasks)
	c, err := newChecklist(in, md, tasks)
	if err != nil {
		return nil, err
	}
	c.overview = overview
	if leftOut := md.describeLeftOut(in, criteria); leftOut != "" {
		c.notice("%s read as criteria and go to the agent as notes; move them under another heading to run them.", leftOut)
	}
	c.doubtMarkdown(in, md)
	c.doubtFinishedGroups(in, md, c.items, overview)
	c.doubtTildes(in)
	c.doubtTaskLikeHeadings(in)
	c.doubtTables(in, md.taskRows())
	return c, nil
}

// tildeLegend matches a legend by which [~] means "in progress".
var tildeLegend = regexp.MustCompile(`(?i)\[~\]\W{1,8}(?:in.progress|doing|wip|partial|started)`)

func (c *checklist) doubtTildes(in input) {
	hasTilde := slices.ContainsFunc(c.items, func(item span) bool { return c.md.lines[item.start].box == dropped })
	if hasTilde && tildeLegend.MatchString(in.Body) {
		c.doubt("%s uses [~] for work in progress, but Ralph takes it for dropped and does not run it: write [-] instead.", in.name())
	}
}

// doubtTaskLikeHeadings is for boxes under headings that count up, where nothing tells whether those are tasks or groups.
func (c *checklist) doubtTaskLikeHeadings(in input) {
	sections := c.md.findSeries().sections
	hasOwnIDs := c.entries[0].ID != "" || c.entries[0].number != ""
	if len(sections) == 0 || hasOwnIDs || areMostlyOutside(c.items, sections) {
		return
	}
	first := sections[0].start
	c.doubt("%s: %q looks like a task, but each box under it is run as one; --format headings makes each section a task.", in.placeOf(first), oneLine(c.md.lines[first].content(), 60))
}

func newChecklist(in input, md *markdown, items []span) (*checklist, error) {
	if err := checkTaskCount(in.name(), len(items)); err != nil {
		return nil, err
	}
	c := &checklist{md: md, items: items}
	c.Format = Checklist
	c.entries = make([]entry, len(items))
	for i, item := range items {
		c.readItem(&c.entries[i], item)
	}
	// A missing [P] means nothing in a plan that does not follow Spec Kit.
	if !c.declaresOverlap {
		for i := range c.entries {
			c.entries[i].alone = false
		}
	}
	if err := c.addSurroundingText(in, md, items); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *checklist) readItem(e *entry, item span) {
	first := &c.md.lines[item.start]
	text := c.md.wrappedText(item.start)
	title := c.cutID(e, plainTitle(text))
	tags := specKitTags.FindString(title)
	e.Title = cmp.Or(title[len(tags):], oneLine(text, titleBudget))
	e.alone = !strings.Contains(tags, "[P]")
	if !e.alone {
		c.declaresOverlap = true
	}
	e.setState(first.itemState())
	_, e.Optional = first.item()
	e.Body = c.md.render(item)
	criteria, mentions := c.md.criteriaAndMentions(span{item.start + 1, item.end})
	e.Criteria = criteria
	e.mentions = append(inlineMentions(text), mentions...)
}

// cutID moves the id or number at the start of a title into the entry, and returns the rest.
func (c *checklist) cutID(e *entry, title string) string {
	if match := specKitID.FindStringSubmatch(title); match != nil {
		e.ID = match[1]
		c.declaresOverlap = true
		return title[len(match[0]):]
	}
	if match := ticketID.FindStringSubmatch(title); match != nil {
		e.ID = match[1]
		// Several lines may belong to one ticket.
		e.idMayRepeat = true
		return title[len(match[0]):]
	}
	if match := itemNumber.FindStringSubmatch(title); match != nil {
		e.number = match[1] + match[2]
		return match[3]
	}
	return title
}

// inlineMentions returns what "(depends on T001)" names in an item's text.
func inlineMentions(text string) []string {
	// The pattern is slow, and most items have no bracket.
	if !strings.Contains(text, "(") {
		return nil
	}
	if match := inlineDepend.FindStringSubmatch(text); match != nil {
		return []string{match[1]}
	}
	return nil
}

// changeToMark sets the task's own box whatever it holds, and the nested ones unless they are dropped.
func (c *checklist) changeToMark(index int, done bool) markChange {
	item := c.items[index]
	edits := c.md.lines[item.start].setBox(done)
	edits = append(edits, c.md.setBoxes(span{item.start + 1, item.end}, done)...)
	edits = append(edits, c.setOverview(item, done)...)
	return markChange{
		edits:       edits,
		isPlainSwap: c.md.swapsBoxesOnly(edits),
		place:       fmt.Sprintf(":%d", item.start+1),
		advice:      `write it as "- [ ] title"`,
	}
}
