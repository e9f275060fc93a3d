package proof

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/proof/testfile"
)

// work is a change, read and sorted.
type work struct {
	sortedFiles
	tree   fs.FS
	checks []check.Check
	edits  []edit
}

// edit is a test, a fixture or a helper, before and after the task.
type edit struct {
	path          string
	isNew         bool
	before, after string
}

func readWork(change Change, root string) (*work, error) {
	w := &work{sortedFiles: sortFiles(change.Files), tree: os.DirFS(root), checks: change.Checks}
	for _, file := range w.changedTests {
		e := edit{path: file.Path, isNew: file.Status != gitops.Modified}
		// Of a fixture only the name matters, and it may be large.
		if testfile.Is(file.Path) && !isFixture(file.Path) {
			before, err := change.Before(cmp.Or(file.From, file.Path))
			if err != nil {
				return nil, fmt.Errorf("read the earlier version of %s: %w", file.Path, err)
			}
			e.before = strings.ReplaceAll(before, "\r\n", "\n")
			e.after = w.text(file.Path)
		}
		w.edits = append(w.edits, e)
	}
	return w, nil
}

var fixtureFolder = regexp.MustCompile(`(^|/)(testdata|fixtures|__fixtures__)/`)

// isFixture reports whether a file is input to tests, even if it is named like one of them.
func isFixture(file string) bool { return fixtureFolder.MatchString(file) }

// text is a file's content, with Unix line ends. What cannot be read, such as a broken link, holds no test and no setting.
func (w *work) text(file string) string {
	data, _ := fs.ReadFile(w.tree, file)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func (w *work) has(file string) bool {
	_, err := fs.Stat(w.tree, file)
	return err == nil
}

// nearest returns the folder, at or above dir, that has a file of that name.
func (w *work) nearest(dir, name string) (folder string, found bool) {
	for !w.has(path.Join(dir, name)) {
		if dir == "." {
			return "", false
		}
		dir = path.Dir(dir)
	}
	return dir, true
}

// trial is a command that runs some of the changed tests.
type trial struct {
	check check.Check
	files []edit
	// control runs those of the files that were there before the task. It is "" if there were none.
	control string
	// isWholeCheck says that the command is the project's own, which may do more than run tests.
	isWholeCheck bool
	// builds says that the command builds the project before it runs the tests.
	builds bool
}

// newTrial makes a trial from a function that gives the command for some files.
func newTrial(c check.Check, files []edit, command func([]edit) string) trial {
	c.Command = command(files)
	t := trial{check: c, files: files}
	old := slices.DeleteFunc(slices.Clone(files), func(e edit) bool { return e.isNew })
	if len(old) > 0 {
		t.control = command(old)
	}
	return t
}

// narrowTrials returns commands that run only the changed tests, and the files for which there is no such command.
func (w *work) narrowTrials() (trials []trial, leftOver []edit) {
	leftOver = w.edits
	for _, plan := range []func([]edit) ([]trial, []edit){w.goTrials, w.javaScriptTrials, w.pythonTrials} {
		var planned []trial
		planned, leftOver = plan(leftOver)
		trials = append(trials, planned...)
	}
	return trials, slices.DeleteFunc(leftOver, func(e edit) bool { return isUsedIn(trials, e) })
}

// isUsedIn reports whether a fixture or a helper is there for tests that run anyway.
// Any other may feed a test that has not changed, which only the project's checks will run.
func isUsedIn(trials []trial, e edit) bool {
	if testfile.HasTests(e.after) {
		return false
	}
	stem, _, _ := strings.Cut(path.Base(e.path), ".")
	for _, t := range trials {
		namesIt := func(test edit) bool { return strings.Contains(test.after, stem) }
		if stem == "__init__" || slices.ContainsFunc(t.files, namesIt) {
			return true
		}
	}
	return false
}

// changedTitles names the tests that are new or rewritten. A title that an untouched test has as well is left out.
func changedTitles(files []edit) []string {
	var old, now []testfile.Test
	for _, e := range files {
		before, _ := testfile.Separate(e.before)
		after, _ := testfile.Separate(e.after)
		old = append(old, before...)
		now = append(now, after...)
	}
	var titles []string
	isUntouched := map[string]bool{}
	for _, test := range now {
		titles = append(titles, test.Name)
		if slices.Contains(old, test) {
			isUntouched[test.Name] = true
		}
	}
	return slices.DeleteFunc(titles, func(title string) bool { return isUntouched[title] })
}

func paths(files []edit) []string {
	var all []string
	for _, e := range files {
		all = append(all, e.path)
	}
	return all
}

// isWithin reports whether a file is in a folder or below it. Both are given from the root.
func isWithin(dir, file string) bool {
	dir = path.Clean(dir)
	return dir == "." || strings.HasPrefix(file, dir+"/")
}

// relative is the way from a folder to a file, both given from the root.
func relative(dir, file string) string {
	// Rel fails only if one path is absolute and the other is not.
	way, _ := filepath.Rel(path.Clean(dir), file)
	return filepath.ToSlash(way)
}
