// Package diff owns reading a unified diff, and drawing it with a file list and line numbers.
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
	files            []File
	inHunk           bool
	oldLine, newLine int // the numbers of the next line in the old and the new file
}

func (p *parser) read(line string) {
	if paths, ok := strings.CutPrefix(line, "diff --git "); ok {
		// Unless the file was renamed, which a later line says, the two paths are the same.
		secondPath := paths[len(paths)/2:]
		p.files = append(p.files, File{Path: parsePath(secondPath, "b/"), Status: "modified"})
		p.inHunk = false
		return
	}
	startsHunk := strings.HasPrefix(line, "@@")
	if p.files == nil {
		if !startsHunk {
			return
		}
		p.files = []File{{Status: "modified"}}
	}
	file := &p.files[len(p.files)-1]
	switch {
	case startsHunk:
		p.readHunkHeading(file, line)
	case p.inHunk:
		p.readHunkLine(file, line)
	default:
		readFileHeading(file, line)
	}
}

func readFileHeading(file *File, line string) {
	switch {
	case strings.HasPrefix(line, "new file"):
		file.Status = "added"
	case strings.HasPrefix(line, "deleted file"):
		file.Status = "deleted"
	case strings.HasPrefix(line, "rename to "):
		file.Status = "renamed"
		file.Path = parsePath(strings.TrimPrefix(line, "rename to "), "")
	case strings.HasPrefix(line, "rename from "), strings.HasPrefix(line, "Binary files"), strings.HasPrefix(line, "new mode"):
		file.Lines = append(file.Lines, Line{Sign: '@', Text: line})
	}
}

// readHunkHeading reads a line such as "@@ -7,2 +9,2 @@ func main() {".
func (p *parser) readHunkHeading(file *File, line string) {
	oldRange, rest, _ := strings.Cut(line, " +")
	// The errors are ignored so that a hunk without numbers counts on from the last.
	_, _ = fmt.Sscanf(oldRange, "@@ -%d", &p.oldLine)
	_, _ = fmt.Sscanf(rest, "%d", &p.newLine)

	if skipsLines := p.inHunk || p.newLine > 1; skipsLines {
		_, function, _ := strings.Cut(rest, "@@")
		file.Lines = append(file.Lines, Line{Sign: '@', Text: strings.TrimSpace(function)})
	}
	p.inHunk = true
}

func (p *parser) readHunkLine(file *File, line string) {
	if line == "" {
		return
	}
	switch sign, text := line[0], line[1:]; sign {
	case '+':
		file.Added++
		file.Lines = append(file.Lines, Line{Sign: sign, Number: p.newLine, Text: text})
		p.newLine++
	case '-':
		file.Removed++
		file.Lines = append(file.Lines, Line{Sign: sign, Number: p.oldLine, Text: text})
		p.oldLine++
	case ' ':
		file.Lines = append(file.Lines, Line{Sign: sign, Number: p.newLine, Text: text})
		p.oldLine++
		p.newLine++
	default:
		file.Lines = append(file.Lines, Line{Sign: '@', Text: strings.TrimPrefix(line, `\ `)})
	}
}

// parsePath reads a path as git writes it, which is in quotes if it has unusual characters.
func parsePath(text, prefix string) string {
	text = strings.TrimSpace(text)
	if unquoted, err := strconv.Unquote(text); err == nil {
		text = unquoted
	}
	return strings.TrimPrefix(text, prefix)
}
