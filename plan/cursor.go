package plan

import "fmt"

var cursorListKeys = keys{"todos", "tasks"}

// hasTodos is false of the empty list that Cursor gives a plan whose tasks are in its text.
func (md *markdown) hasTodos() bool {
	field := md.front.field(cursorListKeys)
	if field == nil {
		return false
	}
	// A broken list of todos has to be an error, and not a reason to run the text.
	if field.key == "todos" {
		return fold(field.text) != "todos"
	}
	tasks := field.value()
	return holdsState(&tasks)
}

// readCursor reads a plan whose tasks are a list in its front matter, as Cursor's todos are. The text is their context.
func readCursor(in input, md *markdown) (document, error) {
	field := md.front.field(cursorListKeys)
	if field == nil {
		return nil, fmt.Errorf(`%s %w: it needs "todos" in its front matter, or leave out --format`, in.name(), ErrNoPlan)
	}
	in.Body = repairKeySpaces(blankOutside(in.Body, field.start, field.start+len(field.text)))
	root, err := parseYAML(in.name(), in.Body)
	if err != nil {
		return nil, err
	}
	p, err := readTaskTree(in, root)
	if err != nil {
		return nil, err
	}
	p.Format = Cursor
	p.toolWords = vocabulary{todo: "pending", finished: "completed"}
	p.Name = md.front.scalar(projectKeys)
	p.Context = paragraphs(md.front.scalar(keys{"overview"}), md.render(md.afterFrontMatter()))
	p.Commands = md.commandsOutside(nil)
	// Todos follow the text from top to bottom, and each builds on those before it.
	for i := range p.entries {
		p.entries[i].alone = true
	}
	return p, nil
}
