package proof

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/loop/check"
	"ralph/loop/proc"
	"ralph/loop/proof/testfile"
)

var (
	pytestFlags   = keepFlags(`c|p|o|m|W|config-file|override-ini|rootdir|import-mode|ds|asyncio-mode|timeout`, `strict-markers|doctest-modules`)
	unittestFlags = keepFlags(`s|t|start-directory|top-level-directory`, `b|buffer`)
)

// pythonRunner is how one of the checks starts pytest or unittest.
type pythonRunner struct {
	check check.Check
	// setUp are the steps before it that choose a folder or an environment, and dir is where they end up.
	setUp []string
	dir   string
	// start are the words up to the runner's name, and arguments those after it.
	start, arguments []string
	isUnittest       bool
}

// pythonTrials returns a trial for each changed file of tests that a check runs with pytest or unittest, and the other files.
func (w *work) pythonTrials(files []edit) (trials []trial, others []edit) {
	for _, e := range files {
		runner, found := w.pythonRunnerFor(e.path)
		if !found || path.Ext(e.path) != ".py" || path.Base(e.path) == "conftest.py" || !testfile.HasTests(e.after) {
			others = append(others, e)
			continue
		}
		trials = append(trials, newTrial(runner.check, []edit{e}, func([]edit) string { return runner.command(e) }))
	}
	return trials, others
}

func (w *work) pythonRunnerFor(file string) (runner pythonRunner, found bool) {
	for _, c := range w.checksFor(file) {
		runner = pythonRunner{check: c, dir: c.Dir}
		for _, s := range steps(c.Command) {
			at := s.find("pytest", "py.test", "unittest")
			switch {
			case s.words[0] == "cd" && len(s.words) == 2:
				runner.dir = path.Join(runner.dir, unquote(s.words[1]))
				runner.setUp = append(runner.setUp, s.String())
			case slices.Contains([]string{".", "source", "export"}, s.words[0]):
				runner.setUp = append(runner.setUp, s.String())
			case at >= 0 && s.find("install", "add") < 0 && isWithin(runner.dir, file):
				// In "uv run --with pytest pytest" the first is a package.
				for at+1 < len(s.words) && s.words[at+1] == s.words[at] {
					at++
				}
				runner.start = slices.Concat(s.variables, s.words[:at+1])
				runner.arguments = s.words[at+1:]
				runner.isUnittest = programName(s.words[at]) == "unittest"
				return runner, true
			}
		}
	}
	return pythonRunner{}, false
}

// command chooses tests with -k and not by their full names, because a test may be inherited by classes of other names.
func (r pythonRunner) command(e edit) string {
	tests := changedPythonTests(e)
	var words []string
	if r.isUnittest {
		words = slices.Concat([]string{"discover"}, r.discoveryFlags(), []string{proc.Quote("--pattern=" + path.Base(e.path))})
		for _, test := range tests {
			words = append(words, "-k", test)
		}
	} else {
		// The project's settings may stop at the first failure, or leave out the list of failures.
		words = append(pytestFlags.among(r.arguments), "-q", "-rfE", "--tb=short", "--maxfail=0")
		if len(tests) > 0 {
			words = append(words, "-k", proc.Quote(strings.Join(tests, " or ")))
		}
		words = append(words, fileArguments(r.dir, []edit{e})...)
	}
	return inTurn(r.setUp, commandLine(r.start, words))
}

// discoveryFlags say where unittest starts to look, which also decides what the tests can import.
func (r pythonRunner) discoveryFlags() []string {
	kept := unittestFlags.among(r.arguments)
	if len(r.arguments) > 1 && r.arguments[0] == "discover" && !strings.HasPrefix(r.arguments[1], "-") {
		kept = append(kept, "-s", r.arguments[1])
	}
	return kept
}

// pythonFiller matches what may change around tests without changing any other test: imports, comments and blank lines.
var pythonFiller = regexp.MustCompile(`(?m)^\s*(from \S+ import \([^)]*\).*|(from \S+ )?import .*|#.*)?\n`)

// changedPythonTests names the tests that are new or changed. It names none if the whole file has to run.
func changedPythonTests(e edit) []string {
	before, sharedBefore := testfile.Separate(e.before)
	after, sharedAfter := testfile.Separate(e.after)
	if e.isNew || pythonFiller.ReplaceAllString(sharedBefore, "") != pythonFiller.ReplaceAllString(sharedAfter, "") {
		return nil
	}
	var names []string
	for _, test := range after {
		if slices.Contains(before, test) {
			continue
		}
		// Text in a string can look like the start of a test in another language, and have any name.
		if !pythonTestName.MatchString(test.Name) {
			return nil
		}
		names = append(names, test.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var pythonTestName = regexp.MustCompile(`^test\w*$`)
