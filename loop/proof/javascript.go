package proof

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/loop/check"
	"ralph/loop/proc"
	"ralph/loop/proof/testfile"
)

// javaScriptRunner says how to give a runner some files.
type javaScriptRunner struct {
	// programs are its names in a script. If it has a marker, that word must follow.
	programs []string
	marker   string
	// module is what a test imports from it.
	module string
	flags  flags
	// arguments make it run once, with output that names the failed tests, and without a threshold for coverage.
	arguments string
}

var javaScriptRunners = []javaScriptRunner{
	{
		programs: []string{"node", "tsx"}, marker: "--test", module: "node:test",
		flags:     keepFlags(`r|require|import|loader|experimental-loader|conditions|C|env-file|test-timeout|test-concurrency`, `experimental-(strip-types|transform-types|vm-modules|test-module-mocks|test-snapshots|sqlite)|no-warnings|expose-gc|test-force-exit`),
		arguments: "--test --test-reporter=tap",
	},
	{
		programs: []string{"jest"}, module: "@jest/globals",
		flags: keepFlags(`c|config|env|testEnvironment|rootDir|testTimeout`, `i|runInBand|forceExit`),
		// With --ci it writes no snapshot of the earlier code's behaviour.
		arguments: "--ci --coverage=false --bail=0 --reporters=default --runTestsByPath",
	},
	{
		programs: []string{"vitest"}, module: "vitest",
		flags:     keepFlags(`c|config|r|root|environment|project|pool|mode|testTimeout`, `globals|dom`),
		arguments: "run --coverage.enabled=false --reporter=default",
	},
	{
		programs: []string{"mocha", "_mocha", "ts-mocha"}, module: "mocha",
		flags:     keepFlags(`r|require|import|loader|n|node-option|file|config|opts|u|ui|t|timeout|compilers|extension`, `exit|check-leaks|expose-gc|experimental-[\w-]+`),
		arguments: "--reporter spec",
	},
	{programs: []string{"ava"}, module: "ava", flags: keepFlags(`config|T|timeout|node-arguments`, `s|serial`)},
	{programs: []string{"tape"}, module: "tape", flags: keepFlags(`r|require`, `strict`)},
	{programs: []string{"tap"}, module: "tap", flags: keepFlags(`t|timeout|node-arg`, `ts|jsx|no-(check-)?coverage|disable-coverage|allow-(incomplete|empty)-coverage`), arguments: "--reporter=tap"},
	{programs: []string{"bun"}, marker: "test", module: "bun:test", flags: keepFlags(`preload|timeout|conditions`, `smol`), arguments: "test"},
}

// position returns where a step names the runner, or -1.
func (r javaScriptRunner) position(s step) int {
	at := s.find(r.programs...)
	if at < 0 || r.marker == "" {
		return at
	}
	rest := s.words[at+1:]
	// "bun run test" is a script, and not Bun's own runner.
	if !slices.Contains(rest, r.marker) || rest[0] == "run" {
		return -1
	}
	return at
}

func (r javaScriptRunner) isImportedBy(e edit) bool {
	return slices.Contains(imports(e.after), r.module)
}

var (
	javaScriptExtension = regexp.MustCompile(`^\.[cm]?[jt]sx?$`)
	javaScriptTestName  = regexp.MustCompile(`(^|[./])(test|spec)\.\w+$`)
	importOrRequire     = regexp.MustCompile(`\b(?:from|import|require)\s*\(?\s*['"]([^'"]+)['"]`)
	snapshot            = regexp.MustCompile(`^(.*)__snapshots__/([^/]+)\.snap$|^(.*)\.snapshot$`)
)

func imports(source string) []string {
	var modules []string
	for _, found := range importOrRequire.FindAllStringSubmatch(source, -1) {
		modules = append(modules, found[1])
	}
	return modules
}

// javaScriptCommand is a command that lacks only its files.
type javaScriptCommand struct{ dir, builds, start string }

// javaScriptTrials returns a trial for each package and runner that has changed tests, and the other files.
func (w *work) javaScriptTrials(files []edit) (trials []trial, others []edit) {
	byCommand := map[javaScriptCommand][]edit{}
	for _, e := range files {
		test := w.ownerOfSnapshot(e)
		command, found := w.javaScriptCommandFor(test)
		// A snapshot's test may have changed as well, and then has a turn of its own.
		isTwice := test.path != e.path && slices.Contains(paths(files), test.path)
		switch {
		case !found:
			others = append(others, e)
		case !isTwice:
			byCommand[command] = append(byCommand[command], test)
		}
	}
	byFirstFile := func(a, b javaScriptCommand) int { return strings.Compare(byCommand[a][0].path, byCommand[b][0].path) }
	for _, command := range slices.SortedFunc(maps.Keys(byCommand), byFirstFile) {
		tests := byCommand[command]
		t := newTrial(w.javaScriptCheck(command.dir, tests[0].path), tests, func(tests []edit) string {
			return command.builds + commandLine([]string{command.start}, fileArguments(command.dir, tests))
		})
		t.builds = command.builds != ""
		trials = append(trials, t)
	}
	return trials, others
}

