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

func (p project) makeCommands() []string {
	rules := Rules(p.makefile())
	var commands []string
	for _, target := range []string{"lint", "check", "test"} {
		if rules[target] != "" {
			commands = append(commands, "make "+target)
		}
	}
	return commands
}

// makefile returns the text of the one file that Make would read.
func (p project) makefile() string {
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if text := p.text(name); text != "" {
			return text
		}
	}
	return ""
}
