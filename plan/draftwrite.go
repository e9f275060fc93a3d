package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// Write saves the draft under root, in slice order, and never over another plan.
// The format is PRD if it is "". For Specs, text is what they were split from.
// On an error nothing is left behind.
func (d Draft) Write(root string, format Format, text string) (Source, error) {
	src := Source{Root: root, Format: cmp.Or(format, PRD)}
	numbered, err := d.numbered(src)
	if err != nil {
		return Source{}, fmt.Errorf("cannot write the plan: %w", err)
	}
	src.Path, err = numbered.create(src, text)
	if err != nil {
		return Source{}, err
	}
	err = numbered.checkReadsBack(src)
	if err == nil && src.Format == Headings {
		err = createProgressIfMissing(root)
	}
	if err != nil {
		return Source{}, errors.Join(err, os.RemoveAll(src.Path))
	}
	return src, nil
}

// create writes the draft where its format is looked for, and returns the path.
func (d Draft) create(src Source, text string) (string, error) {
	switch src.Format {
	case PRD:
		return createFile(filepath.Join(src.Root, ".ralph", "prd.json"), string(d.JSON()))
	case Headings:
		return createFile(filepath.Join(src.Root, "PRD.md"), d.Markdown())
	case Checklist:
		return createFile(filepath.Join(src.Root, "PLAN.md"), d.checklist())
	case Specs:
		return createFolder(filepath.Join(src.Root, ".ralph", "specs"), d.specFiles(src.Root, text))
	default:
		return "", fmt.Errorf("a plan cannot be written as %q: use prd, headings, checklist or specs", src.Format)
	}
}

func createProgressIfMissing(root string) error {
	path := ProgressPath(root)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return textfile.Text{Body: emptyProgress}.Write(path)
}

// markdownID matches the ids that the Markdown formats read back as they are.
var markdownID = regexp.MustCompile(`^(?:US|Task)-\d+[a-z]?$`)

// numbered returns the draft with priorities in slice order, and with ids that the format can hold.
func (d Draft) numbered(src Source) (Draft, error) {
	needs, err := d.needs()
	if err != nil {
		return d, err
	}
	ids, err := d.idsFor(src)
	if err != nil {
		return d, err
	}
	d.UserStories = slices.Clone(d.UserStories)
	for i := range d.UserStories {
		s := &d.UserStories[i]
		s.ID = ids[i]
		s.Priority = i + 1
		s.DependsOn = nil
		for _, needed := range needs[i] {
			s.DependsOn = append(s.DependsOn, ids[needed])
		}
	}
	return d, nil
}

// idsFor returns the id of each story. If the format cannot hold one of the planner's, all are replaced.
func (d Draft) idsFor(src Source) ([]string, error) {
	var completed completedIndex
	if src.Format == Headings {
		record, err := openProgress(src.Root)
		if err != nil {
			return nil, err
		}
		completed = record.completed()
	}
	renumber := slices.ContainsFunc(d.UserStories, func(s Story) bool {
		return s.ID == "" || src.Format != PRD && !markdownID.MatchString(s.ID)
	})
	ids := make([]string, len(d.UserStories))
	for i, s := range d.UserStories {
		id := s.ID
		if src.Format == Specs {
			name, _ := shortSlug(s.Title)
			id = fmt.Sprintf("%03d-%s", i+1, cmp.Or(name, "task"))
		} else if renumber {
			id = fmt.Sprintf("Task-%03d", i+1)
		}
		ids[i] = idNotCompleted(Task{ID: id, Title: s.Title}, completed)
	}
	return ids, nil
}

// idNotCompleted adds a letter to a task's id if PROGRESS.md lists an earlier plan's
// task of the same id and title, which would make the new one count as done.
func idNotCompleted(t Task, completed completedIndex) string {
	base := strings.TrimRightFunc(t.ID, func(r rune) bool { return !isDigit(r) })
	for letter := 'b'; letter <= 'z' && completed.has(t); letter++ {
		t.ID = base + string(letter)
	}
	return t.ID
}

// specFiles returns the contents of a folder of specs by their names.
func (d Draft) specFiles(root, text string) map[string]string {
	made := origin{Name: d.ProjectName, Branch: d.BranchName}
	text = normalizeText(text)
	if text != "" {
		made.Digest = digest(text)
		made.FromTasks = text == tasksText(root)
	}
	// Strings and a bool always encode.
	originJSON, _ := json.MarshalIndent(made, "", "  ")
	files := map[string]string{OriginFile: string(originJSON) + "\n"}
	for _, s := range d.UserStories {
		files[s.ID+".md"] = s.spec()
	}
	return files
}

// checkReadsBack makes sure that no wording, such as a title that ends in "(done)", changed the plan.
func (d Draft) checkReadsBack(src Source) error {
	p, err := Load(src)
	if err != nil {
		return err
	}
	for _, s := range d.UserStories {
		same := func(t Task) bool { return t.ID == oneLine(s.ID, titleBudget) && t.Open() }
		if len(p.Tasks) != len(d.UserStories) || !slices.ContainsFunc(p.Tasks, same) {
			return fmt.Errorf("%q would not read back as one open task in the %s format: reword it, or use --format prd", s.Title, src.Format)
		}
	}
	return nil
}
