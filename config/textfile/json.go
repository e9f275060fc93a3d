package textfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// maxDepth keeps the recursive parser well inside its stack.
const maxDepth = 10_000

// ParseJSON parses JSON that may have comments and trailing commas. An error
// starts with name:line:column.
func ParseJSON(name, body string) (hujson.Value, error) {
	depth := 0
	for i := range len(body) {
		switch body[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > maxDepth {
			return hujson.Value{}, fmt.Errorf("%s:%s: broken JSON: too many brackets are open", name, Place(body, i))
		}
	}
	// The parser wants a line comment to end in a newline, even the last.
	v, err := hujson.Parse([]byte(body + "\n"))
	if err == nil {
		v.AfterExtra = v.AfterExtra[:len(v.AfterExtra)-1]
		return v, nil
	}
	// hujson gives the place in its message alone.
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	cause := strings.Join(strings.Fields(errors.Unwrap(err).Error()), " ")
	return v, fmt.Errorf("%s:%d:%d: broken JSON: %.100s; look for a missing comma, quote or bracket", name, line, column, cause)
}
