package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"ralph/config/textfile"
)

// node is a value of a JSON or YAML file, with its place.
type node struct {
	kind nodeKind
	// name is its key in the object that holds it, and key is that folded.
	name, key string
	// text is a scalar's value, and "" for null.
	text     string
	children []node
	json     *hujson.Value
	yaml     *yaml.Node
}

type nodeKind uint8

const (
	scalarNode nodeKind = iota
	listNode
	objectNode
)

// keys are folded names for one thing, the most telling first.
type keys []string

func (k keys) has(key string) bool { return slices.Contains(k, key) }

// get returns the member that has the best of the names and is not empty, or nil.
func (n *node) get(names keys) *node {
	for _, name := range names {
		for i := range n.children {
			if c := &n.children[i]; c.key == name && !c.empty() {
				return c
			}
		}
	}
	return nil
}

func (n *node) empty() bool { return len(n.children) == 0 && strings.TrimSpace(n.text) == "" }

// scalar returns the text of a member, or "".
func (n *node) scalar(names keys) string {
	if c := n.get(names); c != nil {
		return strings.TrimSpace(c.text)
	}
	return ""
}

// write renders the value as a nested Markdown list.
func (n *node) write(b *strings.Builder, indent string) {
	b.WriteString(tidy(n.text))
	for i := range n.children {
		c := &n.children[i]
		if c.empty() {
			continue
		}
		b.WriteString("\n" + indent + "- ")
		if c.name != "" {
			b.WriteString(c.name + ": ")
		}
		c.write(b, prefix(indent+"  ", 20))
	}
}

// items are the value's elements, each on one line.
func (n *node) items() []string {
	if n.kind == scalarNode {
		return []string{tidy(n.text)}
	}
	items := make([]string, 0, len(n.children))
	for i := range n.children {
		c := &n.children[i]
		switch {
		case c.empty():
		case c.kind == scalarNode && c.name == "":
			items = append(items, tidy(c.text))
		default:
			var b strings.Builder
			c.write(&b, "")
			items = append(items, strings.TrimLeft(c.name+": "+strings.ReplaceAll(b.String(), "\n- ", "; "), ":; "))
		}
	}
	return items
}

// foldCache folds each key once, however many tasks have it.
type foldCache map[string]string

func (f foldCache) name(n *node, name string) {
	key, ok := f[name]
	if !ok {
		key = fold(name)
		f[name] = key
	}
	n.name, n.key = name, key
}

func parseJSON(name, body string) (*node, error) {
	v, err := textfile.ParseJSON(name, body)
	if err != nil {
		return nil, err
	}
	root := &node{}
	root.fromJSON(&v, body, foldCache{})
	return root, nil
}

func (n *node) fromJSON(v *hujson.Value, body string, folded foldCache) {
	n.json = v
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.kind, n.children = objectNode, make([]node, len(value.Members))
		for i := range value.Members {
			folded.name(&n.children[i], jsonText(&value.Members[i].Name, body))
			n.children[i].fromJSON(&value.Members[i].Value, body, folded)
		}
	case *hujson.Array:
		n.kind, n.children = listNode, make([]node, len(value.Elements))
		for i := range value.Elements {
			n.children[i].fromJSON(&value.Elements[i], body, folded)
		}
	default:
		n.text = jsonText(v, body)
	}
}

func jsonText(v *hujson.Value, body string) string {
	switch raw := body[v.StartOffset:v.EndOffset]; {
	case raw == "null":
		return ""
	case strings.Contains(raw, `\`):
		return v.Value.(hujson.Literal).String()
	default:
		return strings.Trim(raw, `"`)
	}
}

func parseYAML(name, body string) (*node, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(body))
	err := decoder.Decode(&document)
	if err == nil {
		err = decoder.Decode(&second)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: broken YAML: %s; check the indentation and quotes there", name, strings.TrimPrefix(err.Error(), "yaml: "))
	case len(second.Content) > 0 && len(second.Content[0].Content) > 0:
		return nil, fmt.Errorf("%s:%d: a second YAML document starts here: remove the --- line, or give it a file of its own", name, second.Line)
	case len(document.Content) == 0:
		return &node{}, nil
	}
	root, budget := &node{}, 10*len(body)+1<<20
	if !root.fromYAML(document.Content[0], foldCache{}, &budget, 0) {
		return nil, fmt.Errorf("%s: its YAML aliases repeat too much or refer to themselves: write the values out", name)
	}
	return root, nil
}

// fromYAML reports whether the value, with its aliases expanded, fits the budget.
func (n *node) fromYAML(v *yaml.Node, folded foldCache, budget *int, depth int) bool {
	n.yaml = v
	v = cmp.Or(v.Alias, v)
	if *budget -= len(v.Value) + 8; *budget < 0 || depth > 100 {
		return false
	}
	step := 1
	switch v.Kind {
	case yaml.MappingNode:
		n.kind, step = objectNode, 2
	case yaml.SequenceNode:
		n.kind = listNode
	default:
		if v.Tag != "!!null" {
			n.text = v.Value
		}
		return true
	}
	n.children = make([]node, len(v.Content)/step)
	for i := range n.children {
		if n.kind == objectNode {
			folded.name(&n.children[i], v.Content[2*i].Value)
		}
		if !n.children[i].fromYAML(v.Content[step*i+step-1], folded, budget, depth+1) {
			return false
		}
	}
	return true
}
