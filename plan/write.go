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
	d, err := d.numbered(src)
	if err != nil {
		return Source{}, fmt.Errorf("cannot write the plan: %w", err)
	}
	switch src.Format {
	case PRD:
		src.Path, err = createFile(filepath.Join(root, ".ralph", "prd.json"), string(d.JSON()))
	case Headings:
		src.Path, err = createFile(filepath.Join(root, "PRD.md"), d.Markdown())
	case Checklist:
		src.Path, err = createFile(filepath.Join(root, "PLAN.md"), d.checklist())
	case Specs:
		src.Path, err = createFolder(filepath.Join(root, ".ralph", "specs"), d.specFiles(root, text))
	default:
		err = fmt.Errorf("a plan cannot be written as %q: use prd, headings, checklist or specs", format)
	}
	if err != nil {
		return Source{}, err
	}
	err = d.readsBack(src)
	if _, missing := os.Stat(ProgressPath(root)); err == nil && missing != nil && src.Format == Headings {
		err = textfile.Text{Body: emptyProgress}.Write(ProgressPath(root))
	}
	if err != nil {
		return Source{}, errors.Join(err, os.RemoveAll(src.Path))
	}
	return src, nil
}

var markdownID = regexp.MustCompile(`^(?:US|Task)-\d+[a-z]?$`)

// numbered returns the draft with priorities in slice order, and with ids that the format can hold.
func (d Draft) numbered(src Source) (Draft, error) {
	needs, err := d.needs()
	if err != nil {
		return d, err
	}
	stories := slices.Clone(d.UserStories)
	renumber := slices.ContainsFunc(stories, func(s Story) bool {
		return s.ID == "" || src.Format != PRD && !markdownID.MatchString(s.ID)
	})
	var completed completedIndex
	if src.Format == Headings {
		p, err := openProgress(src.Root)
		if err != nil {
			return d, err
		}
		completed = p.completed()
	}
	for i := range stories {
		s := &stories[i]
		s.Priority = i + 1
		if name, _ := shortSlug(s.Title); src.Format == Specs {
			s.ID = fmt.Sprintf("%03d-%s", i+1, cmp.Or(name, "task"))
		} else if renumber {
			s.ID = fmt.Sprintf("Task-%03d", i+1)
		}
		// An earlier plan's task of the same id and title must not count for this one.
		base := strings.TrimRightFunc(s.ID, func(r rune) bool { return !isDigit(r) })
		for letter := 'b'; letter <= 'z' && completed.has(Task{ID: s.ID, Title: s.Title}); letter++ {
			s.ID = base + string(letter)
		}
	}
	for i := range stories {
		stories[i].DependsOn = nil
		for _, j := range needs[i] {
			stories[i].DependsOn = append(stories[i].DependsOn, stories[j].ID)
		}
	}
	d.UserStories = stories
	return d, nil
}

func (d Draft) specFiles(root, text string) map[string]string {
	o := origin{Name: d.ProjectName, Branch: d.BranchName}
	if normalizeText(text) != "" {
		o.Digest, o.FromTasks = digest(text), normalizeText(text) == tasksText(root)
	}
	remembered, _ := json.MarshalIndent(o, "", "  ") // strings and a bool always encode
	files := map[string]string{OriginFile: string(remembered) + "\n"}
	for _, s := range d.UserStories {
		files[s.ID+".md"] = s.spec()
	}
	return files
}

// readsBack makes sure that no wording, such as a title that ends in "(done)", changed the plan.
func (d Draft) readsBack(src Source) error {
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

// freePath returns path, or else the first of path-2, path-3, ... that no name in its folder has in any letter case.
func freePath(path, ext string) string {
	files, _ := os.ReadDir(filepath.Dir(path)) // a folder that is missing has every name free
	free := path + ext
	taken := func(f os.DirEntry) bool { return strings.EqualFold(f.Name(), filepath.Base(free)) }
	for n := 2; slices.ContainsFunc(files, taken); n++ {
		free = fmt.Sprintf("%s-%d%s", path, n, ext)
	}
	return free
}

// createFile writes a new file at path or at a free name like it.
func createFile(path, body string) (string, error) {
	ext := filepath.Ext(path)
	path = freePath(strings.TrimSuffix(path, ext), ext)
	if err := (textfile.Text{Body: body}).Write(path); err != nil {
		_ = os.Remove(path)
		return "", err
	}
	return path, nil
}

// createFolder writes a new folder, whole or not at all, at path or at a free name like it.
func createFolder(path string, files map[string]string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	for name, body := range files {
		if err := os.WriteFile(filepath.Join(staging, name), []byte(body), 0o666); err != nil {
			return "", err
		}
	}
	if err := os.Chmod(staging, 0o755); err != nil {
		return "", err
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.Remove(path) // only an empty folder gives way
	}
	path = freePath(path, "")
	return path, os.Rename(staging, path)
}
