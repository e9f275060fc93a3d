package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
)

// whichRun is the flag --run.
type whichRun struct{ name string }

func (w *whichRun) add(cmd *cobra.Command, a *app) {
	cmd.Flags().StringVar(&w.name, "run", "", "the run with this `ID` or branch (default: this branch's, else the live one, else the latest)")
	_ = cmd.RegisterFlagCompletionFunc("run", completer{a}.runs) // It fails only for a flag that does not exist.
}

// find opens the project, and looks at the run.
func (w whichRun) find(a *app) (loop.Found, error) {
	p, err := a.openProject()
	if err != nil {
		return loop.Found{}, err
	}
	found, err := loop.Find(p.repo, w.name)
	if w.name != "" {
		a.namedRun = found.Branch
	}
	return found, err
}

// findTask takes a task's number or its id. An id may be a number too, as an issue's is.
// The task's number wins, because that is what Ralph's advice gives.
func findTask(state *event.State, name string) (*event.Task, error) {
	for i := range state.Tasks {
		if strconv.Itoa(state.Tasks[i].Number) == name {
			return &state.Tasks[i], nil
		}
	}
	if task := state.Task(name); task != nil {
		return task, nil
	}
	return nil, fmt.Errorf("the run has no task %q: `ralph status` lists its tasks", name)
}

func tasksWhere(state *event.State, isMeant func(*event.Task) bool) []*event.Task {
	var tasks []*event.Task
	for i := range state.Tasks {
		if isMeant(&state.Tasks[i]) {
			tasks = append(tasks, &state.Tasks[i])
		}
	}
	return tasks
}

func waitsForYes(t *event.Task) bool { return t.Status == event.WaitsForYes }

func hasFailed(t *event.Task) bool { return t.Status == event.Failed }

func isRunning(t *event.Task) bool { return t.Status == event.Running }

func isOpen(t *event.Task) bool { return t.Status != event.Done }

func landsOnApproval(t *event.Task) bool { return waitsForYes(t) || t.Phase == event.PhaseApproval }

func isFinished(t *event.Task) bool {
	return landsOnApproval(t) || t.Status == event.Failed || t.Status == event.Done && t.Iteration > 0
}
