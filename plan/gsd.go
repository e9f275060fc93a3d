package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// gsd is a plan of GSD, whose tasks are <task> elements. GSD has no mark for one task: a plan is
// done once it has a summary beside it. Until then the state is kept in PROGRESS.md.
type gsd struct {
	parsedPlan
	// summaryPath is "" for a plan whose name leads to no summary, and summary is nil until there is one.
	summaryPath string
	summary     *textfile.Text
}

// ownSummaryLine tells a summary that Ralph may remove again from one that holds somebody's notes.
const ownSummaryLine = "Ralph finished these tasks. PROGRESS.md has its notes on each."

var (
	// The elements hold code and Markdown as they are, so they are not well-formed XML.
	statusAttribute = regexp.MustCompile(`\bstatus=["']([^"']*)`)
	anyTag          = regexp.MustCompile(`</?(?:automated|manual|human)>`)
)

func opensTask(l *line) bool {
	return strings.HasPrefix(l.afterLead(), "<task>") || strings.HasPrefix(l.afterLead(), "<task ")
}

// taskElements returns the lines of each <task>. Only the first has to stand outside code,
// since a fence inside an element confuses a Markdown parser about all that follows.
func (md *markdown) taskElements() []span {
	var elements []span
	inList := false
	for i := 0; i < len(md.lines); i++ {
		l := &md.lines[i]
		inList = inList || !l.literal && (opensTask(l) || l.afterLead() == "<tasks>")
		if !inList || !opensTask(l) {
			continue
		}
		end := i + 1
		for end < len(md.lines) && !strings.HasSuffix(md.lines[end-1].text, "</task>") && !opensTask(&md.lines[end]) {
			end++
		}
		elements = append(elements, span{i, end})
		i = end - 1
	}
	return elements
}

// hasTaskElements is false of a prompt that merely wraps its request in <task>.
func (md *markdown) hasTaskElements() bool {
	return slices.ContainsFunc(md.taskElements(), func(element span) bool {
		text := md.verbatim(element)
		return elementText(text, "name") != "" || elementText(text, "action") != ""
	})
}

// elementText returns what the first element of a name holds, or "".
func elementText(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inside, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(inside)
}

func readGSD(in input, md *markdown) (document, error) {
	elements := md.taskElements()
	if len(elements) == 0 {
		return nil, fmt.Errorf("%s %w: it needs <task> elements, or leave out --format", in.name(), ErrNoPlan)
	}
	if err := checkTaskCount(in.name(), len(elements)); err != nil {
		return nil, err
	}
	g := &gsd{summaryPath: gsdSummaryPath(in.file())}
	g.Format = GSD
	g.usesProgressFile = true
	if g.summaryPath != "" {
		var err error
		g.summary, err = in.readCompanion(g.summaryPath)
		if err != nil {
			return nil, err
		}
		g.companions = []string{g.summaryPath}
	}
	g.entries = make([]entry, len(elements))
	for i, element := range elements {
		g.entries[i] = g.elementEntry(md.verbatim(element))
	}
	before := md.verbatim(span{0, elements[0].start})
	after := md.verbatim(span{elements[len(elements)-1].end, len(md.lines)})
	// <output> tells the agent to write the summary, which would mark every task at once.
	after, _, _ = strings.Cut(after, "<output>")
	g.Context = paragraphs(strings.TrimSuffix(before, "<tasks>"), strings.TrimPrefix(after, "</tasks>"))
	return g, nil
}

func (g *gsd) elementEntry(text string) entry {
	e := entry{Task: Task{Body: text, Done: g.summary != nil}, alone: true}
	opening, inside, _ := strings.Cut(text, ">")
	name := cmp.Or(elementText(text, "name"), elementText(text, "n"), elementText(text, "title"))
	e.Title = oneLine(name, titleBudget)
	if name == "" {
		e.Title = firstLine(cmp.Or(elementText(text, "what-built"), elementText(text, "decision"), elementText(text, "action"), inside, "Untitled"))
	}
	if kind, _, size := classifyHeading(e.Title); kind == taskHeading {
		e.Title = cmp.Or(strings.TrimLeft(e.Title[size:], titleSeparators), e.Title)
	}
	for _, part := range []string{"done", "acceptance_criteria", "verify"} {
		if criterion := elementText(text, part); criterion != "" {
			e.Criteria = append(e.Criteria, strings.TrimSpace(anyTag.ReplaceAllString(criterion, "")))
		}
	}
	if status := statusAttribute.FindStringSubmatch(opening); status != nil && !e.Done {
		said, _ := readStatus(status[1])
		e.setState(said)
	}
	if strings.Contains(opening, "checkpoint:") && e.Open() && len(g.Notices) == 0 {
		g.notice("%q is a checkpoint for a person, and runs as a task; --pause-between-tasks lets you look first.", e.Title)
	}
	return e
}

// gsdSummaryPath turns 01-02-PLAN.md into 01-02-SUMMARY.md.
func gsdSummaryPath(planPath string) string {
	number, isPlan := strings.CutSuffix(filepath.Base(planPath), "PLAN.md")
	if !isPlan {
		return ""
	}
	return filepath.Join(filepath.Dir(planPath), number+"SUMMARY.md")
}

// changeToMark writes the summary with the last task, and removes Ralph's own when a task is reopened.
func (g *gsd) changeToMark(index int, done bool) markChange {
	change := markChange{inProgressFile: true, advice: "to run a finished plan of GSD again, move its summary away"}
	switch {
	case g.summaryPath == "":
	case !done && g.summary != nil && strings.Contains(g.summary.Body, ownSummaryLine):
		change.companion = &companion{path: g.summaryPath}
	case done && g.summary == nil && g.isLastOpen(index):
		change.companion = &companion{g.summaryPath, &textfile.Text{Body: g.summaryText()}}
	}
	return change
}

func (g *gsd) isLastOpen(index int) bool {
	isOpen := func(e entry) bool { return !e.Done }
	return !slices.ContainsFunc(g.entries[:index], isOpen) && !slices.ContainsFunc(g.entries[index+1:], isOpen)
}

func (g *gsd) summaryText() string {
	var text strings.Builder
	text.WriteString("# Summary\n\n" + ownSummaryLine + "\n\n")
	for i := range g.entries {
		text.WriteString("- " + completedText(g.entries[i].Task) + "\n")
	}
	return text.String()
}