// ownerOfSnapshot returns the untouched test that a snapshot belongs to. Any other file it returns as it is.
func (w *work) ownerOfSnapshot(e edit) edit {
	if !snapshot.MatchString(e.path) {
		return e
	}
	owner := snapshot.ReplaceAllString(e.path, "$1$2$3")
	text := w.text(owner)
	return edit{path: owner, before: text, after: text}
}

// javaScriptCheck is the check whose settings, such as its time limit, a package's tests run with.
func (w *work) javaScriptCheck(dir, file string) check.Check {
	var c check.Check
	c.Name = "tests"
	checks := w.checksFor(file)
	if i := slices.IndexFunc(checks, runsTests); i >= 0 {
		c = checks[i]
	}
	c.Dir = dir
	return c
}

// javaScriptCommandFor looks for a test's runner in its own package, and then in the packages around that.
func (w *work) javaScriptCommandFor(e edit) (command javaScriptCommand, found bool) {
	isTest := testfile.HasTests(e.after) || e.after != "" && javaScriptTestName.MatchString(e.path)
	if !isTest || !javaScriptExtension.MatchString(path.Ext(e.path)) {
		return javaScriptCommand{}, false
	}
	// Node drops the "./" before it hands a file to its child process, which would then take the name for a flag.
	if strings.Contains("/"+e.path, "/-") {
		return javaScriptCommand{}, false
	}
	runners := javaScriptRunners
	imported := slices.IndexFunc(runners, func(r javaScriptRunner) bool { return r.isImportedBy(e) })
	if imported >= 0 {
		runners = runners[imported : imported+1]
	}
	for dir := e.path; dir != "."; {
		dir = path.Dir(dir)
		if command, found := w.commandAmong(w.testSteps(dir), runners, dir, e); found {
			return command, true
		}
	}
	if imported < 0 {
		return javaScriptCommand{}, false
	}
	// No script names the runner, but the test itself does.
	dir, _ := w.nearest(path.Dir(e.path), "package.json")
	bare := step{words: []string{runners[0].programs[0], runners[0].marker}}
	return w.commandAmong([]step{bare}, runners, path.Clean(dir), e)
}

// commandAmong finds the first step that starts one of the runners, and makes a command of it.
func (w *work) commandAmong(all []step, runners []javaScriptRunner, dir string, e edit) (command javaScriptCommand, found bool) {
	for i, s := range all {
		for _, runner := range runners {
			at := runner.position(s)
			if at < 0 {
				continue
			}
			launch, isInstalled := w.launch(dir, s.words[:at+1])
			if !isInstalled {
				continue
			}
			start := commandLine(s.variables, launch, strings.Fields(runner.arguments), runner.flags.among(s.words[at+1:]))
			return javaScriptCommand{dir: dir, builds: inTurn(w.builds(dir, all[:i], e), ""), start: start}, true
		}
	}
	return javaScriptCommand{}, false
}

// launch returns words that start a runner outside a script, where the package's programs are not on the PATH.
// Of the words before the runner it keeps what sets up the environment, and drops what measures coverage.
func (w *work) launch(dir string, words []string) (launch []string, isInstalled bool) {
	last := len(words) - 1
	if programName(words[0]) == "cross-env" {
		program, found := w.program(dir, words[0])
		if !found {
			return nil, false
		}
		launch = append(launch, program)
		for _, word := range words[1:last] {
			if strings.Contains(word, "=") && !strings.HasPrefix(word, "-") {
				launch = append(launch, word)
			}
		}
	}
	// In "node --experimental-vm-modules node_modules/jest/bin/jest.js", Node's flags matter.
	if node := slices.Index(words[:last], "node"); node >= 0 {
		return append(launch, words[node:]...), true
	}
	program, found := w.program(dir, words[last])
	return append(launch, program), found
}

// program returns the word that runs a package's program from dir. It never makes one that would download the program.
func (w *work) program(dir, word string) (program string, found bool) {
	name := programName(word)
	installed := path.Join("node_modules/.bin", name)
	if folder, found := w.nearest(dir, installed); found {
		return proc.Quote(filepath.FromSlash(relative(dir, path.Join(folder, installed)))), true
	}
	if name == "node" || name == "bun" {
		return word, true
	}
	// With Plug'n'Play there is no node_modules.
	_, found = w.nearest(dir, ".pnp.cjs")
	return "yarn run " + name, found
}
