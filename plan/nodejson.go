package plan

import (
	"strings"

	"github.com/tailscale/hujson"

	"ralph/config/textfile"
)

func parseJSON(name, body string) (*node, error) {
	value, err := textfile.ParseJSON(name, body)
	if err != nil {
		return nil, err
	}
	root := &node{}
	jsonReader{body: body, keys: keyFolder{}}.fill(root, &value)
	return root, nil
}

// jsonReader turns parsed JSON into nodes, whose texts share the memory of body.
type jsonReader struct {
	body string
	keys keyFolder
}

func (r jsonReader) fill(n *node, value *hujson.Value) {
	n.json = value
	switch content := value.Value.(type) {
	case *hujson.Object:
		n.kind = objectNode
		n.children = make([]node, len(content.Members))
		for i := range content.Members {
			member := &content.Members[i]
			r.keys.setName(&n.children[i], r.text(&member.Name))
			r.fill(&n.children[i], &member.Value)
		}
	case *hujson.Array:
		n.kind = listNode
		n.children = make([]node, len(content.Elements))
		for i := range content.Elements {
			r.fill(&n.children[i], &content.Elements[i])
		}
	default:
		n.text = r.text(value)
	}
}

func (r jsonReader) text(literal *hujson.Value) string {
	raw := r.body[literal.StartOffset:literal.EndOffset]
	switch {
	case raw == "null":
		return ""
	case strings.Contains(raw, `\`):
		return literal.Value.(hujson.Literal).String()
	default:
		return strings.Trim(raw, `"`)
	}
}

func quoteJSON(text string) string { return string(hujson.String(text)) }

// insertJSONMember adds a member after the last, on a line of its own if that one has one.
func insertJSONMember(file textfile.Text, object *hujson.Value, name, value string) edit {
	member := quoteJSON(name) + ": " + value
	members := object.Value.(*hujson.Object).Members
	if len(members) == 0 {
		return insertion(object.StartOffset+1, member)
	}
	last := members[len(members)-1]
	gap := " "
	if before := string(last.Name.BeforeExtra); strings.Contains(before, "\n") {
		indent := before[len(strings.TrimRight(before, " \t")):]
		gap = file.Newline() + indent
	}
	return insertion(last.Value.EndOffset, ","+gap+member)
}
