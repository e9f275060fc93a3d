package plan

import "fmt"

// readJSONOrYAML reads a list of tasks, or BMAD's map of them.
func readJSONOrYAML(in input) (document, error) {
	parse := parseYAML
	if isJSONLines(in) {
		parse = parseJSONLines
	} else if isJSON(in) {
		parse = parseJSON
	}
	if hasNoBreakIndent(in.Body) && !isJSON(in) {
		return nil, fmt.Errorf("%s is indented with no-break spaces: replace them with plain spaces", in.name())
	}
	in.Body = repairPlaceholders(repairKeySpaces(in.Body))
	root, err := parse(in.name(), in.Body)
	if err != nil {
		return nil, withPasteHint(err, in.Body)
	}
	sprint := root.get(sprintKeys)
	if in.Format == BMAD || in.Format == "" && sprint != nil && sprint.kind == objectNode {
		return readBMAD(in, root)
	}
	return readTaskTree(in, root)
}
