package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"ralph/config/textfile"
)

// specs is a folder with a Markdown file for each task.
type specs struct{ reading }

// OriginFile lies among the specs that Ralph wrote.
const OriginFile = ".origin.json"

// origin is what a folder of specs remembers of how it was made.
type origin struct {
	Name   string `json:"name,omitempty"`
	Branch string `json:"branchName,omitempty"`
	// Digest is of the text that was split. FromTasks says that this was .ralph/tasks.
	Digest    string `json:"sha256,omitempty"`
	FromTasks bool   `json:"fromTasks,omitempty"`
}

// readOrigin returns the zero origin for specs that a person wrote.
func readOrigin(dir string) (o origin) {
	if file, err := textfile.Read(filepath.Join(dir, OriginFile)); err == nil {
		_ = json.Unmarshal([]byte(file.Body), &o) // a broken one only means that the text is split anew
	}
	return o
}

func doneFiles(spec string) []string {
	base := strings.TrimSuffix(spec, filepath.Ext(spec))
	return []string{base + ".done", base + ".DONE"}
}

func readSpecs(src Source) (document, error) {
	dir := src.file()
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	s := &specs{}
	present := map[string]bool{}
	var names []string
	for _, f := range files {
		present[f.Name()] = true
		switch name := strings.ToLower(f.Name()); {
		case f.IsDir() || filepath.Ext(name) != ".md" || name[0] == '.':
		case name == "readme.md" || name == "prompt.md" || name == "progress.md":
			s.Siblings = append(s.Siblings, src.relative(filepath.Join(dir, f.Name())))
		default:
			names = append(names, f.Name())
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s %w: a folder of specs needs a .md file for each", src.name(), ErrNoPlan)
	}
	if present["tasks.md"] {
		s.notice("%s is read as a folder of specs, each file one task. To run its task list, use --file %[1]s/tasks.md.", src.name())
	}
	sortNaturally(names)
	o := readOrigin(dir)
	s.Format, s.Name, s.Branch, s.entries = Specs, o.Name, o.Branch, make([]entry, len(names))
	for i, name := range names {
		s.specFiles = append(s.specFiles, filepath.Join(dir, name))
		s.entries[i].Done = slices.ContainsFunc(doneFiles(name), func(mark string) bool { return present[mark] })
	}
	var readers errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		readers.Go(func() (err error) {
			for i := worker; i < len(names) && err == nil; i += workers {
				err = readSpec(&s.entries[i], s.specFiles[i])
			}
			return err
		})
	}
	return s, readers.Wait()
}

// sortNaturally puts 2-a.md before 10-b.md.
func sortNaturally(names []string) {
	collator, buffer := collate.New(language.Und, collate.Numeric), &collate.Buffer{}
	rank := make(map[string][]byte, len(names))
	for _, name := range names {
		rank[name] = collator.KeyFromString(buffer, name)
	}
	slices.SortStableFunc(names, func(a, b string) int { return bytes.Compare(rank[a], rank[b]) })
}

func readSpec(e *entry, path string) error {
	file, err := textfile.Read(path)
	if err != nil {
		return err
	}
	if strings.TrimSpace(file.Body) == "" {
		return fmt.Errorf("the spec %s is empty: write what should be done, or remove it", path)
	}
	md := parseMarkdown(file.Body)
	whole := span{0, len(md.lines)}
	e.ID, e.Body = stem(path), md.render(whole)
	name := strings.TrimLeftFunc(e.ID, isDigit)
	e.number = e.ID[:len(e.ID)-len(name)]
	if at := md.ownEnd(-1); at < len(md.lines) && md.lines[at].level == 1 && fold(md.lines[at].content()) != "overview" {
		e.Title = plainTitle(md.lines[at].content())
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	e.Title = cmp.Or(e.Title, oneLine(strings.Join(words, " "), titleBudget), e.ID)
	md.describe(e, whole)
	return nil
}

func (s *specs) mark(i int, done bool) error {
	marks := doneFiles(s.specFiles[i])
	if done && s.entries[i].Done {
		return nil
	}
	if done {
		return os.WriteFile(marks[0], nil, 0o666)
	}
	for _, mark := range marks {
		if err := os.Remove(mark); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// SpecsOf returns the specs that were split from exactly this text, if there are any.
func SpecsOf(root, text string) (Source, bool) {
	want := digest(text)
	for _, dir := range slices.Backward(matchAnyCase(root, specFolders)) {
		if readOrigin(dir).Digest == want && len(matchAnyCase(dir, "*.md")) > 0 {
			return Source{Root: root, Path: dir, Format: Specs}, true
		}
	}
	return Source{}, false
}

// SplitFrom reports whether the contents of an OriginFile are those of specs split from exactly this text.
func SplitFrom(contents, text string) bool {
	var o origin
	return json.Unmarshal([]byte(contents), &o) == nil && o.Digest == digest(text)
}
