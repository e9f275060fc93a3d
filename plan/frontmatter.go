package plan

import (
	"strings"
)

// frontMatter is the YAML between two --- lines at the top of a Markdown file. It is taken
// field by field, because tools write values such as "assignee: @me" that are not valid YAML,
// and one of those must not hide the others.
type frontMatter struct {
	// size is the offset at which the Markdown starts, and 0 in a file without front matter.
	size   int
	fields []frontField
}

// frontField is a top-level key, with the lines that are nested under it.
type frontField struct {
	key string
	// text is the field as it is written, and start is its offset in the file.
	text  string
	start int
}

func readFrontMatter(body string) frontMatter {
	opening, rest, _ := strings.Cut(strings.TrimLeft(body, " \r\n"), "\n")
	if strings.TrimSpace(opening) != "---" {
		return frontMatter{}
	}
	var fields []frontField
	end := len(body) - len(rest)
	for raw := range strings.Lines(rest) {
		start := end
		end += len(raw)
		text := strings.TrimRight(raw, " \t\r\n")
		key, isField := frontKey(text)
		switch {
		case len(fields) > 0 && (text == "---" || text == "..."):
			return frontMatter{size: end, fields: fields}
		case isField:
			fields = append(fields, frontField{key: key, text: raw, start: start})
		case text == "" || text[0] == '#':
		case len(fields) > 0 && continuesField(text):
			last := &fields[len(fields)-1]
			last.text = body[last.start:end]
		default:
			return frontMatter{}
		}
	}
	return frontMatter{}
}

// frontKey returns the folded key of a line that starts a field.
func frontKey(text string) (key string, found bool) {
	name, _, hasColon := strings.Cut(text, ":")
	if !hasColon || name == "" || strings.ContainsAny(name[:1], " \t-#*+>[|") || strings.Count(name, " ") > 2 {
		return "", false
	}
	return fold(name), true
}

// continuesField is false of a box, since a checklist between two rules is no front matter.
func continuesField(text string) bool {
	if strings.ContainsAny(text[:1], " \t]}") {
		return true
	}
	item := scanLine(text, 0)
	return text[0] == '-' && !item.hasBox()
}

// field returns the field that has the best of the names, or nil.
func (f frontMatter) field(names keys) *frontField {
	for _, name := range names {
		for i := range f.fields {
			if f.fields[i].key == name {
				return &f.fields[i]
			}
		}
	}
	return nil
}

// scalar returns the text of a field, or "".
func (f frontMatter) scalar(names keys) string {
	if field := f.field(names); field != nil {
		return strings.TrimSpace(field.value().text)
	}
	return ""
}

// value is what the field holds. A value that YAML cannot read counts as plain text.
func (f *frontField) value() node {
	_, written, _ := strings.Cut(f.text, ":")
	written = strings.TrimSpace(written)
	if written == "[]" {
		return node{kind: listNode}
	}
	if text, isSimple := simpleScalar(written); isSimple {
		return node{text: text}
	}
	root, err := parseYAML("", repairKeySpaces(f.text))
	if err != nil || len(root.children) != 1 {
		return node{text: written}
	}
	return root.children[0]
}

// simpleScalar reads plain words, in quotes or not. Most values are such, and a parser for each would be slow.
func simpleScalar(written string) (text string, isSimple bool) {
	last := len(written) - 1
	if last > 0 && written[0] == written[last] && (written[0] == '"' || written[0] == '\'') {
		return written[1:last], !strings.ContainsAny(written[1:last], "\n'\"\\")
	}
	return written, !strings.ContainsAny(written, "\n'\"[{#&*!|>") && !strings.HasPrefix(written, "- ")
}

// replaceValue gives a field of one line a new value, and keeps its quotes and its comment.
func (f *frontField) replaceValue(value string) edit {
	afterColon := strings.IndexByte(f.text, ':') + 1
	old := f.value().text
	if old == "" {
		return edit{f.start + afterColon, f.start + len(strings.TrimRight(f.text, "\r\n")), " " + value}
	}
	start := f.start + afterColon + max(strings.Index(f.text[afterColon:], old), 0)
	return edit{start, min(start+len(old), f.start+len(f.text)), value}
}
