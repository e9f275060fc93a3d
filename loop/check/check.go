// Package check finds a project's checks and runs them. It imports config, config/textfile, loop/phrase,
// gitops, loop/event, loop/proc and loop/testreport.
//
// Search (search.go) takes the commands of each kind of project (ecosystems.go) in each folder (detect.go,
// subfolders.go), reads what they would run (steps.go), and leaves out those that would do harm (harm.go)
// or repeat another (duplicates.go). kind.go tells which of the rest may run side by side.
package check

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ralph/config"
)

// Check is a command that must exit 0.
type Check struct {
	config.Check
	// Dir is where it runs, from the work tree's root.
	Dir string
	// Script says that it is one of .ralph/scripts.
	Script bool
	Kind   Kind

	// usesVirtualEnv says that it runs in the project's Python environment, whenever there is one.
	usesVirtualEnv bool
	// inSubfolder says that it belongs to a project below the one that the run is about.
	inSubfolder bool
	// isOptional says that the run goes on without it if its program is not installed.
	isOptional bool
	// steps are what it runs, as far as the project's files tell.
	steps []step
}

// Describe is the command, with the folder that it is limited to if it was found in one.
func (c Check) Describe() string {
	if c.inSubfolder {
		return c.Dir + ": " + c.Command
	}
	return c.Command
}

// Named reports whether people would call the check by that name.
func (c Check) Named(name string) bool { return strings.EqualFold(c.Name, name) || c.Command == name }

// Lookup finds a check by name, or says which there are.
func Lookup(checks []Check, name string) (Check, error) {
	// A subfolder's check may have the command that is another check's name.
	if i := slices.IndexFunc(checks, func(c Check) bool { return c.Name == name }); i >= 0 {
		return checks[i], nil
	}
	var names []string
	for _, c := range checks {
		if c.Named(name) {
			return c, nil
		}
		names = append(names, strconv.Quote(c.Name))
	}
	slices.Sort(names)
	known := strings.Join(slices.Compact(names), ", ")
	if known == "" {
		known = "none yet (add a script to " + ScriptDir + ")"
	}
	return Check{}, fmt.Errorf("there is no check %q; the checks are: %s", name, known)
}

// Covers reports whether a change to these files calls for the check.
func (c Check) Covers(changed []string) bool {
	return len(c.Paths) == 0 || slices.ContainsFunc(changed, func(file string) bool { return Matches(c.Paths, file) })
}

// Matches reports whether a glob names the file or a folder above it. One without a slash matches at any depth.
func Matches(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return globMatches(glob, file) })
}

func globMatches(glob, file string) bool {
	glob = path.Clean(filepath.ToSlash(glob))
	// A name with brackets in it would not match itself as a pattern.
	if glob == file {
		return true
	}
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
}
