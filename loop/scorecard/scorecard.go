// Package scorecard compares models by what they have done in stored runs.
//
// A task counts as tried for each model that has worked on it. Each of them bears the time and the cost of its own
// iterations, with their checks and reviews. The task counts as finished only for the one whose work landed.
// The package imports loop/event and loop/journal.
package scorecard

import (
	"cmp"
	"slices"
	"time"

	"ralph/loop/event"
	"ralph/loop/journal"
)

// Score is one model's record.
type Score struct {
	// Model is "" where Copilot chose one and did not name it.
	Model           string
	Tried, Finished int
	// AtFirstClaim counts the finished tasks that were claimed only once, by any model.
	AtFirstClaim int
	// Spent and Took are for all that it has tried, so that failures count.
	Spent event.Tokens
	Took  time.Duration
}

// Of reads the runs' events, and returns a score for each model, the one with most tasks first. Scripted runs do not count.
func Of(runs []journal.Run) ([]Score, error) {
	total := scores{}
	for _, run := range runs {
		tally := runTally{scores: total, tasks: map[string]*taskTally{}}
		if err := run.EachChange(tally.add); err != nil {
			return nil, err
		}
		tally.countTasks()
	}
	var list []Score
	for _, score := range total {
		list = append(list, *score)
	}
	slices.SortFunc(list, func(a, b Score) int { return cmp.Or(b.Tried-a.Tried, cmp.Compare(a.Model, b.Model)) })
	return list, nil
}

// scores are by model.
type scores map[string]*Score

func (s scores) of(model string) *Score {
	if s[model] == nil {
		s[model] = &Score{Model: model}
	}
	return s[model]
}
