package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// checklist is a Markdown file whose top-level boxes are the tasks.
type checklist struct {
	reading
	in    input
	md    *markdown
	tasks []span
}

var (
	specKitID    = regexp.MustCompile(`^\[?(T\d{3,}[a-z]?)\]?(?:[:.]| -)? +`)
	ticketID     = regexp.MustCompile(`^\[?((?:Task|[A-Z]{1,10})-\d+(?:\.\d+)*[a-z]?)(?:\]:?|:| [-–—]) +`)
	itemNumber   = regexp.MustCompile(`^(?:(\d+(?:\.\d+)*)\.|(\d+(?:\.\d+)+)) +([A-Z].*)`)
	specKitTags  = regexp.MustCompile(`^(?:\[(?:P|US\d+)\] *)+`)
	inlineDepend = regexp.MustCompile(`(?i)\((?:depends on|blocked by):? ([^)]+)\)`)
)

func readChecklist(in input, md *markdown) (document, error) {
	tasks, aside := md.boxes()
	if len(tasks) == 0 {
		tasks, aside = aside, nil
	}
	if len(tasks) == 0 {
		if items := md.stageItems(); len(items) > 0 {
			return readStages(in, md, items), nil
		}
		return nil, fmt.Errorf(`%s %w: write each as "- [ ] title", or leave out --format`, in.name(), ErrNoPlan)
	}
	c := newChecklist(in, md, tasks)
	c.noticeLeftOut(in, md, aside, "read as criteria and go to the agent as notes; move them under another heading to run them")
	c.noticeUnclosed(in, md)
	return c, nil
}

func newChecklist(in input, md *markdown, tasks []span) *checklist {
	c := &checklist{in: in, md: md, tasks: tasks}
	c.Format, c.entries = Checklist, make([]entry, len(tasks))
	for i, s := range tasks {
		c.readItem(&c.entries[i], s)
	}
	for i := range c.entries {
		c.entries[i].alone = c.entries[i].alone && c.paced
	}
	md.surround(&c.reading, tasks)
	return c
}

func (c *checklist) readItem(e *entry, s span) {
	l := &c.md.lines[s.start]
	text := c.md.wrapped(s.start)
	title := plainTitle(text)
	if m := specKitID.FindStringSubmatch(title); m != nil {
		e.ID, title, c.paced = m[1], title[len(m[0]):], true
	} else if m := ticketID.FindStringSubmatch(title); m != nil {
		// Several lines may belong to one ticket.
		e.ID, title, e.reusable = m[1], title[len(m[0]):], true
	} else if m := itemNumber.FindStringSubmatch(title); m != nil {
		e.number, title = m[1]+m[2], m[3]
	}
	tags := specKitTags.FindString(title)
	e.Title = cmp.Or(title[len(tags):], oneLine(text, titleBudget))
	e.alone = !strings.Contains(tags, "[P]")
	c.paced = c.paced || !e.alone
	if strings.Contains(text, "(") {
		if m := inlineDepend.FindStringSubmatch(text); m != nil {
			e.mentions = append(e.mentions, m[1])
		}
	}
	e.setState(l.itemState())
	_, e.Optional = l.item()
	e.Body = c.md.render(s)
	c.md.describe(e, span{s.start + 1, s.end})
}

func (c *checklist) mark(i int, done bool) error {
	return rewrite(c.in.file(), c.in.Text, c.md.tick(c.tasks[i], done))
}
