// Package check finds a project's checks and runs them. It imports config, config/textfile,
// loop/event and loop/proc.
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

	// usesVirtualEnv says that it runs in the project's Python environment, whenever there is one.
	usesVirtualEnv bool
}

// Find returns the configured checks, or else the project's scripts and what its files call for,
// without those that the settings skip. dir is where the user started, from the root.
func Find(root, dir string, s *config.Settings) []Check {
	// A command that the repository did not set is meant from where the user typed it.
	configuredDir := dir
	if s.Origin("checks").InRepo {
		configuredDir = ""
	}
	var checks []Check
	for _, configured := range s.Checks {
		checks = append(checks, Check{Check: configured, Dir: configuredDir})
	}
	if len(checks) == 0 {
		checks = append(Scripts(root), Detect(root, dir)...)
	}
	isSkipped := func(c Check) bool { return slices.ContainsFunc(s.SkipChecks, c.Named) }
	return slices.DeleteFunc(checks, isSkipped)
}

// Named reports whether people would call the check by that name.
func (c Check) Named(name string) bool { return strings.EqualFold(c.Name, name) || c.Command == name }

// Lookup finds a check by name, or says which there are.
func Lookup(checks []Check, name string) (Check, error) {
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
