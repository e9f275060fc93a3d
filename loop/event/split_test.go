package event

import (
	"slices"
	"testing"
)

func TestTheStepsOfARetriedTaskGetItsNoteAndItsModel(t *testing.T) {
	big := TaskSpec{ID: "big"}
	other := TaskSpec{ID: "other"}
	var state State
	state.Apply(Event{Body: PlanLoaded{Tasks: []TaskSpec{big}}})
	state.Apply(Event{Task: "big", Body: Noted{Note: "Use port 8080"}})
	state.Apply(Event{Task: "big", Body: TaskReopened{Retry: Retried{ByUser: true, Model: "strong"}}})
	state.Apply(Event{Body: PlanLoaded{Tasks: []TaskSpec{{ID: "big.1", StepOf: "big"}, big, other}}})

	if step := state.Task("big.1"); step.OwnModel != "strong" || !slices.Equal(step.Notes, []string{"Use port 8080"}) {
		t.Errorf("the step has the model %q and the notes %q", step.OwnModel, step.Notes)
	}
	if added := state.Task("other"); added.OwnModel != "" || len(added.Notes) > 0 {
		t.Errorf("another task has the model %q and the notes %q", added.OwnModel, added.Notes)
	}
}
