package plan

import "ralph/config/textfile"

// Assemble makes a plan of tasks that are kept elsewhere than in a file. It orders
// them by their DependsOn, and otherwise as they are given. There may be none.
func Assemble(format Format, name string, tasks []Task) (*Plan, error) {
	r := reading{Plan: Plan{Format: format, Name: oneLine(name, titleBudget)}}
	for _, t := range tasks {
		e := entry{Task: t, needs: t.DependsOn}
		e.Title, e.Body, e.DependsOn = oneLine(t.Title, titleBudget), tidy(t.Body), nil
		r.entries = append(r.entries, e)
	}
	var err error
	if r.Tasks, err = r.schedule(); err != nil {
		return nil, err
	}
	return &r.Plan, nil
}

// CriteriaIn returns the acceptance criteria of a task that is written in Markdown.
func CriteriaIn(text string) []string {
	return readProse(input{Text: textfile.Text{Body: text}}).entries[0].Criteria
}
