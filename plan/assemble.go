package plan

// Assemble makes a plan of tasks that are kept elsewhere than in a file. It orders
// them by their DependsOn, and otherwise as they are given. There may be none.
func Assemble(format Format, name string, tasks []Task) (*Plan, error) {
	if err := checkTaskCount(name, len(tasks)); err != nil {
		return nil, err
	}
	var parsed parsedPlan
	for _, task := range tasks {
		e := entry{Task: task, needs: task.DependsOn}
		e.Title = oneLine(task.Title, titleBudget)
		e.Body = normalizeText(task.Body)
		e.DependsOn = nil
		parsed.entries = append(parsed.entries, e)
	}
	ordered, err := parsed.order()
	if err != nil {
		return nil, err
	}
	return &Plan{Format: format, Name: oneLine(name, titleBudget), Tasks: ordered}, nil
}
