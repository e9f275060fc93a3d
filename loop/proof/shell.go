package proof

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ralph/loop/proc"
)

// step is one simple command of a command line. Its parts are as they were written, with their quotes,
// so that they mean the same in another command line.
type step struct {
	variables []string
	words     []string
}

// steps returns the simple commands of a line in their order, and none if it is not a line of shell.
func steps(line string) []step {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	source := func(node syntax.Node) string { return line[node.Pos().Offset():node.End().Offset()] }
	var all []step
	syntax.Walk(script, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DeclClause:
			all = append(all, step{words: []string{node.Variant.Value, strings.TrimPrefix(source(node), node.Variant.Value+" ")}})
			return false
		case *syntax.CallExpr:
			var s step
			for _, variable := range node.Assigns {
				s.variables = append(s.variables, source(variable))
			}
			for _, word := range node.Args {
				s.words = append(s.words, source(word))
			}
			if len(s.words) > 0 {
				all = append(all, s)
			}
			// A command inside a word is no step of its own.
			return false
		default:
			return true
		}
	})
	return all
}

func (s step) String() string { return strings.Join(slices.Concat(s.variables, s.words), " ") }

// find returns the position of the first word that names one of the programs, or -1.
func (s step) find(programs ...string) int {
	return slices.IndexFunc(s.words, func(word string) bool { return slices.Contains(programs, programName(word)) })
}

var programSuffix = regexp.MustCompile(`\.(exe|cmd|bat|[cm]?js)$`)

// programName is a word without its quotes, its folders and an extension that only says how it is run.
func programName(word string) string {
	name := path.Base(strings.ReplaceAll(unquote(word), `\`, "/"))
	return programSuffix.ReplaceAllString(name, "")
}

func unquote(word string) string { return strings.Trim(word, `"'`) }

// flags says which of a runner's flags its tests may depend on. The others choose files, reporters
// or coverage, and a command that runs only the changed tests leaves them out.
type flags struct{ withValue, switches *regexp.Regexp }

// keepFlags takes two patterns for the names of flags, without their dashes.
func keepFlags(withValue, switches string) flags {
	return flags{
		withValue: regexp.MustCompile(`^--?(` + withValue + `)$`),
		switches:  regexp.MustCompile(`^--?(` + switches + `)$`),
	}
}

// among returns those of the words that are such flags, or their values.
func (f flags) among(words []string) []string {
	var kept []string
	for i, word := range words {
		name, _, hasValue := strings.Cut(word, "=")
		switch {
		case f.withValue.MatchString(name) && !hasValue && i+1 < len(words):
			kept = append(kept, word, words[i+1])
		case f.withValue.MatchString(name) && hasValue, f.switches.MatchString(name):
			kept = append(kept, word)
		}
	}
	return kept
}

// fileArguments gives files as words of a command that runs in dir. Each starts with a dot, so that none is taken for a flag.
func fileArguments(dir string, files []edit) []string {
	var words []string
	for _, e := range files {
		words = append(words, proc.Quote("./"+relative(dir, e.path)))
	}
	return words
}

// commandLine joins groups of words.
func commandLine(groups ...[]string) string { return strings.Join(slices.Concat(groups...), " ") }

// inTurn makes a line that runs the commands until one fails.
func inTurn(first []string, last string) string {
	return strings.Join(append(slices.Clone(first), last), " && ")
}
