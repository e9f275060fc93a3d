package plan

import (
	"cmp"
	"errors"
	"fmt"
)

// ErrNoPlan is wrapped by the error for a file that is empty or has no task markup.
var ErrNoPlan = errors.New("has no tasks")

// Load reads a plan. A missing file wraps fs.ErrNotExist.
func Load(src Source) (*Plan, error) {
	parsed, err := parseSource(src)
	if err != nil {
		return nil, err
	}
	tasks, err := parsed.order()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", src.name(), err)
	}
	p := parsed.Plan
	p.Tasks = tasks
	p.Path = src.file()
	p.Notices = append(p.Notices, p.Doubts...)
	p.Name = cmp.Or(oneLine(p.Name, titleBudget), stem(p.Path), tasks[0].Title)
	if p.Path != "" && !p.Format.IsFolder() {
		p.Siblings = siblings(src, p.Format)
	}
	p.ownContext = clip(p.Context, contextBudget)
	p.setBackground(openSpecBackground(src))
	return &p, nil
}

// parseSource reads a folder of specs, a file or a text, whichever src is.
func parseSource(src Source) (*parsedPlan, error) {
	isFolder, err := src.isSpecFolder()
	if err != nil {
		return nil, err
	}
	if isFolder {
		return readSpecs(src)
	}
	in, err := src.readInput()
	if err != nil {
		return nil, err
	}
	doc, err := readDocument(in, func() (*progress, error) { return openProgress(src.Root) })
	if err != nil {
		return nil, err
	}
	return doc.parsed(), nil
}

// readDocument parses a plan's text, and gives each entry its ID and its state.
// It calls getProgress only for a plan whose state may be kept in PROGRESS.md.
func readDocument(in input, getProgress func() (*progress, error)) (document, error) {
	doc, err := parseDocument(in)
	if err != nil {
		return nil, err
	}
	parsed := doc.parsed()
	if err := parsed.assignIDs(); err != nil {
		return nil, fmt.Errorf("%s: %w", in.name(), err)
	}
	if in.Path != "" && !parsed.usesProgressFile {
		return doc, nil
	}
	record, err := getProgress()
	if err != nil {
		return nil, err
	}
	parsed.readCompleted(record)
	return doc, nil
}
