package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// ruleHead gives a rule's targets. An assignment, as with := or ::=, is none.
var ruleHead = regexp.MustCompile(`^([^\t#:=][^#:=]*)::?([^:=][^=]*|[^:=]*;.*)?$`)

// Rules are a Makefile's rules by target: the prerequisites and the commands, without comments and blank lines.
func Rules(makefile string) map[string]string {
	rules := map[string]string{}
	var targets []string
	for line := range strings.Lines(strings.NewReplacer("\uFEFF", "", "\r", "", "\\\r\n", " ", "\\\n", " ").Replace(makefile)) {
		text := strings.Join(strings.Fields(line), " ")
		switch first, _, _ := strings.Cut(text, " "); {
		case text == "" || text[0] == '#':
			continue
		case line[0] == '\t':
			text = "\t" + text
		case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"}, first):
		default:
			text, _, _ = strings.Cut(text, " #")
			targets = nil
			if m := ruleHead.FindStringSubmatch(text); m != nil {
				targets, text = strings.Fields(m[1]), strings.TrimSpace(": "+strings.TrimSpace(m[2]))
			}
		}
		for _, target := range targets {
			if rules[target] != "" {
				rules[target] += "\n"
			}
			if strings.HasPrefix(text, ":") {
				rules[target] += target
			}
			rules[target] += text
		}
	}
	return rules
}

func (p project) make() (commands []string) {
	// Make reads the first of these, and no other.
	rules := Rules(cmp.Or(p.text("GNUmakefile"), p.text("makefile"), p.text("Makefile")))
	for _, target := range []string{"lint", "check", "test"} {
		if rules[target] != "" {
			commands = append(commands, "make "+target)
		}
	}
	return commands
}
