package plan

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"ralph/config/textfile"
)

// MaxTasks is the most tasks that a plan may hold.
const MaxTasks = 100_000

// A parser takes hundreds of bytes for each line or value, however short, so a file of a
// size that is allowed could still use up the memory. These limits are checked beforehand.
const (
	// maxLines is for Markdown. A line counts once for each list or quote that it is in.
	maxLines = 1_000_000
	// maxNesting is how deep the lists and quotes of Markdown may go.
	maxNesting = 200
	// maxYAMLValues is lower than the limit for JSON, because a YAML value takes more memory.
	maxYAMLValues  = textfile.MaxJSONValues / 2
	maxYAMLNesting = 100
	// maxTaskText is the bytes of all tasks together. It can be far more than the file's
	// size, because each task repeats the text of the headings or groups above it.
	maxTaskText = 128 << 20
	// maxDependencyText is the bytes of free text that are searched for the names of tasks, which is slow.
	maxDependencyText = 4 << 20
)

func checkTaskCount(name string, count int) error {
	if count > MaxTasks {
		return fmt.Errorf("%s has %d tasks, and the limit is %d: split it up", name, count, MaxTasks)
	}
	return nil
}

func taskTextError(name string) error {
	return fmt.Errorf("the tasks of %s, each with the text above it, are larger than the limit of %d MB: split it up", name, maxTaskText>>20)
}

func checkDependencyText(entries []entry) error {
	size := 0
	for i := range entries {
		for _, text := range entries[i].mentions {
			size += len(text)
		}
	}
	if size > maxDependencyText {
		return fmt.Errorf("its lists of dependencies are larger than the limit of %d MB: shorten them, or split it up", maxDependencyText>>20)
	}
	return nil
}

// checkMarkdownSize refuses a text that has too many lines, or is nested too deeply.
func checkMarkdownSize(name, body string) error {
	var nesting nestingGauge
	lineNumber, weight := 0, 0
	for text := range strings.Lines(body) {
		lineNumber++
		depth := nesting.measure(text)
		if depth > maxNesting {
			return fmt.Errorf("%s:%d: lists or quotes are nested deeper than the limit of %d levels: flatten them", name, lineNumber, maxNesting)
		}
		weight += max(depth, 1)
		if weight > maxLines {
			return fmt.Errorf("%s is longer than the limit of %s lines, where a nested line counts once for each level: split it up", name, humanize.Comma(maxLines))
		}
	}
	return nil
}

// nestingGauge estimates, line by line, how many lists and quotes are open.
type nestingGauge struct {
	// columns are where the markers of the open lists and quotes stand.
	columns    []int
	afterBlank bool
}

// measure takes the next line and returns its depth. It stops counting just past maxNesting.
func (g *nestingGauge) measure(text string) int {
	if strings.TrimSpace(text) == "" {
		g.afterBlank = true
		return len(g.columns)
	}
	indent, rest := splitIndent(text)
	// Plain text right under an item belongs to that item, however it is indented.
	if g.afterBlank || containerMarkerSize(rest) > 0 {
		for len(g.columns) > 0 && g.columns[len(g.columns)-1] >= indent {
			g.columns = g.columns[:len(g.columns)-1]
		}
	}
	g.afterBlank = false
	for column := indent; len(g.columns) <= maxNesting; {
		size := containerMarkerSize(rest)
		if size == 0 {
			break
		}
		g.columns = append(g.columns, column)
		column += size
		rest = strings.TrimLeft(rest[size:], " \t")
	}
	return len(g.columns)
}

// containerMarkerSize is the length of the ">", "-" or "12." that opens a quote or
// a list item at the start of text, or 0.
func containerMarkerSize(text string) int {
	if strings.HasPrefix(text, ">") {
		return 1
	}
	rest := strings.TrimLeftFunc(text, isDigit)
	signs := "-*+"
	if len(rest) < len(text) {
		signs = ".)"
	}
	if len(rest) < 2 || strings.IndexByte(signs, rest[0]) < 0 || !isSpace(rest[1]) {
		return 0
	}
	return len(text) - len(rest) + 1
}

// checkYAMLSize counts the signs that can start a value, and refuses a text that has too many.
func checkYAMLSize(name, body string) error {
	values := 0
	for i := range len(body) {
		switch body[i] {
		case ',', '[', '{':
			values++
		case ':', '-', '?':
			if i+1 < len(body) && isSpace(body[i+1]) {
				values++
			}
		}
	}
	if values > maxYAMLValues {
		return fmt.Errorf("%s has more than the limit of %s YAML values: split it up", name, humanize.Comma(maxYAMLValues))
	}
	return nil
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }
