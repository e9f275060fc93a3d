package plan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"ralph/config/textfile"
)

// specFolder is the listing of a folder that has a Markdown file for each task.
type specFolder struct {
	// specs are the paths of the tasks' files, in natural order.
	specs []string
	// documents are the paths of the Markdown files that are not tasks.
	documents []string
	// names has the name of everything in the folder.
	names map[string]bool
}

var notSpecs = []string{"readme.md", "prompt.md", "progress.md"}

func isMarkdownPage(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".md") && !strings.HasPrefix(name, ".")
}

func isSpecName(name string) bool {
	return isMarkdownPage(name) && !slices.Contains(notSpecs, strings.ToLower(name))
}

// FilesOfSpec lists a spec and the files that would mark it. It is empty for any other file in a folder of specs.
func FilesOfSpec(path string) []string {
	if !isSpecName(filepath.Base(path)) {
		return nil
	}
	return append([]string{path}, doneFiles(path)...)
}

func listSpecFolder(src Source) (specFolder, error) {
	dir := src.file()
	files, err := os.ReadDir(dir)
	if err != nil {
		return specFolder{}, err
	}
	folder := specFolder{names: map[string]bool{}}
	for _, file := range files {
		folder.names[file.Name()] = true
		if file.IsDir() || !isMarkdownPage(file.Name()) {
			continue
		}
		path := filepath.Join(dir, file.Name())
		if isSpecName(file.Name()) {
			folder.specs = append(folder.specs, path)
		} else {
			folder.documents = append(folder.documents, path)
		}
	}
	if len(folder.specs) == 0 {
		return specFolder{}, fmt.Errorf("%s %w: a folder of specs needs a .md file for each", src.name(), ErrNoPlan)
	}
	if err := checkTaskCount(src.name(), len(folder.specs)); err != nil {
		return specFolder{}, err
	}
	sortNaturally(folder.specs)
	return folder, nil
}

// sortNaturally puts 2-a.md before 10-b.md.
func sortNaturally(paths []string) {
	collator := collate.New(language.Und, collate.Numeric)
	var buffer collate.Buffer
	sortKeys := make(map[string][]byte, len(paths))
	for _, path := range paths {
		sortKeys[path] = collator.KeyFromString(&buffer, filepath.Base(path))
	}
	slices.SortStableFunc(paths, func(a, b string) int { return bytes.Compare(sortKeys[a], sortKeys[b]) })
}

// doneFiles are the siblings that mark a spec as done. Ralph writes the first.
func doneFiles(spec string) []string {
	base := strings.TrimSuffix(spec, filepath.Ext(spec))
	return []string{base + ".done", base + ".DONE"}
}

func (f specFolder) isDone(spec string) bool {
	return slices.ContainsFunc(doneFiles(filepath.Base(spec)), func(name string) bool { return f.names[name] })
}

func readSpecs(src Source) (*parsedPlan, error) {
	folder, err := listSpecFolder(src)
	if err != nil {
		return nil, err
	}
	reader := specReader{folderName: src.name()}
	entries, err := reader.readAll(folder.specs)
	if err != nil {
		return nil, err
	}
	for i, spec := range folder.specs {
		entries[i].Done = folder.isDone(spec)
	}
	made := readOrigin(src.file())
	p := &parsedPlan{
		Plan:    Plan{Format: Specs, Name: made.Name, Branch: made.Branch, specFiles: folder.specs},
		entries: entries,
	}
	for _, path := range folder.documents {
		p.Siblings = append(p.Siblings, src.relative(path))
	}
	if folder.names["tasks.md"] {
		p.notice("%s is read as a folder of specs, each file one task. To run its task list, use --file %[1]s/tasks.md.", src.name())
	}
	if err := p.assignIDs(); err != nil {
		return nil, fmt.Errorf("%s: %w", src.name(), err)
	}
	return p, nil
}

// specReader reads the specs of one folder on every core, within the limits of a plan.
type specReader struct {
	folderName string
	bytesRead  atomic.Int64
	// largeSpec is held while a large spec is parsed, so that the memory does not grow with the cores.
	largeSpec sync.Mutex
}

const largeSpecSize = 256 << 10

func (r *specReader) readAll(paths []string) ([]entry, error) {
	entries := make([]entry, len(paths))
	workers := runtime.GOMAXPROCS(0)
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			for i := worker; i < len(paths); i += workers {
				e, err := r.read(paths[i])
				if err != nil {
					return err
				}
				entries[i] = e
			}
			return nil
		})
	}
	err := group.Wait()
	return entries, err
}

func (r *specReader) read(path string) (entry, error) {
	file, err := textfile.Read(path)
	if err != nil {
		return entry{}, err
	}
	if strings.TrimSpace(file.Body) == "" {
		return entry{}, fmt.Errorf("the spec %s is empty: write what should be done, or remove it", path)
	}
	total := r.bytesRead.Add(int64(len(file.Body)))
	if total > maxTaskText {
		return entry{}, taskTextError(r.folderName)
	}
	if len(file.Body) > largeSpecSize {
		r.largeSpec.Lock()
		defer r.largeSpec.Unlock()
	}
	md, err := parseMarkdown(path, file.Body)
	if err != nil {
		return entry{}, err
	}
	return specEntry(stem(path), md), nil
}

// specEntry makes a task of a spec. id is its file's name without the extension.
func specEntry(id string, md *markdown) entry {
	name := strings.TrimLeftFunc(id, isDigit)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	titleFromName := oneLine(strings.Join(words, " "), titleBudget)

	e := entry{number: strings.TrimSuffix(id, name)}
	e.ID = id
	e.Title = cmp.Or(specTitle(md), titleFromName, id)
	e.Body = md.render(md.whole())
	e.Criteria, e.mentions = md.criteriaAndMentions(md.whole())
	return e
}

// specTitle is the spec's first heading if that is a title, or else "".
func specTitle(md *markdown) string {
	first := md.nextHeading(-1)
	if first == len(md.lines) {
		return ""
	}
	heading := &md.lines[first]
	if heading.level != 1 || fold(heading.content()) == "overview" {
		return ""
	}
	return plainTitle(heading.content())
}

// markSpec is Mark for a folder of specs. A spec's state is in the folder's listing alone, so no spec is read.
func markSpec(src Source, id string, done bool) error {
	folder, err := listSpecFolder(src)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(folder.specs, func(spec string) bool { return stem(spec) == id })
	if index < 0 {
		return missingTaskError(src, id)
	}
	spec := folder.specs[index]
	if folder.isDone(spec) == done {
		return nil
	}
	if done {
		return createDoneFile(spec)
	}
	for _, path := range doneFiles(spec) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// createDoneFile insists on a new file. Where names ignore letter case, writing to
// "a.done" could otherwise go to an "a.Done", which does not count as a mark.
func createDoneFile(spec string) error {
	file, err := os.OpenFile(doneFiles(spec)[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot mark %s as done: %w", filepath.Base(spec), err)
	}
	return file.Close()
}
