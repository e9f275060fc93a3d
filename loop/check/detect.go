package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/config"
)

// detected is what the files of one folder call for.
type detected struct {
	project
	// commands are by the name of their ecosystem.
	commands map[string][]string
}

// Detect returns the checks of the nearest project at or above dir, and of the projects below dir.
// Some of them may do harm or repeat another: Search sorts those out.
func Detect(root, dir string, listings *Listings) []Check {
	start := project{root, path.Clean(dir)}
	nearest := nearestProject(start)
	checks := nearest.checks()
	parents := []detected{nearest}
	for _, member := range subfolderProjects(start, listings) {
		found := detectIn(member)
		uncovered := found.without(parents)
		for _, c := range uncovered.checks() {
			// A toolchain for a side project, such as a binding, is not needed to work on the main one.
			c.isOptional = c.isOptional || nearest.hasRole(essential)
			checks = append(checks, c.limitedToItsFolder())
		}
		parents = append(parents, found)
	}
	return checks
}

// nearestProject passes over a folder that only configures a linter, unless no project lies above it.
func nearestProject(start project) detected {
	for _, p := range start.andAbove() {
		found := detectIn(p)
		if found.hasRole(essential) || found.hasRole(shortcut) {
			return found
		}
	}
	return detectIn(start)
}

func detectIn(p project) detected {
	found := detected{p, map[string][]string{}}
	for _, kind := range ecosystems {
		if p.has(kind.markers...) {
			found.commands[kind.name] = kind.commands(p)
		}
	}
	return found
}

func (d detected) hasRole(wanted role) bool {
	return slices.ContainsFunc(ecosystems, func(kind ecosystem) bool { return kind.role == wanted && len(d.commands[kind.name]) > 0 })
}

// without leaves out the commands whose work is done by a project above this one.
func (d detected) without(others []detected) detected {
	rest := detected{d.project, map[string][]string{}}
	for _, kind := range ecosystems {
		for _, command := range d.commands[kind.name] {
			covers := func(other detected) bool {
				isAbove := other.dir == "." || strings.HasPrefix(d.dir, other.dir+"/")
				return isAbove && len(other.commands[kind.name]) > 0 && kind.covers(other.project, d.project, command)
			}
			if kind.covers == nil || !slices.ContainsFunc(others, covers) {
				rest.commands[kind.name] = append(rest.commands[kind.name], command)
			}
		}
	}
	return rest
}

func (d detected) checks() []Check {
	var checks []Check
	for _, kind := range ecosystems {
		for _, command := range d.commands[kind.name] {
			c := commandCheck(command, d.dir)
			c.isOptional = kind.role == extra || kind.role == shortcut && d.hasRole(essential)
			checks = append(checks, c)
		}
	}
	return checks
}

var pythonCommand = regexp.MustCompile(`^(python3?|pytest|ruff|mypy|tox)( |$)`)

// commandCheck makes a check that is named after its command.
func commandCheck(command, dir string) Check {
	c := Check{Check: config.Check{Name: command, Command: command}, Dir: dir, usesVirtualEnv: pythonCommand.MatchString(command)}
	if c.buildsWithCMake() {
		// That command is too long for a name, and changes with the project's options.
		c.Name = "cmake"
	}
	return c
}

var globCharacter = regexp.MustCompile(`[*?\[\]{}]`)

func (c Check) limitedToItsFolder() Check {
	c.inSubfolder = true
	c.Name = c.Dir + ": " + c.Name
	// A backslash cannot escape such a character, since it separates folders on Windows.
	c.Paths = []string{globCharacter.ReplaceAllString(c.Dir, "?") + "/**"}
	return c
}

// HasLostItsFolder reports whether the check is of a project in a subfolder that has been moved or deleted.
func (c Check) HasLostItsFolder(root string) bool {
	return c.inSubfolder && !slices.ContainsFunc(list(project{root, c.Dir}.path("")), isMarker)
}
