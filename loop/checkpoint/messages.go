package checkpoint

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// The trailers that tie a commit to its run.
const (
	runTrailer       = "Ralph-Run"
	taskTrailer      = "Ralph-Task"
	iterationTrailer = "Ralph-Iteration"
)

const titleLength = 70

// Messages words a run's commits.
type Messages struct {
	Run string
	// BranchPrefix and Template are the settings branchPrefix and commitMessage.
	BranchPrefix, Template string
}

// Subject starts a text with the word that the run's branches start with.
func (m Messages) Subject(text string) string {
	return cmp.Or(strings.Trim(m.BranchPrefix, "/-_"), "ralph") + ": " + text
}

// Iteration describes the checkpoint of a task's present iteration, among so many tasks.
func (m Messages) Iteration(t event.Task, total int, summary string) event.Checkpoint {
	text := fmt.Sprintf("task %d/%d iter %d - %s", t.Number, total, t.Iteration, phrase.Line(summary, titleLength))
	return event.Checkpoint{Kind: event.AtIteration, Task: t.ID, Iteration: t.Iteration, Subject: m.Subject(text), Tokens: t.Tokens.Counted(), Bill: t.Tokens.Bill()}
}

// setAside describes the checkpoint that ends an attempt at a task.
func (m Messages) setAside(t event.Task) event.Checkpoint {
	text := fmt.Sprintf("task %d set aside - %s", t.Number, phrase.Line(t.Title, titleLength))
	return event.Checkpoint{Kind: event.AtAside, Task: t.ID, Subject: m.Subject(text)}
}

// ForTask is the message of a finished task's commit. The agent's summary is its body.
func (m Messages) ForTask(t event.Task, total int) string {
	text := fmt.Sprintf("task %d/%d complete - %s", t.Number, total, phrase.Line(t.Title, titleLength))
	return m.fill(m.Subject(text), t, total)
}

// forBranch is the message of a commit on the branch that is no task's.
func (m Messages) forBranch(subject, title string) string {
	return m.fill(subject, event.Task{TaskSpec: event.TaskSpec{Title: title}}, 0)
}

// fill puts a commit's facts into the user's template.
func (m Messages) fill(subject string, t event.Task, total int) string {
	text := strings.NewReplacer(
		"{subject}", harmless(subject),
		"{title}", harmless(phrase.Line(t.Title, titleLength)),
		"{id}", t.ID,
		"{number}", strconv.Itoa(t.Number),
		"{total}", strconv.Itoa(total),
	).Replace(m.Template)
	return strings.TrimSpace(strings.TrimSpace(text)+"\n\n"+body(t.Summary)) + m.trailers(t.ID, t.Iteration)
}

// private is the message of a commit that is on no branch, and so need not follow the user's template.
func (m Messages) private(subject, task string, iteration int) string {
	return subject + m.trailers(task, iteration)
}

func (m Messages) trailers(task string, iteration int) string {
	text := fmt.Sprintf("\n\n%s: %s\n", runTrailer, m.Run)
	if task != "" {
		text += fmt.Sprintf("%s: %s\n%s: %d\n", taskTrailer, trailerValue(task), iterationTrailer, iteration)
	}
	return text
}

// trailerValue makes a task's id one line, whatever the plan has in it.
func trailerValue(id string) string { return phrase.Line(id, len(id)) }

// closingWords are what makes GitHub close an issue when a commit is merged.
var closingWords = regexp.MustCompile(`(?i)\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?)\s+(\S*#\d|gh-\d|https?://)`)

// harmless keeps a title from closing an issue, and from ending in a full stop, which commit linters refuse and no agent could mend.
func harmless(title string) string {
	return inert(strings.TrimRight(title, "."))
}

// skipsCI is what makes a forge skip its checks for a commit.
var skipsCI = regexp.MustCompile(`(?i)\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]`)

// inert keeps text in a commit's message from giving a forge orders.
func inert(text string) string {
	return skipsCI.ReplaceAllString(closingWords.ReplaceAllString(text, "$1 issue $2"), "($1)")
}

const (
	bodyWidth = 72
	bodyLines = 60
)

// meansSomething matches the start of a line that git or a commit linter would read as a trailer, a comment or the start of a patch.
var meansSomething = regexp.MustCompile(`(?m)^([\w-]+:\s|BREAKING CHANGE|#|---|diff -|Index: )`)

// body makes an agent's summary the body of a commit's message. It is wrapped, since commit linters refuse long lines.
func body(summary string) string {
	wrapped := ansi.Wrap(inert(strings.TrimSpace(summary)), bodyWidth, "")
	lines := strings.Split(meansSomething.ReplaceAllString(wrapped, " $1"), "\n")
	if len(lines) > bodyLines {
		lines = append(lines[:bodyLines], "…")
	}
	return strings.Join(lines, "\n")
}
