package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// isBacklog says that a folder's tasks keep their state in front matter, as those of Backlog.md do.
func isBacklog(specs []spec) bool {
	return slices.ContainsFunc(specs, func(s spec) bool { return s.hasStatus && s.ownID != "" })
}

// readFrontMatterOf takes into a spec its text, and what its front matter says of it.
func (s *spec) readFrontMatterOf(md *markdown) {
	front := md.front
	s.ownID = oneLine(front.scalar(idKeys), titleBudget)
	s.Title = cmp.Or(oneLine(front.scalar(keys{"title"}), titleBudget), s.Title)
	s.priority = readPriority(front.scalar(priorityKeys))
	s.ordinal = front.scalar(keys{"ordinal"})
	if field := front.field(dependencyKeys); field != nil {
		dependencies := field.value()
		s.ownNeeds = dependencies.items()
	}
	s.hasStatus = front.field(statusKeys) != nil
	if !s.hasStatus {
		s.Body = md.render(md.whole())
		s.saysDone = md.ownState() == finished
		return
	}
	s.status = front.scalar(statusKeys)
	s.setState(md.ownState())
	s.Body = md.renderWithoutStatus()
}

// resolveOwnNeeds turns the dependencies in front matter into ids of the plan. One that names no
// file here is met, because Backlog.md moves finished and archived tasks to other folders.
func resolveOwnNeeds(specs []spec) {
	if !slices.ContainsFunc(specs, func(s spec) bool { return len(s.ownNeeds) > 0 }) {
		return
	}
	ids := make(map[string]string, len(specs))
	for i := range specs {
		ids[backlogKey(specs[i].ID)] = specs[i].ID
		ids[backlogKey(specs[i].ownID)] = specs[i].ID
	}
	delete(ids, "")
	for i := range specs {
		for _, name := range specs[i].ownNeeds {
			if id := ids[backlogKey(name)]; id != "" && id != specs[i].ID {
				specs[i].needs = append(specs[i].needs, id)
			}
		}
	}
}

// backlogKey is the same for "TASK-007", "task-7" and "7".
func backlogKey(id string) string {
	return strings.TrimLeft(strings.TrimPrefix(slug(id), "task-"), "0")
}

// backlogWords are the project's own words for the states, or else the folder's, or else those of Backlog.md.
func backlogWords(config backlogConfig, specs []spec) vocabulary {
	words := config.words()
	for i := range specs {
		// A task that is reopened is to do, and no draft.
		if key := fold(specs[i].status); key != "draft" {
			words.learn(statusWords[key], specs[i].status)
		}
	}
	if isBacklog(specs) {
		words.learn(todo, "To Do")
	}
	return words
}

// markFrontMatter sets the status in a spec's front matter, and its boxes. It saves the file only if that reads back as asked.
func markFrontMatter(path string, words vocabulary, done bool) error {
	file, err := textfile.Read(path)
	if err != nil {
		return err
	}
	before, err := parseMarkdown(path, file.Body)
	if err != nil {
		return err
	}
	file.Body = applyEdits(file.Body, before.setOwnState(words, done))
	after, err := parseMarkdown(path, file.Body)
	if err != nil || (after.ownState() == finished) != done || after.renderWithoutStatus() != before.renderWithoutStatus() {
		return fmt.Errorf(`%s: cannot mark this task safely: give its front matter a plain "status: To Do" line`, path)
	}
	return file.Write(path)
}
