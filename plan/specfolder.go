package plan

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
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
