package cli

import (
	"strings"
	"testing"

	"ralph/loop/event"
)

func TestACommandThatNamesNoTaskSaysWhichAreRunning(t *testing.T) {
	state := &event.State{Tasks: []event.Task{
		{TaskSpec: event.TaskSpec{ID: "one", Title: "One"}, Number: 1, Status: event.Running, Phase: event.PhaseChecking},
		{TaskSpec: event.TaskSpec{ID: "two", Title: "Two"}, Number: 2, Status: event.Running, Phase: event.PhaseWorking, After: "one"},
	}}
	_, err := namedOrRunningTask(state, "")
	if err == nil || !strings.Contains(err.Error(), "1  One (checking)\n  2  Two (working, ahead of task 1)") {
		t.Fatalf("the error does not list the tasks: %v", err)
	}
}
