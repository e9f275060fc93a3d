// Package check finds a project's checks and runs them. It imports config, loop/event and loop/proc.
package check

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/syntax"

	"ralph/config"
)

// Check is a command that must exit 0.
type Check struct {
	config.Check
	Dir    string // where it runs, from the work tree's root
	Script bool   // it is one of .ralph/scripts

	venv bool // it runs in the project's virtual environment, whenever there is one
}

// Find returns the configured checks, or else the project's scripts and what its files call for,
// without those that the settings skip. dir is where the user started, from the root.
func Find(root, dir string, s *config.Settings) []Check {
	var checks []Check
	for _, c := range s.Checks {
		checks = append(checks, Check{Check: c})
		// A command on the command line is meant from where it was typed.
		if !s.Origin("checks").InRepo {
			checks[len(checks)-1].Dir = dir
		}
	}
	if len(checks) == 0 {
		checks = append(Scripts(root), Detect(root, dir)...)
	}
	return slices.DeleteFunc(checks, func(c Check) bool { return slices.ContainsFunc(s.SkipChecks, c.Named) })
}

// Named reports whether people would call the check by that name.
func (c Check) Named(name string) bool { return strings.EqualFold(c.Name, name) || c.Command == name }

// Lookup finds a check by name, or says which there are.
func Lookup(checks []Check, name string) (Check, error) {
	if i := slices.IndexFunc(checks, func(c Check) bool { return c.Named(name) }); i >= 0 {
		return checks[i], nil
	}
	var names []string
	for _, c := range checks {
		names = append(names, fmt.Sprintf("%q", c.Name))
	}
	slices.Sort(names)
	return Check{}, fmt.Errorf("there is no check %q; the checks are: %s", name,
		cmp.Or(strings.Join(slices.Compact(names), ", "), "none yet (add a script to "+ScriptDir+")"))
}

// Covers reports whether a change to these files calls for the check.
func (c Check) Covers(changed []string) bool {
	return len(c.Paths) == 0 || slices.ContainsFunc(changed, func(file string) bool { return Matches(c.Paths, file) })
}

// Matches reports whether a glob names the file or a folder above it. One without a slash matches at any depth.
func Matches(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		if glob = path.Clean(filepath.ToSlash(glob)); glob == file {
			return true
		} else if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

// commands gives the words of each simple command in the check, with "" for one that is not plain text.
func (c Check) commands() (commands [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(c.Command), "")
	if err != nil {
		return nil // the shell will say what is wrong with it
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			var words []string
			for _, word := range call.Args {
				words = append(words, word.Lit())
			}
			commands = append(commands, words)
		}
	}
	return commands
}

// builtIn are the words that the system's shell needs no program for.
func builtIn() []string {
	if runtime.GOOS == "windows" {
		return strings.Fields("call cd chdir cls copy del dir echo erase exit for if md mkdir mklink move popd pushd rd rem ren rename rmdir set setlocal start type ver")
	}
	return strings.Fields(". : [ cd command echo eval exec exit export false printf read set source test trap true type ulimit umask unset")
}

// Missing names the program that the check starts with, if that is not installed.
func (c Check) Missing(root string) string {
	commands := c.commands()
	if len(commands) == 0 || c.virtualEnv(root) != "" || strings.Contains(c.Command, "PATH=") || strings.Contains(c.Command, "||") {
		return ""
	}
	program := commands[0][0]
	if program == "" || strings.ContainsAny(program, "~%@*") || slices.Contains(builtIn(), strings.ToLower(program)) {
		return ""
	}
	_, err := exec.LookPath(program)
	switch local := filepath.Join(root, c.Dir, program); {
	case filepath.IsAbs(program):
	case runtime.GOOS == "windows" && err != nil: // cmd.exe looks in its folder too, and adds the extension
		_, err = exec.LookPath(local)
	case strings.Contains(program, "/"):
		_, err = os.Stat(local)
	}
	if err != nil {
		return program
	}
	return missingPytest(commands[0])
}

var (
	interpreter = regexp.MustCompile(`^(sh|bash|zsh|pwsh|python3?|node|ruby|perl)$`)
	// A test grows with the code, so it is judged as a test and not frozen as a script.
	testModule  = regexp.MustCompile(`[._](test|spec)\.([cm]?[jt]s|py|rb)$|(^|/)test_[^/]*\.py$`)
	checkScript = regexp.MustCompile(`(?i)(^|/)\.?ci/|(check|verify|lint|validate)[^/]*$|(^|[/_.-])(ci|gate)([_.-][^/]*)?$|test[^/]*\.(sh|bash|ps1)$`)
)

// Files lists the project's own check scripts that the command runs, from the root.
func (c Check) Files() (files []string) {
	for _, words := range c.commands() {
		file := words[0]
		if interpreter.MatchString(file) && len(words) > 1 {
			file = words[1]
		} else if !strings.Contains(file, "/") {
			continue
		}
		if filepath.IsLocal(file) && checkScript.MatchString(file) && !testModule.MatchString(file) {
			files = append(files, path.Join(c.Dir, file))
		}
	}
	return files
}
