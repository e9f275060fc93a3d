package plan

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// ProgressPath returns the repository's PROGRESS.md, in whatever letter case it exists.
func ProgressPath(root string) string { return inAnyCase(root, "PROGRESS.md") }

// The sections of PROGRESS.md that Ralph adds to.
const (
	statusSection    = "Status"
	completedSection = "Completed"
	learningsSection = "Learnings"
	logSection       = "Log"
)

// lintNote frees the file from two rules that a log cannot keep: each item is one line, so that it can be searched for, and a task may have two entries.
const lintNote = "<!-- markdownlint-disable-file line-length no-duplicate-heading -->"

const emptyProgress = "# Progress\n\n" + lintNote + "\n\n## Status\n\n## Completed\n\n## Learnings\n\n## Log\n"

var sectionNames = map[string]*regexp.Regexp{
	statusSection:    regexp.MustCompile(`^status$`),
	completedSection: regexp.MustCompile(`^(?:completed|done)(?:tasks|stories|items|work)?\d*$`),
	learningsSection: regexp.MustCompile(`^(?:key)?learnings$`),
	logSection:       regexp.MustCompile(`^log$`),
}

// progress is PROGRESS.md, and the edits that are to be made to it.
type progress struct {
	path  string
	file  textfile.Text
	md    *markdown
	edits []edit
	// newSections is the text of the sections that the file does not have yet.
	newSections string
}

func openProgress(root string) (*progress, error) {
	path := ProgressPath(root)
	file, err := textfile.ReadOrEmpty(path)
	if err != nil {
		return nil, err
	}
	if file.Body == "" {
		file.Body = emptyProgress
	}
	return parseProgress(path, file)
}

func parseProgress(path string, file textfile.Text) (*progress, error) {
	md, err := parseMarkdown(filepath.Base(path), file.Body)
	if err != nil {
		return nil, err
	}
	return &progress{path: path, file: file, md: md}, nil
}

// headings returns the lines at which the sections of a name start.
func (p *progress) headings(name string) []int {
	// The log has a long heading for every entry, and matching them all would be slow.
	const maxHeadingSize = 40
	var found []int
	for i := range p.md.lines {
		l := &p.md.lines[i]
		if l.isHeading() && len(l.text) < maxHeadingSize && sectionNames[name].MatchString(fold(l.content())) {
			found = append(found, i)
		}
	}
	return found
}

// items returns the lines of the list items in the sections of a name.
func (p *progress) items(name string) []int {
	var found []int
	// One such section may lie inside another, and its items must count once.
	end := 0
	for _, start := range p.headings(name) {
		from := max(start, end)
		end = max(end, p.md.sectionEnd(start))
		for i := from; i < end; i++ {
			if p.md.lines[i].bullet {
				found = append(found, i)
			}
		}
	}
	return found
}

// add puts text at the end of a section, which it makes if need be. It may be called once for each section.
func (p *progress) add(name, text string) {
	start, found := p.sectionToAddTo(name)
	if !found {
		p.newSections += "\n## " + name + "\n\n" + text + "\n"
		return
	}
	// The log has a subsection for each entry, and a new one goes after them all.
	last := p.md.nextHeading(start) - 1
	if name == logSection {
		last = p.md.sectionEnd(start) - 1
	}
	for last > start && (p.md.lines[last].blank() || p.md.lines[last].isRule()) {
		last--
	}
	continuesList := p.md.lines[last].bullet && name != logSection
	if !continuesList {
		text = "\n" + text
	}
	p.edits = append(p.edits, p.insertLines(p.lineEnd(last), text+"\n"))
}

// sectionToAddTo returns the heading of the last section of a name. One that
// ends in an unclosed code block will not do, as new text would be code too.
func (p *progress) sectionToAddTo(name string) (start int, found bool) {
	starts := p.headings(name)
	if len(starts) == 0 {
		return 0, false
	}
	start = starts[len(starts)-1]
	endsUnclosed := p.md.unclosed != "" && p.md.sectionEnd(start) == len(p.md.lines)
	return start, !endsUnclosed
}

// insertLines returns the edit that starts a line at offset, with the file's own line endings.
func (p *progress) insertLines(offset int, text string) edit {
	if !strings.HasSuffix(p.file.Body[:offset], "\n") {
		text = "\n" + text
	}
	return insertion(offset, strings.ReplaceAll(text, "\n", p.file.Newline()))
}

// lineEnd is the offset after a line and its ending.
func (p *progress) lineEnd(i int) int {
	if i+1 < len(p.md.lines) {
		return p.md.lines[i+1].start
	}
	return len(p.file.Body)
}

func (p *progress) remove(i int) {
	p.edits = append(p.edits, edit{p.md.lines[i].start, p.lineEnd(i), ""})
}

// editedText is the file with the edits made and the new sections added.
func (p *progress) editedText() textfile.Text {
	edits := slices.Clone(p.edits)
	if tail := p.newSections; tail != "" {
		if p.md.unclosed != "" {
			tail = p.md.unclosed + "\n" + tail
		}
		edits = append(edits, p.insertLines(len(p.file.Body), tail))
	}
	edited := p.file
	edited.Body = applyEdits(p.file.Body, edits)
	return edited
}

// save writes the file, unless the edits change nothing.
func (p *progress) save() error {
	edited := p.editedText()
	if edited == p.file {
		return nil
	}
	return edited.Write(p.path)
}
