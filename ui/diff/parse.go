// Package diff owns reading a unified diff, and drawing it for review: a list of files, syntax colours,
// changed words, one column or two. Of Ralph it imports loop/event, loop/generated, loop/phrase, ui/look and ui/pager.
package diff

import (
	"fmt"
	"strconv"
	"strings"

	"ralph/loop/event"
	"ralph/loop/generated"
)

// File is one file's part of a diff.
type File struct {
	Path, Status   string // Status is added, modified, deleted or renamed
	Added, Removed int
	Lines          []Line
	From           string // the old path of a rename
	Blobs          string // the ids of its content before and after, which tell one change of a file from another
	Binary         bool
	Generated      bool // it is a lock file or generated code
}

// Line is a line of a hunk. Sign is '+', '-', ' ', or '@' for a heading or a remark.
type Line struct {
	Sign     byte
	Old, New int // its numbers in the old and the new file, or 0 where it is not in that one
	Text     string
	CRLF     bool // it ends in a carriage return, which Text lacks
}

// Parse reads git's unified diff, or the hunks of a single file without git's heading.
// What it returns has nothing that would act on a terminal.
func Parse(text string) []File {
	var p parser
	for line := range strings.Lines(text) {
		p.read(strings.TrimSuffix(line, "\n"))
	}
	for i := range p.files {
		file := &p.files[i]
		file.Generated = file.Generated || generated.Is(file.Path, file.head())
	}
	return p.files
}

// head is as much of the file's start as the diff shows.
func (f *File) head() []byte {
	var head []byte
	next := 1
	for _, line := range f.Lines {
		number := line.New
		if f.Status == "deleted" {
			number = line.Old
		}
		if number > next || len(head) >= generated.HeadSize {
			break
		}
		if number == next {
			head = append(head, line.Text+"\n"...)
			next++
		}
	}
	return head
}

type parser struct {
	files            []File
	inHunk           bool
	crlf             bool // of the line that is being read
	oldLine, newLine int  // the numbers of the next line in the old and the new file
}

func (p *parser) read(line string) {
	p.crlf = strings.HasSuffix(line, "\r")
	// Each line is cleaned by itself, so that an escape sequence with no end cannot hide the lines after it.
	line = event.Printable(line)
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
	case strings.HasPrefix(line, "rename from "):
		file.From = parsePath(strings.TrimPrefix(line, "rename from "), "")
	case strings.HasPrefix(line, "index "):
		file.Blobs = strings.TrimPrefix(line, "index ")
	case line == event.GeneratedHeading:
		file.Generated = true
	case strings.HasPrefix(line, "Binary files"):
		file.Binary = true
		file.Lines = append(file.Lines, Line{Sign: '@', Text: "A binary file, which is not shown"})
	case strings.HasPrefix(line, "new mode"):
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
		file.Lines = append(file.Lines, Line{Sign: sign, New: p.newLine, Text: text, CRLF: p.crlf})
		p.newLine++
	case '-':
		file.Removed++
		file.Lines = append(file.Lines, Line{Sign: sign, Old: p.oldLine, Text: text, CRLF: p.crlf})
		p.oldLine++
	case ' ':
		file.Lines = append(file.Lines, Line{Sign: sign, Old: p.oldLine, New: p.newLine, Text: text, CRLF: p.crlf})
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
	return event.Printable(strings.TrimPrefix(text, prefix))
}
