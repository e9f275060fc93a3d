package plan

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// sniffSize is how much of a file's start is looked at to tell its kind.
const sniffSize = 4 << 10

var (
	jsonStart = regexp.MustCompile(`^(?:\s|//.*\n)*(?:\{\s*["}/]|\[\s*(?:\{|\]\s*$))`)
	yamlTasks = regexp.MustCompile(`(?m)^development_status:\s*$|^(?:tasks|user_?[sS]tories|stories|items|features):\s+(?:#.*\s+)*(?:\w+:\s+)?- +(?i:id|title|name|description|` +
		strings.Join(slices.Concat(flagKeys, statusKeys), "|") + `):`)
)

// markdownFormat is one way in which a Markdown file lists its tasks.
type markdownFormat struct {
	name Format
	// fits says that a file shows the format's markup.
	fits func(*markdown) bool
	read func(input, *markdown) (document, error)
}

// markdownFormats are tried in order, from the most telling markup to the least.
var markdownFormats = []markdownFormat{
	{Cursor, (*markdown).hasTodos, readCursor},
	{GSD, (*markdown).hasTaskElements, readGSD},
	{Headings, (*markdown).hasTaskSections, readHeadings},
	{Checklist, (*markdown).hasTaskBoxes, readChecklist},
	{Table, (*markdown).hasTaskTable, readTable},
}

// parseDocument reads a text in the format that was asked for, or else in the one that it seems to have.
func parseDocument(in input) (document, error) {
	if strings.TrimSpace(in.Body) == "" {
		return nil, fmt.Errorf("%s %w: it is empty; write what should be done", in.name(), ErrNoPlan)
	}
	if in.Format.IsFolder() {
		return nil, fmt.Errorf("%s is not a folder of specs: name a folder, or leave out --format", in.name())
	}
	// Prose keeps its fence, because its id is a digest of the text.
	unwrapped := in
	unwrapped.Body = unwrapFence(in.Body)
	if in.Format == PRD || in.Format == BMAD || in.Format == "" && in.Path != "" && isJSONOrYAML(unwrapped) {
		return readJSONOrYAML(unwrapped)
	}
	md, err := parseMarkdown(in.name(), unwrapped.Body)
	if err != nil {
		return nil, err
	}
	switch {
	case in.Format == "" && in.Path != "":
		return detectMarkdown(in, md)
	case in.Format == "" && md.startsWithBox():
		return readChecklist(in, md)
	case in.Format == "", in.Format == Prose:
		return readAsProse(in, md), nil
	}
	for _, format := range markdownFormats {
		if format.name == in.Format {
			return format.read(in, md)
		}
	}
	return nil, fmt.Errorf("%s cannot be read as %q: leave out --format, or see `ralph run --help` for the formats", in.name(), in.Format)
}

// readAsProse is for a format that is set to prose. A run sets the format that was
// detected, and still has to show the notice of why a file counts as prose.
func readAsProse(in input, md *markdown) document {
	if in.Path != "" && !isJSONOrYAML(in) {
		doc, err := detectMarkdown(in, md)
		if err == nil && doc.parsed().Format == Prose {
			return doc
		}
	}
	return readProse(in, md)
}

// detectMarkdown reads a file in the first format that fits. One with no task markup has to be named to run.
func detectMarkdown(in input, md *markdown) (document, error) {
	for _, format := range markdownFormats {
		if format.fits(md) {
			return format.read(in, md)
		}
	}
	if in.Discovered && !strings.EqualFold(filepath.Base(in.Path), "tasks") {
		return nil, fmt.Errorf("%s %w: name it with --file to run it all the same", in.name(), ErrNoPlan)
	}
	if items := md.stageItems(); len(items) > 0 {
		return readStages(in, md, items)
	}
	doc := readProse(in, md)
	doc.notice("%s has no task list, so it is read as prose: the whole file is the task. For separate tasks, write each as \"- [ ] title\".", in.name())
	doc.doubtMarkdown(in, md)
	return doc, nil
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func hasYAMLExtension(path string) bool {
	return extension(path) == ".yaml" || extension(path) == ".yml"
}

func isJSON(in input) bool {
	if strings.HasPrefix(extension(in.Path), ".json") {
		return true
	}
	return !hasYAMLExtension(in.Path) && jsonStart.MatchString(prefix(in.Body, sniffSize))
}

// isJSONOrYAML is true of a broken file too, which must be an error and never prose.
func isJSONOrYAML(in input) bool {
	if hasYAMLExtension(in.Path) || isJSON(in) {
		return true
	}
	isMarkdown := extension(in.Path) == ".md" || extension(in.Path) == ".markdown"
	return !isMarkdown && yamlTasks.MatchString(repairKeySpaces(prefix(in.Body, sniffSize))) && !hasTextAfterFrontMatter(in.Body)
}

func hasTextAfterFrontMatter(body string) bool {
	size := readFrontMatter(body).size
	return size > 0 && strings.TrimSpace(body[size:]) != ""
}
