package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// ErrNoPlan is wrapped by the error for a file that is empty or has no task markup.
var ErrNoPlan = errors.New("has no tasks")

// document is a plan in one of the formats.
type document interface {
	// contents is what the format read, with its entries in the file's order.
	contents() *reading
	// mark records that the entry at index is done, or takes that back.
	mark(index int, done bool) error
}

// reading is a plan before its ids, dependencies and order are settled.
type reading struct {
	Plan
	entries []entry
	// paced says that the plan itself tells which tasks may overlap.
	paced bool
	// keptInProgress says that some entries have no place for a mark but PROGRESS.md.
	keptInProgress bool
}

func (r *reading) contents() *reading { return r }

func (r *reading) notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// entry is a task as its format read it. Its ID is "" if the file gives none.
type entry struct {
	Task
	// needs names dependencies that must exist. mentions is free text that may name some.
	needs, mentions []string
	// number is what the file counts it as, if that is not its ID.
	number   string
	priority float64
	// section tells groups of tasks apart. Tasks that are next to each other in
	// one section may overlap, unless one is alone.
	section int
	alone   bool
	// reusable says that the same ID in another section is no mistake.
	reusable bool
	// marked says that the plan alone keeps its state, whatever PROGRESS.md lists.
	marked bool
}

// input is the text of a plan and where it came from.
type input struct {
	Source
	textfile.Text
}

// Load reads a plan. A missing file wraps fs.ErrNotExist.
func Load(src Source) (*Plan, error) {
	doc, err := open(src)
	if err != nil {
		return nil, err
	}
	r := doc.contents()
	if r.Tasks, err = r.schedule(); err != nil {
		return nil, fmt.Errorf("%s: %w", src.name(), err)
	}
	p := r.Plan
	p.Path = src.file()
	p.Context = clip(p.Context, contextBudget)
	if p.Name = oneLine(p.Name, titleBudget); p.Name == "" {
		p.Name = cmp.Or(stem(p.Path), p.Tasks[0].Title)
	}
	if p.Path != "" && p.Format != Specs {
		p.Siblings = siblings(src)
	}
	return &p, nil
}

// Mark records that a task is done, or takes that back, wherever its format
// keeps that. It reads the plan anew and changes only the bytes that must change.
func Mark(src Source, id string, done bool) error {
	doc, err := open(src)
	if err != nil {
		return err
	}
	entries := doc.contents().entries
	i := slices.IndexFunc(entries, func(e entry) bool { return e.ID == id })
	switch {
	case i < 0:
		return fmt.Errorf("%s no longer has the task %q: put it back, or run the plan again as it is now", src.name(), id)
	case !done && !entries[i].Done:
		return nil
	case src.Path == "":
		return setCompleted(src.Root, entries[i].Task, done)
	}
	return doc.mark(i, done)
}

func open(src Source) (document, error) {
	doc, err := detect(src)
	if err != nil {
		return nil, err
	}
	r := doc.contents()
	if len(r.entries) > MaxTasks {
		return nil, fmt.Errorf("%s has %d tasks, and the limit is %d: split it up", src.name(), len(r.entries), MaxTasks)
	}
	if err := r.identify(); err != nil {
		return nil, fmt.Errorf("%s: %w", src.name(), err)
	}
	if src.Path == "" || r.Format == Prose || r.Format == Headings || r.keptInProgress {
		return doc, r.readCompleted(src.Root)
	}
	return doc, nil
}

func detect(src Source) (document, error) {
	in := input{Source: src}
	if src.Path == "" {
		in.Format = cmp.Or(in.Format, Prose)
		in.Body = strings.TrimPrefix(src.Text, "\uFEFF")
	} else {
		info, err := os.Stat(src.file())
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s: %w: check the path, or write a plan with `ralph plan`", src.name(), fs.ErrNotExist)
		case err != nil:
			return nil, err
		case info.IsDir() && (src.Format == "" || src.Format == Specs):
			return readSpecs(src)
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder, which can only hold specs: name a file, or leave out --format", src.name())
		}
		if in.Text, err = textfile.Read(src.file()); err != nil {
			return nil, err
		}
	}
	if strings.TrimSpace(in.Body) == "" {
		return nil, fmt.Errorf("%s %w: it is empty; write what should be done", src.name(), ErrNoPlan)
	}
	switch in.Format {
	case "":
		if holdsData(in) {
			return readPRD(in)
		}
		return detectMarkdown(in)
	case PRD:
		return readPRD(in)
	case Checklist:
		return readChecklist(in, parseMarkdown(in.Body))
	case Headings:
		md := parseMarkdown(in.Body)
		sections := md.taskSections()
		if len(sections) == 0 {
			sections = md.evenSections()
		}
		return readHeadings(in, md, sections)
	case Prose:
		// A run pins the format that was detected, and still has to say why it is prose.
		if doc, err := detectMarkdown(in); err == nil && in.Path != "" && !holdsData(in) && doc.contents().Format == Prose {
			return doc, nil
		}
		return readProse(in), nil
	case Specs:
		return nil, fmt.Errorf("%s is not a folder of specs: name a folder, or leave out --format", src.name())
	default:
		return nil, fmt.Errorf("%s cannot be read as %q: use prd, checklist, headings, specs or prose", src.name(), in.Format)
	}
}

func detectMarkdown(in input) (document, error) {
	md := parseMarkdown(in.Body)
	if sections := md.taskSections(); len(sections) > 0 {
		return readHeadings(in, md, sections)
	}
	if tasks, _ := md.boxes(); len(tasks) > 0 {
		return readChecklist(in, md)
	}
	if in.Discovered && !strings.EqualFold(filepath.Base(in.Path), "tasks") {
		return nil, fmt.Errorf("%s %w: name it with --file to run it all the same", in.name(), ErrNoPlan)
	}
	if items := md.stageItems(); len(items) > 0 {
		return readStages(in, md, items), nil
	}
	doc := readProse(in)
	doc.notice("%s has no task list, so it is read as prose: the whole file is the task. For separate tasks, write each as \"- [ ] title\".", in.name())
	doc.noticeUnclosed(in, md)
	return doc, nil
}
