package guard

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// fromPowerShell lists the commands of a PowerShell line, however deep in blocks and strings they lie, as a line
// for a POSIX shell's parser. Each keeps its words, variables and redirections. What joins them is dropped, since any of them may run.
func fromPowerShell(line string) (string, error) {
	r := &powerShellReader{rest: plainQuotes.Replace(line)}
	r.statements(0)
	return strings.Join(r.commands, "\n"), r.err
}

// plainQuotes replaces the typographic marks that PowerShell takes for the plain ones.
var plainQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "\r\n", "\n", "\r", "\n")

// unknownWord is a word of a POSIX shell's that only running it would tell.
const unknownWord = "$(:)"

var (
	blanks         = regexp.MustCompile("^(?:[ \t\u00a0]|`\n|(?s:<#.*?#>)|#[^\n]*)+")
	commandEnd     = regexp.MustCompile(`^(?:[;\n]|\|\|?|&&?)`)
	redirection    = regexp.MustCompile(`^[1-6*]?>>?(&1)?`)
	blockStart     = regexp.MustCompile(`^[$@]?[({]`)
	variable       = regexp.MustCompile(`^\$(?:\{(?:\w+:)?([^}]*)\}|(?:\w+:)?(\w+)|[?$^])`)
	assignment     = regexp.MustCompile(`^(?:\[[\w.\[\]]+\]\s*)?(\$?[\w:.]+)(?:[ \t]*[-+*/]?=|[ \t]+in\s)`)
	commandPrefix  = regexp.MustCompile(`^(?i:\.|return|throw)[ \t]`)
	posixName      = regexp.MustCompile(`^[A-Za-z]\w*$`)
	hereStringOpen = regexp.MustCompile(`^@(['"])[ \t]*\n`)

	errUnclosed = errors.New("a quote or a bracket is not closed")
)

// powerShellReader reads a line from left to right.
type powerShellReader struct {
	rest     string
	commands []string
	err      error
}

// take consumes what a pattern matches here, and returns its groups, or nil.
func (r *powerShellReader) take(pattern *regexp.Regexp) []string {
	match := pattern.FindStringSubmatch(r.rest)
	if match != nil {
		r.rest = r.rest[len(match[0]):]
	}
	return match
}

func (r *powerShellReader) next() byte {
	c := r.rest[0]
	r.rest = r.rest[1:]
	return c
}

func (r *powerShellReader) fail() {
	r.err = errUnclosed
	r.rest = ""
}

// statements reads up to a closing bracket or, with 0, to the end.
func (r *powerShellReader) statements(closer byte) {
	for r.statement(); r.take(commandEnd) != nil; {
		r.statement()
	}
	switch {
	case r.rest == "" && closer == 0:
	case r.rest == "" || r.next() != closer:
		r.fail()
	}
}

func (r *powerShellReader) statement() {
	var variables []string
	for {
		r.take(blanks)
		if target := r.take(assignment); target != nil {
			variables = append(variables, target[1])
		} else if r.take(commandPrefix) == nil {
			break
		}
	}
	isValue := strings.IndexAny(r.rest, `'"$`) == 0
	words := r.words()
	value := unknownWord
	if len(variables) > 0 && isValue && len(words) == 1 {
		value = words[0]
	} else if len(words) > 0 {
		r.commands = append(r.commands, strings.Join(words, " "))
	}
	for _, target := range variables {
		if name := variable.FindStringSubmatch(target); name != nil && posixName.MatchString(name[2]) {
			r.commands = append(r.commands, name[2]+"="+value)
		}
	}
}

// words reads the rest of a command.
func (r *powerShellReader) words() (words []string) {
	redirect := ""
	for r.take(blanks); r.rest != "" && !strings.ContainsRune(";\n|&)}", rune(r.rest[0])); r.take(blanks) {
		if match := r.take(redirection); match == nil {
			words = append(words, redirect+r.word())
			redirect = ""
		} else if match[1] == "" {
			redirect = ">"
		}
	}
	return words
}

// word reads at least one character.
func (r *powerShellReader) word() string {
	if opening := r.take(hereStringOpen); opening != nil {
		return r.quoted("\n"+opening[1]+"@", opening[1] == `"`)
	}
	// A word that starts with quotes can be no keyword of a POSIX shell's.
	word := "''"
	if strings.HasPrefix(r.rest, "~") {
		word = string(r.next())
	}
	for r.rest != "" && !strings.ContainsRune(" \t;\n|&)}", rune(r.rest[0])) {
		switch c := r.rest[0]; {
		case c == '\'' || c == '"':
			word += r.quoted(string(r.next()), c == '"')
		case c == '*' || c == '?':
			word += string(r.next())
		case r.isAtExpansion() || blockStart.MatchString(r.rest):
			word += r.expansion()
		default:
			word += literal(r.character(true))
		}
	}
	return word
}

// quoted reads a string up to its closing mark. Where that is one character, two of them stand for one.
func (r *powerShellReader) quoted(closer string, expands bool) string {
	var text strings.Builder
	for r.rest != "" {
		after, closes := strings.CutPrefix(r.rest, closer)
		switch {
		case closes && len(closer) == 1 && strings.HasPrefix(after, closer):
			r.rest = after
			text.WriteString(literal(r.character(false)))
		case closes:
			r.rest = after
			return text.String()
		case expands && r.isAtExpansion():
			text.WriteString(r.expansion())
		default:
			text.WriteString(literal(r.character(expands)))
		}
	}
	r.fail()
	return ""
}

func (r *powerShellReader) isAtExpansion() bool {
	return strings.HasPrefix(r.rest, "$(") || variable.MatchString(r.rest)
}

// expansion reads a variable, or a block with its commands.
func (r *powerShellReader) expansion() string {
	match := r.take(variable)
	if match == nil {
		opening := r.take(blockStart)[0]
		r.statements(map[byte]byte{'(': ')', '{': '}'}[opening[len(opening)-1]])
		return unknownWord
	}
	switch name := match[1] + match[2]; {
	case strings.EqualFold(name, "null"):
		return "/dev/null"
	case posixName.MatchString(name):
		return `"${` + name + `}"`
	}
	return unknownWord
}

// character reads one character. With escapes, a backtick takes away the meaning of the next.
func (r *powerShellReader) character(escapes bool) rune {
	if escapes && r.rest[0] == '`' && len(r.rest) > 1 {
		r.next()
	}
	c, size := utf8.DecodeRuneInString(r.rest)
	r.rest = r.rest[size:]
	return c
}

// literal is a character as a POSIX shell is to read it. PowerShell takes either slash in a path.
func literal(c rune) string {
	switch {
	case c == '\\' || c == '/':
		return "/"
	case unicode.IsLetter(c) || unicode.IsDigit(c):
		return string(c)
	case unicode.IsControl(c):
		return `\ `
	}
	return `\` + string(c)
}
