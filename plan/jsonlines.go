package plan

import (
	"fmt"
	"path/filepath"
	"strings"

	"ralph/config/textfile"
)

// isJSONLines says that the text has one JSON object on each line.
func isJSONLines(in input) bool {
	if extension(in.Path) == ".jsonl" || extension(in.Path) == ".ndjson" {
		return !strings.HasPrefix(strings.TrimSpace(in.Body), "[")
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(in.Body), "\n")
	return strings.HasPrefix(first, `{"`) && strings.HasSuffix(strings.TrimSpace(first), "}") && strings.HasPrefix(rest, `{"`)
}

// isBeadsExport is true of a file that Beads writes from its database, and would overwrite.
func isBeadsExport(path string) bool {
	return filepath.Base(path) == "issues.jsonl" || filepath.Base(filepath.Dir(path)) == ".beads"
}

// parseJSONLines returns the lines as one list.
func parseJSONLines(name, body string) (*node, error) {
	root := &node{kind: listNode}
	reader := jsonReader{body: body, keys: keyFolder{}}
	lineNumber, end, values := 0, 0, 0
	for text := range strings.Lines(body) {
		start := end
		end += len(text)
		lineNumber++
		if strings.TrimSpace(text) == "" {
			continue
		}
		value, err := textfile.ParseJSON(name, text)
		if err != nil {
			// The error has the place as ":1:column", since it counts from the start of the line.
			_, fromColumn, _ := strings.Cut(strings.TrimPrefix(err.Error(), name+":"), ":")
			return nil, fmt.Errorf("%s:%d:%s", name, lineNumber, fromColumn)
		}
		for inner := range value.All() {
			inner.StartOffset += start
			inner.EndOffset += start
			values++
		}
		if values > 2*textfile.MaxJSONValues {
			return nil, fmt.Errorf("%s has more than the limit of %d JSON values: split it up", name, textfile.MaxJSONValues)
		}
		var item node
		reader.fill(&item, &value)
		root.children = append(root.children, item)
	}
	return root, nil
}
