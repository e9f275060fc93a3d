package check

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	// failureWords lack their first letter where that may be in either case.
	failureWords = asBytes("FAIL", "ailed", "ailure", "rror", "ERROR", "panic", "not ok", "Traceback", "xception", "ssert", "✗", "✕", "✖")

	// Test runners begin and end a line about something that went well with these.
	passStarts = asBytes("ok  ", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "--- PASS", "--- SKIP", "PASS ",
		"✓", "✔", "?  ", "# Subtest:", "duration_ms:", "[STARTED]", "[COMPLETED]")
	passEnds = asBytes(" ... ok", " PASSED")

	tapPass    = regexp.MustCompile(`^ok \d`)
	pytestPass = regexp.MustCompile(`^\S+( \.+|::.* PASSED) +\[ *\d+%\]$`)
	// A frame of Node's own says nothing about the project.
	nodeFrame = regexp.MustCompile(`(^|\(|at |async )node:[\w/]+:\d+:\d+\)?( \{)?$`)
)

func asBytes(texts ...string) [][]byte {
	list := make([][]byte, len(texts))
	for i, text := range texts {
		list[i] = []byte(text)
	}
	return list
}

// matchesAny reports whether a test such as bytes.HasPrefix holds for the line and one of the parts.
func matchesAny(line []byte, test func(line, part []byte) bool, parts [][]byte) bool {
	return slices.ContainsFunc(parts, func(part []byte) bool { return test(line, part) })
}

func speaksOfFailure(line []byte) bool { return matchesAny(line, bytes.Contains, failureWords) }

// noiseFilter tells the lines that say nothing about a failure. It has state for
// TAP, which follows a result with a block of details between --- and three dots.
type noiseFilter struct {
	afterTAPPass bool
	inPassBlock  bool
}

// isNoise takes the next line, without its indentation.
func (f *noiseFilter) isNoise(line []byte) bool {
	startsPassBlock := f.afterTAPPass && string(line) == "---"
	f.afterTAPPass = bytes.HasPrefix(line, []byte("ok ")) && tapPass.Match(line)
	if !f.inPassBlock && !startsPassBlock {
		return f.afterTAPPass || isNoiseByItself(line)
	}
	// A failure ends the block too, so that a block which is never closed hides none.
	isFailure := bytes.HasPrefix(line, []byte("not ok"))
	f.inPassBlock = !isFailure && string(line) != "..."
	return !isFailure
}

// isNoiseByItself makes a plain search before each pattern, because output can run to many megabytes.
func isNoiseByItself(line []byte) bool {
	switch {
	case len(line) == 0, string(line) == "PASS":
		return true
	case matchesAny(line, bytes.HasPrefix, passStarts), matchesAny(line, bytes.HasSuffix, passEnds):
		return true
	case bytes.HasSuffix(line, []byte("%]")) && pytestPass.Match(line):
		return true
	default:
		return bytes.Contains(line, []byte("node:")) && nodeFrame.Match(line)
	}
}
