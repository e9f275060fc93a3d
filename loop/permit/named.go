package permit

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"ralph/loop/check"
)

// namedDeletions are the files, folders and globs that a task's text says to delete, move or replace.
//
// A file that is missed here only costs the user one yes, while a wrong one is deleted unasked.
// So a name counts only as the direct object of such a verb: "remove the print from a.go" names no file.
type namedDeletions []string

var (
	deletingVerb = regexp.MustCompile(`(?i)\b(?:delete|remove|drop|rm|get rid of|move|rename|replace)\b`)
	// negation reaches over a list of verbs: "do not edit, move or delete".
	negation = regexp.MustCompile(`(?i)\b(?:not|cannot|never|without|no need to|\w+n['’]t)\s+(?:\w+\s+)?(?:\w+(?:,\s+|/|,?\s+n?or\s+))*$`)
	// wildcardOnly is a sign that a text speaks of, as in "replace `*` with explicit imports". As a glob it would name every file.
	wildcardOnly = regexp.MustCompile(`^[*?./]+$`)
	// passive is the other way round: "a.go and b.go should be deleted".
	passive = regexp.MustCompile(`(?i)(?:^|[.;:]\s+|^\W+)((?:\S+(?:,| and| or)\s+)*\S+)\s+(?:(?:should|must|can|to) be|is|are)\s+(?:deleted|removed|gone|moved|renamed|replaced)\b`)
	bullet  = regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\]\s+)?`)
)

// describing are the words that may stand among the names without ending their list.
var describing = strings.Fields("the a an all both these those this and or old unused obsolete stale legacy dead empty duplicate deprecated " +
	"following whole entire file files script scripts module modules test tests -r -f -rf")

// joining are the words that may follow a name. Before any other, the name only describes something: "the app.go import".
var joining = strings.Fields("to into with by from in under for as at on since because which that so if when once after now but then too instead entirely completely")

// folderWords make a plain word beside them the name of a folder.
var folderWords = []string{"folder", "folders", "directory", "directories", "dir", "package"}

func deletionsNamedIn(text string) namedDeletions {
	var named namedDeletions
	listFollows := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if listFollows && bullet.MatchString(line) {
			names, _ := leadingNames(bullet.ReplaceAllString(line, ""))
			named = append(named, names...)
			continue
		}
		listFollows = listFollows && line == ""
		for _, verb := range deletingVerb.FindAllStringIndex(line, -1) {
			if negation.MatchString(line[:verb[0]]) {
				continue
			}
			names, wholeLine := leadingNames(line[verb[1]:])
			named = append(named, names...)
			listFollows = wholeLine && strings.HasSuffix(line, ":")
		}
		for _, match := range passive.FindAllStringSubmatch(line, -1) {
			names, _ := leadingNames(match[1])
			named = append(named, names...)
		}
	}
	return named
}

// leadingNames reads the names of files that a text starts with, and reports whether it has nothing else.
func leadingNames(text string) (names []string, nothingElse bool) {
	words := strings.Fields(text)
	isFolderWord := func(i int) bool { return i >= 0 && i < len(words) && slices.Contains(folderWords, bare(words[i])) }
	for i, word := range words {
		name := strings.TrimPrefix(bare(word), "./")
		switch {
		case name == "", isFolderWord(i):
		case wildcardOnly.MatchString(name):
			return names, false
		case strings.ContainsAny(name, "'’("):
			return names, false // It is a part of a file, or a function.
		case strings.ContainsAny(name, "./") || strings.HasPrefix(word, "`") || strings.HasSuffix(name, "file") && name != "file":
			names = append(names, name)
		case (isFolderWord(i-1) || isFolderWord(i+1)) && !slices.Contains(describing, strings.ToLower(name)):
			names = append(names, name+"/")
		case !slices.Contains(describing, strings.ToLower(name)):
			if len(names) > 0 && describesNextWord(words[i-1], names[len(names)-1], name) {
				names = names[:len(names)-1]
			}
			return names, false
		}
		if strings.HasSuffix(word, ".") || strings.HasSuffix(word, ";") {
			return names, i == len(words)-1
		}
	}
	return names, true
}

// describesNextWord reports whether a word, which has to be the name with no punctuation after it, only says more about the next one.
func describesNextWord(word, name, next string) bool {
	isPlainWord := unicode.IsLetter([]rune(next)[0]) && !slices.Contains(joining, strings.ToLower(next))
	return isPlainWord && strings.HasSuffix(strings.TrimRight(word, "`\"'"), name)
}

// bare is a word without the quotation marks and punctuation around it.
func bare(word string) string {
	return strings.TrimLeft(strings.TrimRight(word, "`\"'.,;:!?)"), "`\"'(")
}

// include reports whether a file is named, by its path, its own name, a folder above it or a glob.
func (n namedDeletions) include(file string) bool {
	return slices.ContainsFunc(n, func(name string) bool {
		return check.Matches([]string{name}, file) || strings.HasSuffix(file, "/"+path.Clean(name))
	})
}
