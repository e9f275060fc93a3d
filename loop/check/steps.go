package check

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// step is one program that a check starts.
type step struct {
	// dir is where it runs, from the root.
	dir string
	// variables are the assignments before the program, and words the program with its arguments.
	variables, words []string
	// mayFail says that the check can pass although the step has failed or was not run.
	mayFail bool
	// inner are the steps of the recipes that it runs.
	inner []step
}

// withInner lists the steps and all those inside them.
func withInner(steps []step) []step {
	all := slices.Clone(steps)
	for _, each := range steps {
		all = append(all, withInner(each.inner)...)
	}
	return all
}

// tracer works out what a command runs by reading scripts and makefiles. It runs nothing.
type tracer struct {
	root string
	// books holds the recipes that have been read, by runner and folder.
	books map[[2]string]recipes
	// followed holds the calls of the current command, so that a loop ends and a shared dependency counts once.
	followed map[[3]string]bool
}

func newTracer(root string) *tracer { return &tracer{root: root, books: map[[2]string]recipes{}} }

// trace returns the steps of a command that runs in dir.
func (t *tracer) trace(dir, command string) []step {
	t.followed = map[[3]string]bool{}
	return t.traceLine(step{dir: path.Clean(dir)}, command)
}

// traceLine takes the folder of the steps from outer, and whether they may fail.
func (t *tracer) traceLine(outer step, line string) []step {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		// The words of a line that cannot be read may still tell of harm.
		return []step{{dir: outer.dir, words: strings.Fields(line), mayFail: true}}
	}
	shell := shellReader{dir: outer.dir}
	shell.readList(script.Stmts, outer.mayFail)
	for i := range shell.steps {
		shell.steps[i].inner = t.traceRecipes(shell.steps[i])
	}
	return shell.steps
}

// traceRecipes returns the steps of the recipes that a step calls, if it calls any.
func (t *tracer) traceRecipes(caller step) []step {
	program := caller.words[0]
	runner, isRunner := runners[program]
	// "deno test" and "bun test" are those programs' own test runners, whatever recipes there are.
	isBuiltIn := program == "deno" && !slices.Contains(caller.words, "task") || caller.startsWith("bun test")
	if !isRunner || isBuiltIn {
		return nil
	}
	call := runner.parse(caller.dir, caller.words[1:])
	if !filepath.IsLocal(call.dir) {
		return nil
	}
	if len(call.members) == 0 {
		return t.traceCall(caller, call)
	}
	var steps []step
	for _, dir := range (project{t.root, call.dir}).membersNamed(call.members) {
		call.dir = dir
		steps = append(steps, t.traceCall(caller, call)...)
	}
	return steps
}

// traceCall returns the steps of a call's recipes in one folder.
func (t *tracer) traceCall(caller step, call recipeCall) []step {
	program := caller.words[0]
	book := [2]string{program, call.dir}
	if t.books[book] == nil {
		t.books[book] = runners[program].read(project{t.root, call.dir})
	}
	var steps []step
	for _, name := range t.books[book].named(call.names) {
		if t.followed[[3]string{program, call.dir, name}] {
			continue
		}
		t.followed[[3]string{program, call.dir, name}] = true
		for _, line := range t.books[book][name].lines {
			command := strings.TrimLeft(line, " \t@+-")
			ignoresFailure := strings.HasPrefix(strings.TrimLeft(line, " \t@+"), "-")
			// Arguments may narrow what the recipe does, so its steps then stand in for no other check.
			outer := step{dir: call.dir, mayFail: caller.mayFail || ignoresFailure || len(call.arguments) > 0}
			steps = append(steps, t.traceLine(outer, command)...)
		}
	}
	return steps
}

// named lists the recipes that the names or globs stand for.
func (r recipes) named(globs []string) []string {
	var names []string
	for _, glob := range globs {
		if !strings.Contains(glob, "*") {
			names = append(names, glob)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(r)) {
			// A malformed glob matches nothing.
			if matches, _ := path.Match(glob, name); matches {
				names = append(names, name)
			}
		}
	}
	return names
}

// startsWith reports whether the step's first words are these.
func (s step) startsWith(words string) bool {
	return strings.HasPrefix(strings.Join(s.words, " ")+" ", words+" ")
}
