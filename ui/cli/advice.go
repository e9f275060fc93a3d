package cli

import (
	"regexp"
	"strings"
)

// commandOnARun matches a command line in backquotes that takes --run.
var commandOnARun = regexp.MustCompile("`ralph (status|attach|log|wait|pause|approve|reject|answer|steer|skip|retry|stop|rollback|sync|merge|run)( [^`]*)?`")

// advise names the run in each command that a text tells the user to type, if they have named it themselves.
// Without the flag that command could reach another run, and skip or reject a task there.
func (a *app) advise(text string) string {
	if a.namedRun == "" {
		return text
	}
	return commandOnARun.ReplaceAllStringFunc(text, func(command string) string {
		if strings.Contains(command, " --run ") {
			return command
		}
		return strings.TrimSuffix(command, "`") + runFlag(a.namedRun) + "`"
	})
}
