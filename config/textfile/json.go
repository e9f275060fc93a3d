package textfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/tailscale/hujson"
)

// MaxJSONValues is the most values that one text may hold. Each takes hundreds of bytes once it is parsed.
const MaxJSONValues = 1_000_000

// maxDepth keeps the recursive parser well inside its stack.
const maxDepth = 10_000

// ParseJSON parses JSON that may have comments and trailing commas. An error
// starts with name:line:column.
func ParseJSON(name, body string) (hujson.Value, error) {
	if err := checkJSONSize(name, body); err != nil {
		return hujson.Value{}, err
	}
	// The parser wants a line comment to end in a newline, even the last.
	value, err := hujson.Parse([]byte(body + "\n"))
	if err != nil {
		return value, brokenJSONError(name, err)
	}
	value.AfterExtra = value.AfterExtra[:len(value.AfterExtra)-1]
	return value, nil
}

// checkJSONSize refuses a text that would use up the parser's stack or the memory.
// It goes by brackets and commas alone, those in strings too.
func checkJSONSize(name, body string) error {
	depth, values := 0, 0
	for i := range len(body) {
		switch body[i] {
		case '[', '{':
			depth++
			values++
		case ']', '}':
			depth = max(depth-1, 0)
		case ',':
			values++
		}
		if depth > maxDepth {
			return fmt.Errorf("%s:%s: broken JSON: too many brackets are open, and the limit is %s: close them", name, Place(body, i), humanize.Comma(maxDepth))
		}
	}
	if values > MaxJSONValues {
		return fmt.Errorf("%s has more than the limit of %s JSON values: split it up", name, humanize.Comma(MaxJSONValues))
	}
	return nil
}

func brokenJSONError(name string, err error) error {
	// hujson gives the place in its message alone.
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	cause := strings.Join(strings.Fields(errors.Unwrap(err).Error()), " ")
	return fmt.Errorf("%s:%d:%d: broken JSON: %.100s; look for a missing comma, quote or bracket", name, line, column, cause)
}
