package proof

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/loop/check"
	"ralph/loop/proc"
)

// scripts are those of one package.json, by name.
type scripts map[string]string

func (w *work) scripts(dir string) scripts {
	return check.ReadManifest(w.text(path.Join(dir, "package.json"))).Scripts
}

// testSteps returns what the checks of a folder come down to, and then its scripts for tests.
func (w *work) testSteps(dir string) []step {
	all := w.scripts(dir)
	seen := map[string]bool{}
	var found []step
	for _, c := range w.checks {
		if path.Clean(c.Dir) == dir && runsTests(c) {
			found = append(found, all.expand(c.Command, seen)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if name == "test" || strings.HasPrefix(name, "test:") {
			found = append(found, all.expandScript(name, seen)...)
		}
	}
	return found
}

// expand returns a line's steps, each followed by the steps of the scripts that it runs.
func (all scripts) expand(line string, seen map[string]bool) []step {
	var expanded []step
	for _, s := range steps(line) {
		expanded = append(expanded, s)
		for _, name := range all.runBy(s) {
			for _, inner := range all.expandScript(name, seen) {
				inner.variables = slices.Concat(s.variables, inner.variables)
				expanded = append(expanded, inner)
			}
		}
	}
	return expanded
}

func (all scripts) expandScript(name string, seen map[string]bool) []step {
	// Scripts may run each other in a circle.
	if seen[name] {
		return nil
	}
	seen[name] = true
	return slices.Concat(all.expand(all["pre"+name], seen), all.expand(all[name], seen))
}

// runBy names the scripts that a step runs.
func (all scripts) runBy(s step) []string {
	at := s.find("npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all")
	if at < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.words[at+1:]), func(word string) bool { return all[word] == "" })
}

var (
	compiler    = regexp.MustCompile(`^(tsc|babel|swc|rollup|esbuild|webpack|tsup|tsdown|tshy|unbuild)$`)
	buildScript = regexp.MustCompile(`^(build|compile)\b`)
	// A module in one of these folders, or a package's own entry point, is likely to be made by its build.
	builtModule = regexp.MustCompile(`^\.[./]*$|^\.[./]*/index(\.[cm]?js)?$|^\.(.*/)?(dist|build|out|lib|cjs|esm)(/|$)`)
)

// builds returns the commands that must run before a test, because it may import what they make. Without them it
// would test what was built earlier, with the change in it. earlier are the steps before the runner in the project's script.
func (w *work) builds(dir string, earlier []step, test edit) []string {
	var commands []string
	for _, other := range w.changedPackages() {
		if other != dir && !isWithin(other, test.path) && w.scripts(other)["build"] != "" {
			commands = append(commands, "npm --prefix "+proc.Quote("./"+relative(dir, other))+" run build")
		}
	}
	if own := w.buildAmong(dir, earlier); own != "" {
		return append(commands, own)
	}
	if w.scripts(dir)["build"] != "" && w.importsBuildOutput(dir, test) {
		return append(commands, "npm run build")
	}
	return commands
}

// buildAmong returns the first of the steps that builds the package, as a command of its own, or "".
func (w *work) buildAmong(dir string, earlier []step) string {
	for _, s := range earlier {
		names := w.scripts(dir).runBy(s)
		if i := slices.IndexFunc(names, buildScript.MatchString); i >= 0 {
			return "npm run " + proc.Quote(names[i])
		}
		if !compiler.MatchString(s.words[0]) || slices.Contains(s.words, "--noEmit") {
			continue
		}
		if program, found := w.program(dir, s.words[0]); found {
			return commandLine(s.variables, []string{program}, s.words[1:])
		}
	}
	return ""
}

// changedPackages returns the folders of the packages whose code has changed.
func (w *work) changedPackages() []string {
	var dirs []string
	for _, file := range w.code {
		if dir, found := w.nearest(path.Dir(file), "package.json"); found && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

var packageName = regexp.MustCompile(`"name"\s*:\s*"([^"]+)"`)

// importsBuildOutput reports whether a test may reach its package through the build. One that imports sources is spared the wait.
func (w *work) importsBuildOutput(dir string, test edit) bool {
	name := packageName.FindStringSubmatch(w.text(path.Join(dir, "package.json")))
	importsSources := isWithin(path.Join(dir, "src"), test.path)
	for _, module := range imports(test.after) {
		isOwnPackage := name != nil && strings.HasPrefix(module+"/", name[1]+"/")
		isSource := strings.HasPrefix(module, ".") && strings.Contains(path.Join(path.Dir(test.path), module)+"/", "src/")
		if isOwnPackage || !isSource && builtModule.MatchString(module) {
			return true
		}
		importsSources = importsSources || isSource
	}
	// A test that imports neither may start the built program, or reach it through a helper.
	return !importsSources
}
