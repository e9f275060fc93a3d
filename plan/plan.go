// Package plan reads plans in every format that Ralph knows, marks their tasks,
// and keeps PROGRESS.md. It never runs git, and of Ralph's packages it imports
// only config/textfile.
//
// Load picks a format (detect.go), has that format's reader turn the text into entries, and
// orders them (order.go). Each reader has a file of its name, and builds on markdown.go,
// frontmatter.go or node.go. What a reader is unsure of becomes a doubt (doubt.go). Mark asks
// the same reader for a change, and saves that only if it reads back as asked (mark.go).
package plan

import (
	"path/filepath"
	"strings"
)

// Format is the way a plan is written.
type Format string

// The formats that Load reads.
const (
	PRD       Format = "prd" // JSON or YAML
	Checklist Format = "checklist"
	Headings  Format = "headings"
	Specs     Format = "specs"
	Prose     Format = "prose"
	Table     Format = "table"
	Backlog   Format = "backlog" // a folder of Backlog.md's tasks
	BMAD      Format = "bmad"
	Cursor    Format = "cursor"
	GSD       Format = "gsd"
)

// The formats of trackers, whose plans come from Assemble.
const (
	GitHub   Format = "github"
	Beads    Format = "beads"
	Command  Format = "command"  // the user's own, for any other tracker
	Feedback Format = "feedback" // a pull request's review threads and failed checks
)

// IsTracked says that a plan of this format is in a tracker, and in no file or text.
func (f Format) IsTracked() bool { return f == GitHub || f == Beads || f == Command || f == Feedback }

// IsFolder says that a plan of this format is a folder with a file for each task.
func (f Format) IsFolder() bool { return f == Specs || f == Backlog }

// What goes into a prompt is bounded, in bytes. The agent can read the rest itself.
const (
	contextBudget = 8 << 10
	sectionBudget = 4 << 10
	titleBudget   = 200
)

// Task is one piece of work.
type Task struct {
	// ID is the file's own id, or else is made from the title. It survives marking and reordering.
	ID    string
	Title string
	// Body is everything the plan says of the task, its criteria included, without any done mark.
	Body     string
	Criteria []string
	// DependsOn holds the IDs of the tasks that must be done first.
	DependsOn []string
	// PartOf holds the IDs of a tracker's epics that the task is in, the nearest first.
	PartOf []string
	// Wave orders tasks that run side by side: a task may start when none of a
	// lower Wave is unfinished. It never falls along Plan.Tasks.
	Wave int
	// Rank is the task's place by priority alone, with ties in the file's order. Of
	// the tasks that may start, the one of the lowest Rank goes first.
	Rank int
	// Gates are the scripts that the task names as ralph_verify(NAME).
	Gates []string

	Done, Dropped, Optional bool
}

// Open says that the task is still to be run.
func (t Task) Open() bool { return !t.Done && !t.Dropped }

// Plan is a plan as it stood when it was loaded.
type Plan struct {
	Format Format
	// Path is the absolute file or folder, or "" for text.
	Path         string
	Name, Branch string
	// Context is the plan's preamble and notes.
	Context string
	// Commands are the checks that the plan lists for all its tasks, as under "Validation Commands".
	Commands []string
	// Siblings are the documents that go with the plan, relative to the root.
	Siblings []string
	// Notices are what the user should know before any token is spent.
	Notices []string
	// Doubts are the notices which say that this reading leaves out or overrides something
	// that looks like state. The user has to agree to such a reading before it is run.
	Doubts []string
	// Tasks are in the order in which they would run if none were done. Marks never
	// change that order, so a task keeps its number. RunOrder says what runs next.
	Tasks []Task

	// companions are the other files that hold tasks or marks.
	companions []string
	// ownContext and background make up Context. They come from the plan itself, and from its siblings.
	ownContext, background string
}

// StandFor makes a plan that was read from a copy of another's Files take that plan's place and surroundings.
func (p *Plan) StandFor(original *Plan) {
	p.Path = original.Path
	p.Siblings = original.Siblings
	p.setBackground(original.background)
}

func (p *Plan) setBackground(text string) {
	p.background = text
	p.Context = paragraphs(p.ownContext, text)
}

// OpenTasks counts the tasks that are still to run.
func (p *Plan) OpenTasks() int {
	count := 0
	for i := range p.Tasks {
		if p.Tasks[i].Open() {
			count++
		}
	}
	return count
}

// Files returns the absolute path of every file that holds the plan or its
// marks, existing or not. PROGRESS.md is not among them.
func (p *Plan) Files() []string {
	if p.Path == "" {
		return nil
	}
	files := []string{p.Path}
	if p.Format.IsFolder() {
		files = []string{filepath.Join(p.Path, OriginFile)}
	} else if txt := progressTxtPath(p.Path); txt != "" {
		files = append(files, txt)
	}
	return append(files, p.companions...)
}

// GatesIn returns the NAMEs of every ralph_verify(NAME) in text, each once.
func GatesIn(text string) []string {
	const maxNameSize = 100
	var names []string
	seen := map[string]bool{}
	for {
		_, afterOpening, found := strings.Cut(text, "ralph_verify(")
		if !found {
			return names
		}
		text = afterOpening
		name, _, closed := strings.Cut(prefix(text, maxNameSize), ")")
		name = strings.Trim(name, " \"'`")
		// A name such as <script> is a placeholder in instructions.
		if closed && name != "" && !strings.ContainsAny(name, "\n(<") && !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
}
