package agent

import (
	"path/filepath"
	"strings"
)

// How much of a tool's output and command is passed on, in bytes.
const (
	LiveOutput    = 2 << 10
	KeptOutput    = 32 << 10
	SummaryLength = 1 << 10
)

// LastLines is the end of a text. It cuts between lines, where no secret is split past masking.
func LastLines(text string, size int) string {
	if len(text) <= size {
		return text
	}
	_, rest, _ := strings.Cut(text[len(text)-size:], "\n")
	return "…\n" + rest
}

// FirstLines is the start of a text, cut between lines.
func FirstLines(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:strings.LastIndex(text[:size], "\n")+1] + "…"
}

// FirstWords is the start of a text, cut between words.
func FirstWords(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:strings.LastIndex(text[:size], " ")+1] + "…"
}

// RelativeTo shortens the path of a file in the folder, and leaves any other as it is.
func RelativeTo(dir, path string) string {
	rel, err := filepath.Rel(dir, path)
	if err == nil && filepath.IsLocal(rel) {
		return rel
	}
	if filepath.IsLocal(path) {
		return filepath.Clean(path)
	}
	return path
}

// Summary is a tool's command or subject on one line.
func Summary(subject string) string {
	return FirstWords(strings.Join(strings.Fields(subject), " "), SummaryLength)
}
