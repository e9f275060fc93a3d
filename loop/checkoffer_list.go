package loop

import (
	"slices"

	"ralph/loop/check"
	"ralph/loop/event"
)

// checkList is the rows of the question about a project's checks, as they stand between two answers.
type checkList struct {
	rows []event.OfferedCheck
	// added are the commands that the user has typed.
	added []string
}

func (l *checkList) index(name string) int {
	return slices.IndexFunc(l.rows, func(row event.OfferedCheck) bool { return row.Result.Name == name })
}

// row returns the row of a check, and makes it if need be.
func (l *checkList) row(name string) *event.OfferedCheck {
	if l.index(name) < 0 {
		l.rows = append(l.rows, event.OfferedCheck{Result: event.CheckFinished{Name: name}})
	}
	return &l.rows[l.index(name)]
}

// restore takes in what was chosen before the run was interrupted in the middle of the question.
func (l *checkList) restore(choice event.ChecksChosen) {
	l.added = slices.Clone(choice.Added)
	for _, name := range choice.Unticked {
		l.row(name).Unticked = true
	}
}

// note takes in results.
func (l *checkList) note(results []check.Result) {
	for _, result := range results {
		isNew := l.index(result.Name) < 0
		row := l.row(result.Name)
		row.Result = result.CheckFinished
		// The output is in the transcript already, and the question is stored each time that it is asked.
		row.Result.Output = ""
		row.Result.TestReport = event.TestReport{}
		// A command that the user has mistyped could never pass.
		if isNew && result.NotFound && slices.Contains(l.added, result.Name) {
			row.Unticked = true
		}
	}
}

// untick ticks all checks but the named ones.
func (l *checkList) untick(names []string) {
	for i := range l.rows {
		l.rows[i].Unticked = slices.Contains(names, l.rows[i].Result.Name)
	}
}

// add takes in a command of the user's. One that is listed already is only ticked.
func (l *checkList) add(command string) {
	if i := l.index(command); i >= 0 {
		l.rows[i].Unticked = false
		return
	}
	l.added = append(l.added, command)
}

func (l *checkList) choice() event.ChecksChosen {
	choice := event.ChecksChosen{Added: slices.Clone(l.added)}
	for _, row := range l.rows {
		if row.Unticked {
			choice.Unticked = append(choice.Unticked, row.Result.Name)
		}
	}
	return choice
}
