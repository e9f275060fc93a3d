package guard

import (
	"regexp"
	"runtime"
	"strings"

	"ralph/loop/check"
)

var (
	// fileCommand matches the programs that read or edit files and start nothing else.
	fileCommand = regexp.MustCompile(`^(\[|:|basename|cat|cd|chmod|cmp|comm|cp|cut|date|diff|dirname|du|echo|egrep|false|fd|file|find|grep|head|jq|ln|ls|` +
		`mkdir|mktemp|mv|nl|patch|printf|pwd|readlink|realpath|rg|rm|rmdir|sed|set|sleep|sort|stat|tail|tee|test|touch|tr|tree|true|uniq|wc|which|` +
		`git( --no-pager)? (add|apply|blame|branch|diff|grep|log|ls-files|mv|restore|rev-parse|rm|show|status))( |$)`)
	// startsAnother matches the options with which one of them runs a command after all.
	startsAnother = regexp.MustCompile(`^(find .*-(exec|execdir|ok|okdir)|fd .*(-[xX]|--exec\S*))( |$)`)
)

// OnlyTouchesFiles reports whether a command line is known to do nothing but read and edit files.
// Any other may take a port or use a database. This is a courtesy to running checks, and no guard.
func OnlyTouchesFiles(line string) bool {
	if runtime.GOOS == "windows" {
		var err error
		line, err = fromPowerShell(line)
		if err != nil {
			return false
		}
	}
	commands, err := check.SimpleCommands(line)
	if err != nil {
		return false
	}
	for _, words := range commands {
		command := strings.Join(words, " ")
		if !fileCommand.MatchString(command) || startsAnother.MatchString(command) {
			return false
		}
	}
	return true
}
