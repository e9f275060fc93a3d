package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Entry is how the work on one task ended.
type Entry struct {
	Task             Task
	Done, Unverified bool
	Summary          string
	// Reason is why the task failed.
	Reason                         string
	Learnings, Checks, ReviewNotes []string
	// ForPerson are the criteria that only a person can judge.
	ForPerson       []string
	Findings, Files []string
	Iterations      int
	Tokens          int64
	Time            time.Time
	// DoneCount and Total are the plan's tasks, this one counted.
	DoneCount, Total int
}

const (
	statusMarker = "<!-- ralph:status -->"

	learningsBudget = 2 << 10
	learningBudget  = 400
	remarkBudget    = 1000
	mostInList      = 30
)

// Record writes an entry into PROGRESS.md: the status, ## Completed, the
// learnings and the log, whose detail is "minimal", "standard" or "full".
// A progress.txt beside a prd.json gets the entry too.
func Record(src Source, p *Plan, e Entry, verbosity string) error {
	file, err := openProgress(src.Root)
	if err != nil {
		return err
	}
	file.setStatus(fmt.Sprintf("%s: %d of %d tasks done", escapeListItem(cmp.Or(p.Name, "Plan"), titleBudget), e.DoneCount, e.Total))
	if e.Done {
		remark := ""
		if e.Unverified {
			remark = unverifiedRemark
		}
		file.setCompleted(e.Task, true, remark)
	}
	file.learn(e.Learnings)
	file.add(logSection, "### "+e.heading()+"\n\n"+e.details(verbosity))
	if err := file.save(); err != nil {
		return err
	}
	return appendToJournal(src, e, verbosity)
}

func (p *progress) setStatus(status string) {
	status = "- " + status + " " + statusMarker
	for _, i := range p.items(statusSection) {
		if l := &p.md.lines[i]; strings.HasSuffix(l.text, statusMarker) {
			p.edits = append(p.edits, edit{l.start, l.start + len(l.text), status})
			return
		}
	}
	p.add(statusSection, status)
}

// learn adds the learnings. One that is learnt again moves to the end, where the newest are.
func (p *progress) learn(learnings []string) {
	known := map[string]int{}
	for _, i := range p.items(learningsSection) {
		known[slug(p.md.wrappedText(i))] = i
	}
	var lines []string
	seen := map[string]bool{"": true}
	for _, learning := range learnings {
		text := escapeListItem(learning, learningBudget)
		key := slug(text)
		i, again := known[key]
		if seen[key] || again && (p.md.lines[i].text != "- "+text || p.md.itemEnd(i) > i+1) {
			continue
		}
		if again {
			p.remove(i)
		}
		seen[key], lines = true, append(lines, "- "+text)
	}
	if len(lines) > 0 {
		p.add(learningsSection, strings.Join(lines, "\n"))
	}
}

// Learnings returns the newest learnings of PROGRESS.md that fit a fixed size, oldest first.
func Learnings(root string) ([]string, error) {
	p, err := openProgress(root)
	if err != nil {
		return nil, err
	}
	var kept []string
	seen, size := map[string]bool{"": true}, 0
	for _, i := range slices.Backward(p.items(learningsSection)) {
		text := oneLine(strings.TrimPrefix(p.md.wrappedText(i), `\`), learningBudget)
		if seen[slug(text)] {
			continue
		}
		if size += len("- \n") + len(text); size > learningsBudget {
			break
		}
		seen[slug(text)], kept = true, append(kept, text)
	}
	slices.Reverse(kept)
	return kept, nil
}

func (e Entry) heading() string {
	return e.Time.Format("2006-01-02 15:04") + " · " + completedText(e.Task)
}

func (e Entry) details(verbosity string) string {
	result := "Failed"
	if e.Done {
		result = "Done"
	}
	if e.Done && e.Unverified {
		result = "Done, unverified"
	}
	lines := []string{fmt.Sprintf("- %s (iterations: %d, tokens: %s)", result, e.Iterations, humanize.Comma(e.Tokens))}
	list := func(label string, texts ...string) {
		for i, text := range texts {
			if i == mostInList {
				lines = append(lines, fmt.Sprintf("- %s: and %d more", label, len(texts)-i))
				break
			}
			if text = escapeListItem(text, remarkBudget); text != "" {
				lines = append(lines, "- "+label+": "+strings.TrimPrefix(text, `\`))
			}
		}
	}
	list("Reason", e.Reason)
	list("For a person to check", e.ForPerson...)
	if verbosity != "minimal" {
		list("Summary", e.Summary)
		list("Checks", strings.Join(e.Checks, ", "))
		list("Review", e.ReviewNotes...)
		list("Finding", e.Findings...)
	}
	if verbosity == "full" {
		list("File", e.Files...)
		list("Learnt", e.Learnings...)
	}
	return strings.Join(lines, "\n")
}
