package proof

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/loop/check"
	"ralph/loop/proc"
)

var goFlags = keepFlags(`tags|mod|ldflags|gcflags|timeout|vet|skip`, `race|short|trimpath`)

// goTrials returns a trial for each package whose tests or testdata have changed, and the files of other kinds.
func (w *work) goTrials(files []edit) (trials []trial, others []edit) {
	byPackage := map[string][]edit{}
	for _, e := range files {
		if dir, found := w.goPackage(e.path); found {
			byPackage[dir] = append(byPackage[dir], e)
		} else {
			others = append(others, e)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byPackage)) {
		changed := byPackage[dir]
		tests, wholePackage := changedGoTests(changed)
		if len(tests) == 0 && !wholePackage {
			continue
		}
		c, words := w.goTestCommand(changed[0].path)
		// Only -v tells a test that passed from one that was skipped.
		words = append(words, "-count=1", "-v")
		if !wholePackage {
			words = append(words, "-run", proc.Quote("^("+strings.Join(tests, "|")+")$"))
		}
		c.Dir = dir
		c.Command = commandLine(words, []string{"."})
		trials = append(trials, trial{check: c, files: changed, control: c.Command})
	}
	return trials, others
}

// goPackage returns the folder of the package whose tests a file belongs to.
func (w *work) goPackage(file string) (dir string, found bool) {
	above, _, isTestdata := strings.Cut("/"+file, "/testdata/")
	if !isTestdata {
		return path.Dir(file), strings.HasSuffix(file, "_test.go")
	}
	dir = path.Join(".", above)
	// A folder that cannot be read has no tests to run.
	entries, _ := fs.ReadDir(w.tree, dir)
	return dir, slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), "_test.go") })
}

// goTestCommand starts a command with the variables and the flags that the project's own "go test" has.
func (w *work) goTestCommand(file string) (c check.Check, words []string) {
	goTest := []string{"go", "test"}
	for _, c := range w.checksFor(file) {
		for _, s := range steps(c.Command) {
			if len(s.words) >= len(goTest) && slices.Equal(s.words[:len(goTest)], goTest) {
				return c, slices.Concat(s.variables, goTest, goFlags.among(s.words))
			}
		}
	}
	c.Name = "go test"
	return c, goTest
}

var (
	goTestName = regexp.MustCompile(`^(Test|Fuzz|Example)(\P{Ll}[\pL\pN_]*)?$`)
	// These take effect without any test naming them. A method may be a test of a suite, or satisfy an interface.
	goImplicitName = regexp.MustCompile(`^(TestMain|init|_)$|\.`)
)

// changedGoTests names the test functions that are new or changed, unless something has changed that any test may use.
func changedGoTests(files []edit) (tests []string, wholePackage bool) {
	for _, e := range files {
		before, _ := goDeclarations(e.before)
		after, isGo := goDeclarations(e.after)
		if !isGo {
			return nil, true
		}
		for name, text := range after {
			old, existed := before[name]
			switch {
			case text == old, strings.HasPrefix(name, "Benchmark"):
			case goImplicitName.MatchString(name):
				return nil, true
			case goTestName.MatchString(name):
				tests = append(tests, name)
			case existed:
				// A helper that is new matters only to code that has changed to use it. An old one may matter to any test.
				return nil, true
			}
		}
	}
	slices.Sort(tests)
	return tests, false
}

// goDeclarations gives the text of each declaration in a file by its name, but for the imports.
func goDeclarations(source string) (texts map[string]string, isGo bool) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, false
	}
	text := func(node ast.Node) string {
		return source[positions.Position(node.Pos()).Offset:positions.Position(node.End()).Offset]
	}
	texts = map[string]string{}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			name := d.Name.Name
			if d.Recv != nil {
				name = text(d.Recv) + "." + name
			}
			texts[name] += text(d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.ValueSpec:
					texts[s.Names[0].Name] += text(s)
				case *ast.TypeSpec:
					texts[s.Name.Name] += text(s)
				}
			}
		}
	}
	return texts, true
}
