// Package diff reads a unified diff and draws it with a file list and line numbers.
// Of Ralph it imports only ui/look and ui/pager.
package diff

import (
	"fmt"
	"strconv"
	"strings"
)

// File is one file's part of a diff.
type File struct {
	Path, Status   string // Status is added, modified, deleted or renamed
	Added, Removed int
	Lines          []Line
}

// Line is a line of a hunk. Sign is '+', '-', ' ', or '@' for a heading or a remark.
type Line struct {
	Sign   byte
	Number int // in the new file, or for a removed line in the old
	Text   string
}

// Parse reads git's unified diff, or the hunks of a single file without git's heading.
func Parse(text string) []File {
	var p parser
	for line := range strings.Lines(text) {
		p.read(strings.TrimSuffix(line, "\n"))
	}
	return p.files
}

type parser struct {
	files        []File
	inHunk       bool
	older, newer int
}

func (p *parser) read(line string) {
	if names, ok := strings.CutPrefix(line, "diff --git "); ok {
		// Unless the file was renamed, which a later line says, the two names are the same.
		p.files, p.inHunk = append(p.files, File{Path: name(names[len(names)/2:], "b/"), Status: "modified"}), false
		return
	}
	if p.files == nil {
		if !strings.HasPrefix(line, "@@") {
			return
		}
		p.files = []File{{Status: "modified"}}
	}
	f := &p.files[len(p.files)-1]
	switch {
	case strings.HasPrefix(line, "@@"):
		before, after, _ := strings.Cut(line, " +")
		_, _ = fmt.Sscanf(before, "@@ -%d", &p.older) // a hunk without numbers counts on from the last
		_, _ = fmt.Sscanf(after, "%d", &p.newer)
		if _, where, _ := strings.Cut(after, "@@"); p.inHunk || p.newer > 1 {
			f.Lines = append(f.Lines, Line{Sign: '@', Text: strings.TrimSpace(where)})
		}
		p.inHunk = true
	case p.inHunk:
		p.hunk(f, line)
	case strings.HasPrefix(line, "new file"):
		f.Status = "added"
	case strings.HasPrefix(line, "deleted file"):
		f.Status = "deleted"
	case strings.HasPrefix(line, "rename to "):
		f.Status, f.Path = "renamed", name(strings.TrimPrefix(line, "rename to "), "")
	case strings.HasPrefix(line, "rename from "), strings.HasPrefix(line, "Binary files"), strings.HasPrefix(line, "new mode"):
		f.Lines = append(f.Lines, Line{Sign: '@', Text: line})
	}
}

func (p *parser) hunk(f *File, line string) {
	if line == "" {
		return
	}
	switch line[0] {
	case '+':
		f.Added++
		f.Lines = append(f.Lines, Line{'+', p.newer, line[1:]})
		p.newer++
	case '-':
		f.Removed++
		f.Lines = append(f.Lines, Line{'-', p.older, line[1:]})
		p.older++
	case ' ':
		f.Lines = append(f.Lines, Line{' ', p.newer, line[1:]})
		p.older++
		p.newer++
	default:
		f.Lines = append(f.Lines, Line{Sign: '@', Text: strings.TrimPrefix(line, `\ `)})
	}
}

func name(text, prefix string) string {
	text = strings.TrimSpace(text)
	if unquoted, err := strconv.Unquote(text); err == nil {
		text = unquoted
	}
	return strings.TrimPrefix(text, prefix)
}
