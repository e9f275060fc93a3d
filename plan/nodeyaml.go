package plan

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"ralph/config/textfile"
)

func parseYAML(name, body string) (*node, error) {
	if err := checkYAMLSize(name, body); err != nil {
		return nil, err
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(body))
	err := decoder.Decode(&first)
	if err == nil {
		err = decoder.Decode(&second)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		cause := strings.TrimPrefix(err.Error(), "yaml: ")
		return nil, fmt.Errorf("%s: broken YAML: %s; check the indentation and quotes there", name, cause)
	}
	if len(second.Content) > 0 && len(second.Content[0].Content) > 0 {
		return nil, fmt.Errorf("%s:%d: a second YAML document starts here: remove the --- line, or give it a file of its own", name, second.Line)
	}
	root := &node{}
	if len(first.Content) == 0 {
		return root, nil
	}
	reader := yamlReader{
		keys:       keyFolder{},
		bytesLeft:  min(10*len(body)+1<<20, maxTaskText),
		valuesLeft: 2 * maxYAMLValues,
	}
	if err := reader.fill(root, first.Content[0], 0); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return root, nil
}

// yamlReader turns parsed YAML into nodes. It writes aliases out, within a
// budget, because a few lines of aliases can stand for billions of values.
type yamlReader struct {
	keys       keyFolder
	bytesLeft  int
	valuesLeft int
	// inAlias counts the aliases that are being written out.
	inAlias int
}

var errYAMLAliases = errors.New("its YAML aliases repeat too much or refer to themselves: write the values out")

func (r *yamlReader) fill(n *node, value *yaml.Node, depth int) error {
	n.yaml = value
	if value.Alias != nil {
		value = value.Alias
		r.inAlias++
		defer func() { r.inAlias-- }()
	}
	if err := r.spend(len(n.name)+len(value.Value), depth); err != nil {
		return err
	}
	switch value.Kind {
	case yaml.MappingNode:
		return r.fillObject(n, value.Content, depth)
	case yaml.SequenceNode:
		return r.fillList(n, value.Content, depth)
	default:
		if value.Tag != "!!null" {
			n.text = value.Value
		}
		return nil
	}
}

// spend takes one value of some bytes out of the budget.
func (r *yamlReader) spend(size, depth int) error {
	const overhead = 8
	r.bytesLeft -= size + overhead
	r.valuesLeft--
	if depth > maxYAMLNesting && r.inAlias == 0 {
		return fmt.Errorf("its YAML is nested deeper than the limit of %d levels: flatten it", maxYAMLNesting)
	}
	if depth > maxYAMLNesting || r.bytesLeft < 0 || r.valuesLeft < 0 {
		return errYAMLAliases
	}
	return nil
}

// fillObject takes keys and values in turn, as the YAML library lists them.
func (r *yamlReader) fillObject(n *node, keysAndValues []*yaml.Node, depth int) error {
	n.kind = objectNode
	n.children = make([]node, len(keysAndValues)/2)
	for i := range n.children {
		key, value := keysAndValues[2*i], keysAndValues[2*i+1]
		r.keys.setName(&n.children[i], key.Value)
		if err := r.fill(&n.children[i], value, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *yamlReader) fillList(n *node, items []*yaml.Node, depth int) error {
	n.kind = listNode
	n.children = make([]node, len(items))
	for i, item := range items {
		if err := r.fill(&n.children[i], item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// yamlOffset turns a node's line and column into an offset, counting as YAML does.
func yamlOffset(body string, n *yaml.Node) int {
	row, column := 1, 1
	for offset, r := range body {
		if row == n.Line && column == n.Column || row > n.Line {
			return offset
		}
		column++
		isLoneReturn := r == '\r' && !strings.HasPrefix(body[offset:], "\r\n")
		if isLoneReturn || r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			row++
			column = 1
		}
	}
	return len(body)
}

// replaceYAMLScalar gives a scalar a new value, in the quotes that it had.
func replaceYAMLScalar(body string, scalar *yaml.Node, value string) edit {
	start := yamlOffset(body, scalar)
	size := len(scalar.Value)
	switch {
	case scalar.Alias != nil:
		size += len("*")
	case scalar.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		start++
	case size == 0:
		// An empty value starts right after its colon.
		value = " " + value
	}
	return edit{min(start, len(body)), min(start+size, len(body)), value}
}

// insertYAMLMember adds a member before the last key, because the library does not tell
// where a value ends. An object without keys gets an edit that changes nothing.
func insertYAMLMember(file textfile.Text, object *yaml.Node, name, value string) edit {
	if len(object.Content) == 0 {
		return edit{}
	}
	lastKey := object.Content[len(object.Content)-2]
	gap := file.Newline() + strings.Repeat(" ", lastKey.Column-1)
	if object.Style&yaml.FlowStyle != 0 {
		gap = ", "
	}
	return insertion(yamlOffset(file.Body, lastKey), name+": "+value+gap)
}
