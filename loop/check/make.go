package check

import (
	"regexp"
	"slices"
	"strings"
)

// ruleHead gives a rule's targets. An assignment, as with := or ::=, is none.
var ruleHead = regexp.MustCompile(`^([^\t#:=][^#:=]*)::?([^:=][^=]*|[^:=]*;.*)?$`)

// joinContinuations also drops a byte order mark and carriage returns.
var joinContinuations = strings.NewReplacer("\uFEFF", "", "\r", "", "\\\r\n", " ", "\\\n", " ")

var conditionals = []string{"ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"}

// Rules are a Makefile's rules by target: the prerequisites and the commands, without comments and blank lines.
func Rules(makefile string) map[string]string {
	reader := ruleReader{lines: map[string][]string{}}
	for raw := range strings.Lines(joinContinuations.Replace(makefile)) {
		reader.readLine(raw)
	}
	rules := map[string]string{}
	for target, lines := range reader.lines {
		rules[target] = strings.Join(lines, "\n")
	}
	return rules
}

// ruleReader collects the lines of each target.
type ruleReader struct {
	lines map[string][]string
	// targets are those of the rule that is being read.
	targets []string
}

func (r *ruleReader) readLine(raw string) {
	words := strings.Fields(raw)
	if len(words) == 0 || strings.HasPrefix(words[0], "#") {
		return
	}
	text := strings.Join(words, " ")
	switch {
	case strings.HasPrefix(raw, "\t"):
		r.addToRule("\t" + text)
	case slices.Contains(conditionals, words[0]):
		r.addToRule(text)
	default:
		r.startRule(text)
	}
}

func (r *ruleReader) addToRule(text string) {
	for _, target := range r.targets {
		r.lines[target] = append(r.lines[target], text)
	}
}

// startRule ends the rule before, even if the line is not the head of another.
func (r *ruleReader) startRule(text string) {
	r.targets = nil
	text, _, _ = strings.Cut(text, " #")
	head := ruleHead.FindStringSubmatch(text)
	if head == nil {
		return
	}
	r.targets = strings.Fields(head[1])
	prerequisites := strings.TrimSpace(head[2])
	for _, target := range r.targets {
		r.lines[target] = append(r.lines[target], strings.TrimSpace(target+": "+prerequisites))
	}
}

// makefiles are in the order in which Make looks for them.
var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

var (
	makeAssignment = regexp.MustCompile(`(?m)^(?:export +)?(\w+) *([:?+]*)= *([^#\n]*)`)
	makeReference  = regexp.MustCompile(`\$[({]([^(){}]*)[)}]`)
)

func makeRecipes(p project) recipes {
	text := p.text(makefiles...)
	known := recipes{}
	for target, rule := range Rules(text) {
		known[target] = makeRecipe(rule)
	}
	variables := map[string]string{"MAKE": "make"}
	for _, assignment := range makeAssignment.FindAllStringSubmatch(joinContinuations.Replace(text), -1) {
		name, value := assignment[1], strings.TrimSpace(assignment[3])
		if assignment[2] == "+" {
			value = variables[name] + " " + value
		}
		variables[name] = value
	}
	return known.expanding(makeReference, variables)
}

// makeRecipe reads one of Rules.
func makeRecipe(rule string) recipe {
	var made recipe
	// Which branch of a conditional runs is not known, so its lines are marked as ones that may fail.
	mark := ""
	for _, line := range strings.Split(strings.ReplaceAll(rule, "$$", "$"), "\n") {
		command, isCommand := strings.CutPrefix(line, "\t")
		_, afterColon, isHead := strings.Cut(line, ":")
		switch {
		case isCommand:
			made.lines = append(made.lines, mark+command)
		case line == "endif":
			mark = ""
		case isHead:
			prerequisites, inline, _ := strings.Cut(afterColon, ";")
			made.lines = append(made.lines, calls("make", strings.Fields(strings.ReplaceAll(prerequisites, "|", " ")))...)
			made.lines = append(made.lines, inline)
		default:
			mark = "-"
		}
	}
	return made
}

// recursiveMakeCovers is for a target that goes through its folders in a loop, where no step can be followed.
func recursiveMakeCovers(parent, member project, command string) bool {
	isLoop := func(s step) bool {
		return s.words[0] == "make" && strings.Contains(s.dir+strings.Join(s.words, " "), "$")
	}
	first, _, _ := strings.Cut(parent.pathTo(member), "/")
	steps := newTracer(parent.root).trace(parent.dir, command)
	return parent.mentions(first, makefiles...) && slices.ContainsFunc(withInner(steps), isLoop)
}
