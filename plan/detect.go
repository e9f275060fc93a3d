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
	yamlTasks = regexp.MustCompile(`(?m)^(?:tasks|user_?[sS]tories|stories|items|features):\s+(?:#.*\s+)*(?:\w+:\s+)?- +(?i:id|title|name|description|` +
		strings.Join(slices.Concat(flagKeys, statusKeys), "|") + `):`)
)

// parseDocument reads a text in the format that was asked for, or else in the one that it seems to have.
func parseDocument(in input) (document, error) {
	if strings.TrimSpace(in.Body) == "" {
		return nil, fmt.Errorf("%s %w: it is empty; write what should be done", in.name(), ErrNoPlan)
	}
	switch {
	case in.Format == PRD, in.Format == "" && isJSONOrYAML(in):
		return readPRD(in)
	case in.Format == Specs:
		return nil, fmt.Errorf("%s is not a folder of specs: name a folder, or leave out --format", in.name())
	case !slices.Contains([]Format{"", Checklist, Headings, Prose}, in.Format):
		return nil, fmt.Errorf("%s cannot be read as %q: use prd, checklist, headings, specs or prose", in.name(), in.Format)
	}
	md, err := parseMarkdown(in.name(), in.Body)
	if err != nil {
		return nil, err
	}
	switch in.Format {
	case Checklist:
		return readChecklist(in, md)
	case Headings:
		return readAsHeadings(in, md)
	case Prose:
		return readAsProse(in, md), nil
	default:
		return detectMarkdown(in, md)
	}
}

// readAsHeadings is for --format headings, where sections are tasks even if none looks like one.
func readAsHeadings(in input, md *markdown) (document, error) {
	sections := md.taskSections()
	if len(sections) == 0 {
		sections = md.fallbackSections()
	}
	return readHeadings(in, md, sections)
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

// detectMarkdown tries the Markdown formats, from the most telling markup to none.
func detectMarkdown(in input, md *markdown) (document, error) {
	if sections := md.taskSections(); len(sections) > 0 {
		return readHeadings(in, md, sections)
	}
	if tasks, _ := md.boxes(); len(tasks) > 0 {
		return readChecklist(in, md)
	}
	if in.Discovered && !strings.EqualFold(filepath.Base(in.Path), "tasks") {
		return nil, fmt.Errorf("%s %w: name it with --file to run it all the same", in.name(), ErrNoPlan)
	}
	if items := md.stageItems(); len(items) > 0 {
		return readStages(in, md, items)
	}
	doc := readProse(in, md)
	doc.notice("%s has no task list, so it is read as prose: the whole file is the task. For separate tasks, write each as \"- [ ] title\".", in.name())
	doc.noticeUnclosed(in, md)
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
	return extension(in.Path) != ".md" && yamlTasks.MatchString(prefix(in.Body, sniffSize))
}
