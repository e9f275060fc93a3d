package check

import (
	"regexp"
	"strings"
)

var justfiles = []string{"justfile", "Justfile", "JUSTFILE", ".justfile"}

var (
	// justHead gives a recipe's name, its parameters and its dependencies.
	justHead       = regexp.MustCompile(`^@?([\w-]+)((?:[^:'"]|'[^']*'|"[^"]*")*):([^=].*)?$`)
	justAlias      = regexp.MustCompile(`^alias +([\w-]+) *:= *([\w-]+)`)
	justVariable   = regexp.MustCompile(`^(?:export +)?([\w-]+) *:= *["']([^"']*)["'] *$`)
	justParameter  = regexp.MustCompile(`([*+]?)\$?([\w-]+)(=(?:'[^']*'|"[^"]*"|\S+))?`)
	justDependency = regexp.MustCompile(`\(\s*([\w-]+)[^)]*\)|([\w:-]+)`)
	// A template is how just and Task name a variable.
	template = regexp.MustCompile(`\{\{\s*\.?(.*?)\s*\}\}`)
)

func justRecipes(p project) recipes { return readJustfile(p.text(justfiles...)) }

func readJustfile(text string) recipes {
	reader := justReader{known: recipes{}, variables: map[string]string{}}
	for line := range strings.Lines(joinContinuations.Replace(text)) {
		reader.readLine(strings.TrimRight(line, " \t\n"))
	}
	return reader.known.expanding(template, reader.variables)
}

// justReader collects the recipes of a justfile.
type justReader struct {
	known     recipes
	variables map[string]string
	// current is the recipe that is being read.
	current string
	// asksFirst says that the next recipe has the attribute "confirm".
	asksFirst bool
}

func (r *justReader) readLine(line string) {
	if line == "" || line[0] == '#' {
		return
	}
	if line[0] == ' ' || line[0] == '\t' {
		r.known.addLine(r.current, line)
		return
	}
	r.current = ""
	if line[0] == '[' {
		r.asksFirst = r.asksFirst || strings.Contains(line, "confirm")
	} else if alias := justAlias.FindStringSubmatch(line); alias != nil {
		r.known[alias[1]] = recipe{lines: []string{"just " + alias[2]}}
	} else if variable := justVariable.FindStringSubmatch(line); variable != nil {
		r.variables[variable[1]] = variable[2]
	} else if head := justHead.FindStringSubmatch(line); head != nil {
		r.startRecipe(head[1], head[2], head[3])
	}
}

func (r *justReader) startRecipe(name, parameters, dependencies string) {
	started := recipe{needsInput: r.asksFirst}
	for _, parameter := range justParameter.FindAllStringSubmatch(parameters, -1) {
		mayBeNone, standard := parameter[1] == "*", parameter[3]
		started.needsInput = started.needsInput || !mayBeNone && standard == ""
		r.variables[parameter[2]] = strings.Trim(standard, `='"`)
	}
	dependencies, _, _ = strings.Cut(dependencies, "#")
	for _, dependency := range justDependency.FindAllStringSubmatch(dependencies, -1) {
		started.lines = append(started.lines, "just "+dependency[1]+dependency[2])
	}
	r.known[name] = started
	r.current = name
	r.asksFirst = false
}
