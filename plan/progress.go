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

func inAnyCase(dir, name string) string {
	exact := filepath.Join(dir, name)
	if found := matchAnyCase(dir, strings.ToLower(name)); len(found) > 0 && !slices.Contains(found, exact) {
		return found[0]
	}
	return exact
}

// The sections of PROGRESS.md that Ralph adds to.
const (
	statusSection    = "Status"
	completedSection = "Completed"
	learningsSection = "Learnings"
	logSection       = "Log"
)

const emptyProgress = "# Progress\n\n## Status\n\n## Completed\n\n## Learnings\n\n## Log\n"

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
	// tail is the sections that the file does not have yet.
	tail string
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
	return &progress{path: path, file: file, md: parseMarkdown(file.Body)}, nil
}

// headings returns the lines at which the sections of a name start.
func (p *progress) headings(name string) []int {
	var found []int
	for i := range p.md.lines {
		if l := &p.md.lines[i]; l.level > 0 && len(l.text) < 40 && sectionNames[name].MatchString(fold(l.content())) {
			found = append(found, i)
		}
	}
	return found
}

// items returns the lines of the list items in the sections of a name.
func (p *progress) items(name string) []int {
	var found []int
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

// add puts text at the end of a section, which it makes if need be. It is called once a section.
func (p *progress) add(name, text string) {
	found := p.headings(name)
	if len(found) == 0 || p.md.unclosed != "" && p.md.sectionEnd(found[len(found)-1]) == len(p.md.lines) {
		p.tail += "\n## " + name + "\n\n" + text + "\n"
		return
	}
	start := found[len(found)-1]
	last := p.md.ownEnd(start) - 1
	if name == logSection {
		last = p.md.sectionEnd(start) - 1
	}
	for last > start && (p.md.lines[last].blank() || p.md.lines[last].text == "---") {
		last--
	}
	if !p.md.lines[last].bullet || name == logSection {
		text = "\n" + text
	}
	at := p.lineEnd(last)
	if !strings.HasSuffix(p.file.Body[:at], "\n") {
		text = "\n" + text
	}
	p.edits = append(p.edits, edit{at, at, strings.ReplaceAll(text+"\n", "\n", p.file.Newline())})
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

func (p *progress) save() error {
	if p.tail != "" {
		if p.md.unclosed != "" {
			p.tail = p.md.unclosed + "\n" + p.tail
		}
		if !strings.HasSuffix(p.file.Body, "\n") {
			p.tail = "\n" + p.tail
		}
		end := len(p.file.Body)
		p.edits = append(p.edits, edit{end, end, strings.ReplaceAll(p.tail, "\n", p.file.Newline())})
	}
	return rewrite(p.path, p.file, p.edits)
}

var markers = strings.NewReplacer("<!--", "&lt;!--", "<promise>", "&lt;promise>")

// inert makes anyone's text safe behind a bullet: one line that opens no
// heading, box, code block or comment, and holds no completion marker.
func inert(text string, budget int) string {
	text = markers.Replace(oneLine(text, budget))
	if strings.IndexAny(text, "#[<>~-+") == 0 || strings.HasPrefix(text, "```") || strings.HasPrefix(text, "* ") {
		return `\` + text
	}
	return text
}
