package plan

import (
	"regexp"
	"slices"
	"strings"
)

// A plan that lists more than this is not listing what to run at every claim.
const (
	maxCommandLists = 20
	maxCommandLines = 500
)

// commandListKey matches the folded headings, labels and keys under which a plan lists its checks.
// A bare "Verification" is not one, since that mostly holds steps for a person.
var commandListKey = regexp.MustCompile(`^\d*((validation|verification|verify|test|testing|check)commands?|quality(gates?|checks))(required)?$`)

// commandsOutside returns the commands that are listed for the whole plan. Those of one task or one phase
// are not among them, since they would fail for the tasks before it.
func (md *markdown) commandsOutside(tasks []span) []string {
	var commands []string
	lists := 0
	later := tasks
	for i := 0; i < len(md.lines) && lists < maxCommandLists; i++ {
		if len(later) > 0 && later[0].start <= i {
			i = max(i, later[0].end-1)
			later = later[1:]
			continue
		}
		if !md.lines[i].opensCommandList() {
			continue
		}
		lists++
		end := min(md.endOfCommandList(i), i+maxCommandLines)
		if len(later) > 0 {
			end = min(end, later[0].start)
		}
		if md.isAboutAll(i, tasks) {
			commands = appendNew(commands, commandsIn(md.lines[i:end]))
		}
	}
	return commands
}

// opensCommandList makes a plain search first, since it is asked of each line.
func (l *line) opensCommandList() bool {
	if !l.isHeading() && !strings.ContainsAny(l.text, ":*") {
		return false
	}
	key, _ := l.label()
	return key != "" && commandListKey.MatchString(key)
}

// endOfCommandList is the end of a heading's section, or of the list or the code block that follows a label.
func (md *markdown) endOfCommandList(start int) int {
	opening := &md.lines[start]
	if opening.isHeading() {
		return md.sectionEnd(start)
	}
	for i := start + 1; i < len(md.lines); i++ {
		l := &md.lines[i]
		isItem := l.bullet && l.indent >= opening.listIndent()
		if !isItem && !l.blank() && !l.literal && !fence.MatchString(l.text) {
			return i
		}
	}
	return len(md.lines)
}

// isAboutAll reports whether the section that holds a line has all the tasks in it, or none.
func (md *markdown) isAboutAll(index int, tasks []span) bool {
	own := &md.lines[index]
	for above := index - 1; above >= 0; above-- {
		l := &md.lines[above]
		if !l.isHeading() || own.isHeading() && l.level >= own.level {
			continue
		}
		inside := len(spansInside(tasks, span{above + 1, md.sectionEnd(above)}))
		return inside == 0 || inside == len(tasks)
	}
	return true
}

var fence = regexp.MustCompile("^\\s*(?:```+|~~~+)\\s*(\\w*)")

var shellLanguages = []string{"", "sh", "bash", "shell", "zsh", "console", "text", "powershell", "pwsh", "cmd"}

// commandsIn reads a list of commands, whose first line is its heading or label.
func commandsIn(lines []line) []string {
	var commands []string
	for i := 0; i < len(lines); i++ {
		l := &lines[i]
		if l.literal {
			continue
		}
		opening := fence.FindStringSubmatch(l.text)
		if opening == nil {
			commands = append(commands, commandsInItem(l.content(), l.bullet)...)
			continue
		}
		var block []string
		for i++; i < len(lines) && lines[i].literal; i++ {
			block = append(block, strings.TrimSpace(lines[i].text))
		}
		if slices.Contains(shellLanguages, strings.ToLower(opening[1])) {
			commands = append(commands, commandsInBlock(block)...)
		}
	}
	return commands
}

// commandsOf reads the lists of commands among the members of a JSON or YAML plan.
func commandsOf(object *node) []string {
	var commands []string
	for i := range object.children {
		member := &object.children[i]
		if !commandListKey.MatchString(member.key) {
			continue
		}
		values := append([]node{*member}, member.children...)
		for _, value := range values[:min(len(values), maxCommandLines)] {
			commands = appendNew(commands, commandsInPlainText(normalizeText(value.text)))
		}
	}
	return commands
}

func appendNew(commands, more []string) []string {
	for _, command := range more {
		if !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}
