package plan

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"ralph/config/textfile"
)

// node is a value of a JSON or YAML file, so that one reader serves both.
type node struct {
	kind nodeKind
	// hidden keeps a nested value out of the text for the agent.
	hidden bool
	// name is its key in the object that holds it, and key is that name folded.
	name, key string
	// text is a scalar's value, and "" for null.
	text     string
	children []node
	// One of json and yaml is set. It knows the value's place in the file.
	json *hujson.Value
	yaml *yaml.Node
}

type nodeKind uint8

const (
	scalarNode nodeKind = iota
	listNode
	objectNode
)

// keyFolder folds each key once, however many tasks have it.
type keyFolder map[string]string

func (f keyFolder) setName(n *node, name string) {
	key, known := f[name]
	if !known {
		key = fold(name)
		f[name] = key
	}
	n.name, n.key = name, key
}

// get returns the member that has the best of the names and is not empty, or nil.
func (n *node) get(names keys) *node {
	for _, name := range names {
		for i := range n.children {
			if member := &n.children[i]; member.key == name && !member.empty() {
				return member
			}
		}
	}
	return nil
}

func (n *node) empty() bool { return len(n.children) == 0 && strings.TrimSpace(n.text) == "" }

// scalar returns the text of the member that get finds, or "".
func (n *node) scalar(names keys) string {
	if member := n.get(names); member != nil {
		return strings.TrimSpace(member.text)
	}
	return ""
}

// renderMembers writes an object out for the agent, without the members that skip picks.
func (n *node) renderMembers(skip func(member *node) bool) string {
	const usualSize = 128
	var out strings.Builder
	out.Grow(usualSize)
	for i := range n.children {
		member := &n.children[i]
		if member.empty() || skip(member) {
			continue
		}
		out.WriteString(member.name)
		out.WriteByte(':')
		if member.kind == scalarNode {
			out.WriteByte(' ')
		}
		member.render(&out, "")
		out.WriteByte('\n')
	}
	return strings.TrimSpace(out.String())
}

// render writes the value as a nested Markdown list.
func (n *node) render(out *strings.Builder, indent string) {
	const maxIndent = 20
	out.WriteString(normalizeText(n.text))
	for i := range n.children {
		child := &n.children[i]
		if child.empty() || child.hidden {
			continue
		}
		out.WriteString("\n" + indent + "- ")
		if child.name != "" {
			out.WriteString(child.name + ": ")
		}
		child.render(out, prefix(indent+"  ", maxIndent))
	}
}

// items are the value's elements as text. A scalar is its own only item.
func (n *node) items() []string {
	if n.kind == scalarNode {
		return []string{normalizeText(n.text)}
	}
	items := make([]string, 0, len(n.children))
	for i := range n.children {
		if child := &n.children[i]; !child.empty() {
			items = append(items, child.asItem())
		}
	}
	return items
}

// asItem is the value with its members on one line.
func (n *node) asItem() string {
	if n.kind == scalarNode && n.name == "" {
		return normalizeText(n.text)
	}
	var out strings.Builder
	n.render(&out, "")
	members := strings.ReplaceAll(out.String(), "\n- ", "; ")
	return strings.TrimLeft(n.name+": "+members, ":; ")
}

// place is the value's line:column.
func (n *node) place(body string) string {
	if n.yaml != nil {
		return fmt.Sprintf("%d:%d", n.yaml.Line, n.yaml.Column)
	}
	return textfile.Place(body, n.json.StartOffset)
}

// replaceLiteral gives a scalar a value such as true or 1, in the quotes that it had.
func (n *node) replaceLiteral(body, value string) edit {
	if n.yaml != nil || n.json.Value.Kind() == '"' {
		return n.replaceString(body, value)
	}
	return edit{n.json.StartOffset, n.json.EndOffset, value}
}

// replaceString gives a scalar a value that is text.
func (n *node) replaceString(body, value string) edit {
	if n.yaml != nil {
		return replaceYAMLScalar(body, n.yaml, value)
	}
	return edit{n.json.StartOffset, n.json.EndOffset, quoteJSON(value)}
}

// insertMember adds a member to an object, laid out like those it has. value is written as it is.
func (n *node) insertMember(file textfile.Text, name, value string) edit {
	if n.yaml != nil {
		return insertYAMLMember(file, n.yaml, name, value)
	}
	return insertJSONMember(file, n.json, name, value)
}
