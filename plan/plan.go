// Package plan reads plans in every format that Ralph knows, marks their tasks,
// and keeps PROGRESS.md. It never runs git, and of Ralph's packages it imports
// only config/textfile.
package plan

import (
	"path/filepath"
	"slices"
	"strings"
)

// Format is the way a plan is written.
type Format string

// The formats. GitHub is read by the package github, and never by Load.
const (
	PRD       Format = "prd" // JSON or YAML
	Checklist Format = "checklist"
	Headings  Format = "headings"
	Specs     Format = "specs"
	Prose     Format = "prose"
	GitHub    Format = "github"
)

// MaxTasks is the most tasks that a plan may hold.
const MaxTasks = 100_000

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
	// Wave orders tasks that run side by side: a task may start when none of a
	// lower Wave is unfinished. It never falls along Plan.Tasks.
	Wave int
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
	// Siblings are the documents that go with the plan, relative to the root.
	Siblings []string
	// Notices are what the user should know before any token is spent.
	Notices []string
	// Tasks are in the order they would run, done ones included.
	Tasks []Task

	specFiles []string
}

// OpenTasks counts the tasks that are still to run.
func (p *Plan) OpenTasks() (n int) {
	for i := range p.Tasks {
		if p.Tasks[i].Open() {
			n++
		}
	}
	return n
}

// Files returns the absolute path of every file that holds the plan or its
// marks, existing or not. PROGRESS.md is not among them.
func (p *Plan) Files() []string {
	switch {
	case p.Path == "":
		return nil
	case p.Format == Specs:
		files := []string{filepath.Join(p.Path, OriginFile)}
		for _, spec := range p.specFiles {
			files = append(append(files, spec), doneFiles(spec)...)
		}
		return files
	case journalPath(p.Path) != "":
		return []string{p.Path, journalPath(p.Path)}
	}
	return []string{p.Path}
}

// Waves returns the open tasks in the groups that could run side by side.
func (p *Plan) Waves() [][]Task {
	var waves [][]Task
	after := map[string]int{}
	floor, wave := 0, 0
	for _, t := range p.Tasks {
		if !t.Open() {
			continue
		}
		if t.Wave != wave {
			floor, wave = len(waves), t.Wave
		}
		at := floor
		for _, id := range t.DependsOn {
			at = max(at, after[id])
		}
		if at == len(waves) {
			waves = append(waves, nil)
		}
		waves[at] = append(waves[at], t)
		after[t.ID] = at + 1
	}
	return waves
}

// GatesIn returns the NAMEs of every ralph_verify(NAME) in text, each once.
func GatesIn(text string) []string {
	var names []string
	for {
		var found bool
		if _, text, found = strings.Cut(text, "ralph_verify("); !found {
			return names
		}
		name, _, closed := strings.Cut(text[:min(len(text), 100)], ")")
		name = strings.Trim(name, " \"'`")
		if closed && name != "" && !strings.ContainsAny(name, "\n(<") && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
}
