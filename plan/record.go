package plan

import (
	"cmp"
	"fmt"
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
	// Proof says what the task's tests do without its change, or is "".
	Proof string
	// ForPerson are the criteria that only a person can judge.
	ForPerson       []string
	Findings, Files []string
	Iterations      int
	Tokens          int64
	// TokensUnknown says that the agent has not reported all that it used.
	TokensUnknown bool
	// Billed is what the tokens have cost, with its unit, or "".
	Billed string
	Time   time.Time
	// DoneCount and Total are the plan's tasks, this one counted.
	DoneCount, Total int
}

const (
	statusMarker = "<!-- ralph:status -->"

	remarkBudget = 1000
	maxListItems = 30
)

// Record writes an entry into PROGRESS.md: the status, ## Completed, the
// learnings and the log, whose detail is "minimal", "standard" or "full".
// A progress.txt beside a prd.json gets the entry too.
func Record(src Source, p *Plan, e Entry, verbosity string) error {
	file, err := openProgress(src.Root)
	if err != nil {
		return err
	}
	file.setStatus(e.status(p))
	if e.Done {
		remark := ""
		if e.Unverified {
			remark = unverifiedRemark
		}
		file.setCompleted(e.Task, true, remark)
	}
	file.addLearnings(e.Learnings)
	file.add(logSection, "### "+e.heading()+"\n\n"+e.details(verbosity))
	if !strings.Contains(file.file.Body, lintNote) {
		file.newSections += "\n" + lintNote + "\n"
	}
	if err := file.save(); err != nil {
		return err
	}
	return appendToProgressTxt(src, e, verbosity)
}

// RecordReopening takes an entry's task off ## Completed, and brings the status up to date.
// The log stays as it is, and so does a PROGRESS.md that Ralph has not written to.
func RecordReopening(src Source, p *Plan, e Entry) error {
	file, err := openProgress(src.Root)
	if err != nil {
		return err
	}
	if !strings.Contains(file.file.Body, statusMarker) {
		return nil
	}
	file.setStatus(e.status(p))
	file.setCompleted(e.Task, false, "")
	return file.save()
}

func (e Entry) status(p *Plan) string {
	planName := cmp.Or(escapeListItem(p.Name, titleBudget), "Plan")
	return fmt.Sprintf("%s: %d of %d tasks done", planName, e.DoneCount, e.Total)
}

// setStatus replaces Ralph's own line under ## Status, or adds it.
func (p *progress) setStatus(status string) {
	item := "- " + status + " " + statusMarker
	for _, i := range p.items(statusSection) {
		if l := &p.md.lines[i]; strings.HasSuffix(l.text, statusMarker) {
			p.edits = append(p.edits, edit{l.start, l.end(), item})
			return
		}
	}
	p.add(statusSection, item)
}

func (e Entry) heading() string {
	// Linters want no heading to end like a sentence.
	return strings.TrimRight(e.Time.Format("2006-01-02 15:04")+" · "+completedText(e.Task), " .,;:!。，；：！")
}

// details is the list under the entry's heading in the log.
func (e Entry) details(verbosity string) string {
	tokens := humanize.Comma(e.Tokens)
	if e.TokensUnknown {
		tokens = "unknown"
	}
	cost := fmt.Sprintf("iterations: %d, tokens: %s", e.Iterations, tokens)
	if e.Billed != "" {
		cost += ", billed: " + e.Billed
	}
	lines := []string{fmt.Sprintf("- %s (%s)", e.result(), cost)}
	lines = appendLogItems(lines, "Reason", e.Reason)
	lines = appendLogItems(lines, "For a person to check", e.ForPerson...)
	if verbosity != "minimal" {
		lines = appendLogItems(lines, "Summary", e.Summary)
		lines = appendLogItems(lines, "Checks", strings.Join(e.Checks, ", "))
		lines = appendLogItems(lines, "Proof", e.Proof)
		lines = appendLogItems(lines, "Review", e.ReviewNotes...)
		lines = appendLogItems(lines, "Finding", e.Findings...)
	}
	if verbosity == "full" {
		lines = appendLogItems(lines, "File", e.Files...)
		lines = appendLogItems(lines, "Learnt", e.Learnings...)
	}
	return strings.Join(lines, "\n")
}

func (e Entry) result() string {
	switch {
	case !e.Done:
		return "Failed"
	case e.Unverified:
		return "Done, unverified"
	default:
		return "Done"
	}
}

// appendLogItems adds a labelled line for each text that is not empty, up to maxListItems.
func appendLogItems(lines []string, label string, texts ...string) []string {
	for i, text := range texts {
		if i == maxListItems {
			return append(lines, fmt.Sprintf("- %s: and %d more", label, len(texts)-i))
		}
		if escaped := escapeListItem(text, remarkBudget); escaped != "" {
			lines = append(lines, "- "+label+": "+escaped)
		}
	}
	return lines
}
