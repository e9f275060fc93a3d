package plan

import (
	"path/filepath"
	"slices"

	"ralph/config/textfile"
)

// backlogConfig is what a Backlog.md project says of its own statuses. The zero value stands for a project that says nothing.
type backlogConfig struct {
	path string
	// statuses are the columns of its board, from left to right.
	statuses []string
}

// readBacklogConfig looks beside the folder of tasks, and then where Backlog.md keeps it at a project's root.
func readBacklogConfig(src Source) backlogConfig {
	home := filepath.Dir(src.file())
	for _, path := range slices.Concat(matchAnyCase(home, "config.yml|config.yaml"), matchAnyCase(filepath.Dir(home), "backlog.config.yml")) {
		file, err := textfile.Read(path)
		if err != nil {
			continue
		}
		// Backlog.md reads the file line by line, so it need not be valid YAML as a whole. That is how front matter is read.
		if field := readFrontMatter("---\n" + file.Body + "\n---\n").field(keys{"statuses"}); field != nil {
			statuses := field.value()
			return backlogConfig{path: path, statuses: statuses.items()}
		}
	}
	return backlogConfig{}
}

// words are the project's first status for work to do, and its last for work that is done.
func (c backlogConfig) words() vocabulary {
	words := vocabulary{}
	for _, status := range c.statuses {
		switch said := statusWords[fold(status)]; {
		case said == finished:
			words[finished] = status
		case said == todo && fold(status) != "draft":
			words.learn(todo, status)
		}
	}
	return words
}

// doubtBacklogStatuses is about a board that has no column for done, or more than one that reads as done.
func (p *parsedPlan) doubtBacklogStatuses(src Source, config backlogConfig, specs []spec) {
	doneWord := config.words()[finished]
	if doneWord == "" {
		p.doubt(`%s has no status that Ralph knows as done, so a finished task would get "Done": add that to its statuses.`, src.relative(config.path))
		return
	}
	for i := range specs {
		s := &specs[i]
		isEarlierColumn := slices.ContainsFunc(config.statuses, func(status string) bool { return status != doneWord && fold(status) == fold(s.status) })
		if s.Done && isEarlierColumn {
			p.doubt("%s has the status %q, which counts as done although the board goes on to %q, so it is not run.", src.relative(s.path), s.status, doneWord)
		}
	}
}
