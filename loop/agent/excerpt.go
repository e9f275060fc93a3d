package agent

import (
	"slices"
	"strings"
)

// Excerpt is a part of a first prompt that shows files, and so spares the model the turns of reading them.
// A Session leaves out one whose files the agent's own policy would not let the model read.
type Excerpt struct {
	// Paths are those files, from the Spec's Dir.
	Paths []string
	Text  string
}

// WithExcerpts is the message's text, followed by those of its excerpts that show no withheld file.
func (m Message) WithExcerpts(withheld []string) string {
	parts := []string{m.Text}
	for _, excerpt := range m.Excerpts {
		if !slices.ContainsFunc(excerpt.Paths, func(path string) bool { return slices.Contains(withheld, path) }) {
			parts = append(parts, excerpt.Text)
		}
	}
	return strings.Join(parts, "\n\n")
}

// ShownPaths lists the files that the message's excerpts show.
func (m Message) ShownPaths() (paths []string) {
	for _, excerpt := range m.Excerpts {
		paths = append(paths, excerpt.Paths...)
	}
	return paths
}
