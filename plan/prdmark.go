package plan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"ralph/config/textfile"
)

// stateFields returns the members that say whether a story is done: those like
// "passes", of which the first decides, and its status.
func stateFields(story *node) (flags []*node, status *node) {
	for i := range story.children {
		switch c := &story.children[i]; {
		case c.kind != scalarNode:
		case flagKeys.has(c.key) && flagState(c) != unmarked:
			flags = append(flags, c)
		case statusKeys.has(c.key) && (status == nil || c.key == "status"):
			status = c
		}
	}
	return flags, status
}

// flagState is unmarked for text, as in "done: when the tests pass".
func flagState(flag *node) state {
	switch {
	case flag.text == "" || flag.text == "0":
		return todo
	case flag.text == "1" || len(flag.text) >= 10 && isDigit(rune(flag.text[0])) && flag.text[4] == '-':
		return finished
	}
	return statusWords[fold(flag.text)]
}

func (p *prd) mark(i int, done bool) error {
	story := p.stories[i]
	if story.kind == scalarNode {
		return setCompleted(p.in.Root, p.entries[i].Task, done)
	}
	edits := p.edits(story, done)
	// YAML can be written in too many ways to trust an edit unseen.
	if story.yaml != nil {
		edited := p.in
		edited.Body = apply(p.in.Body, edits)
		doc, err := readPRD(edited)
		if err != nil || !sameBut(p.entries, doc.contents().entries, i, done) {
			return fmt.Errorf(`%s:%s: cannot mark this task safely: give it a plain "completed: false" line of its own`, p.in.name(), story.place(p.in.Body))
		}
	}
	return rewrite(p.in.file(), p.in.Text, edits)
}

// sameBut says that marking the entry at index changed that alone.
func sameBut(before, after []entry, index int, done bool) bool {
	if len(before) != len(after) {
		return false
	}
	for i := range before {
		if before[i].Body != after[i].Body || i == index && after[i].Done != done {
			return false
		}
	}
	return true
}

func (p *prd) edits(story *node, done bool) []edit {
	words := vocabulary{}
	var flagName, statusName string
	for _, other := range p.stories {
		flags, status := stateFields(other)
		if len(flags) > 0 {
			flagName = cmp.Or(flagName, flags[0].name)
		}
		if status != nil {
			statusName = cmp.Or(statusName, status.name)
			words.learn(statusWords[fold(status.text)], status.text)
		}
	}
	var edits []edit
	flags, status := stateFields(story)
	for _, flag := range flags {
		if (flagState(flag) == finished) == done {
			continue
		}
		value := strconv.FormatBool(done)
		if opposites[fold(flag.text)] != "" {
			value = vocabulary(nil).respell(flag.text, done)
		}
		edits = append(edits, flag.replace(p.in.Body, value, false))
	}
	if status != nil {
		// Beside a flag, a status that is no state, such as 404, is the task's own business.
		said, _ := readStatus(strings.TrimSpace(status.text))
		if (said == finished) != done && (said != unmarked || len(flags) == 0) {
			edits = append(edits, status.replace(p.in.Body, words.respell(status.text, done), true))
		}
	}
	if busy := story.get(keys{"inprogress"}); done && busy != nil && busy.text == "true" {
		edits = append(edits, busy.replace(p.in.Body, "false", false))
	}
	switch {
	case len(flags) > 0 || status != nil:
		return edits
	case flagName == "" && statusName != "":
		return append(edits, story.insert(p.in.Text, statusName, strconv.Quote(words.respell("", done))))
	case story.yaml != nil:
		flagName = cmp.Or(flagName, "completed")
	}
	return append(edits, story.insert(p.in.Text, cmp.Or(flagName, "passes"), "true"))
}

// place is the value's line:column.
func (n *node) place(body string) string {
	if n.yaml != nil {
		return fmt.Sprintf("%d:%d", n.yaml.Line, n.yaml.Column)
	}
	return textfile.Place(body, n.json.StartOffset)
}

// yamlOffset turns a node's line and column into an offset, counting as YAML does.
func yamlOffset(body string, n *yaml.Node) int {
	line, column := 1, 1
	for at, r := range body {
		if line == n.Line && column == n.Column || line > n.Line {
			return at
		}
		column++
		if r == '\n' || r == '\r' && !strings.HasPrefix(body[at:], "\r\n") || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			line, column = line+1, 1
		}
	}
	return len(body)
}

// replace gives a scalar a new value, in the quotes that it had.
func (n *node) replace(body, value string, isWord bool) edit {
	if n.json != nil {
		if isWord || n.json.Value.Kind() == '"' {
			value = string(hujson.String(value))
		}
		return edit{n.json.StartOffset, n.json.EndOffset, value}
	}
	at, size := yamlOffset(body, n.yaml), len(n.yaml.Value)
	switch {
	case n.yaml.Alias != nil:
		size++
	case n.yaml.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		at++
	case size == 0:
		value = " " + value
	}
	return edit{min(at, len(body)), min(at+size, len(body)), value}
}

// insert adds a member to an object that has some, laid out like them.
func (n *node) insert(file textfile.Text, name, value string) edit {
	if n.json != nil {
		members := n.json.Value.(*hujson.Object).Members
		if len(members) == 0 {
			return edit{n.json.StartOffset + 1, n.json.StartOffset + 1, string(hujson.String(name)) + ": " + value}
		}
		last := members[len(members)-1]
		lead := " "
		if before := string(last.Name.BeforeExtra); strings.Contains(before, "\n") {
			lead = file.Newline() + before[len(strings.TrimRight(before, " \t")):]
		}
		return edit{last.Value.EndOffset, last.Value.EndOffset, "," + lead + string(hujson.String(name)) + ": " + value}
	}
	if len(n.yaml.Content) == 0 {
		return edit{}
	}
	// Where a YAML value ends is not known, so the member goes before the last key.
	key := n.yaml.Content[len(n.yaml.Content)-2]
	at, gap := yamlOffset(file.Body, key), file.Newline()+strings.Repeat(" ", key.Column-1)
	if n.yaml.Style&yaml.FlowStyle != 0 {
		gap = ", "
	}
	return edit{at, at, name + ": " + value + gap}
}
