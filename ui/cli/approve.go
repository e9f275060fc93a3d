package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

type approveOptions struct {
	output outputFlags
	// task is an id or a number. Without one, the only task that waits is meant.
	task string
}

func newApproveCommand(a *app) *cobra.Command {
	var o approveOptions
	cmd := &cobra.Command{
		Use: "approve [TASK]", Short: "Say yes to the deletions that a task waits for, and go on", Args: cobra.MaximumNArgs(1),
		Long: "Say yes to the deletions that a task waits for, and go on with the run.\n\n" +
			"The task is verified already, so it lands without the agent. `ralph status` lists the files.\n" +
			"TASK is an id or a number, and may be left out if only one task waits.",
		Example:           "  ralph approve\n  ralph approve 3\n  ralph approve US-002 --plain",
		ValidArgsFunction: completer{a}.waitingTasks,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				o.task = args[0]
			}
			return o.run(cmd.Context(), a)
		},
	}
	o.output.add(cmd.Flags())
	return cmd
}

func (o approveOptions) run(ctx context.Context, a *app) error {
	stored, state, err := a.lastRun()
	if err != nil {
		return err
	}
	repo := a.project.repo
	if loop.Store(repo).Busy() {
		return errors.New("the run is live in another terminal: approve there with `a`, or here once it has ended")
	}
	task, err := o.taskIn(&state)
	if err != nil {
		return err
	}
	// From another branch the same plan would start a new run.
	source, goesOnFromHere := loop.Unfinished(repo)
	if !goesOnFromHere {
		return fmt.Errorf("the run is on another branch: `git switch %s`, then approve", stored.Branch)
	}
	settings, err := a.loadSettings(nil)
	if err != nil {
		return err
	}
	settings.Branch = stored.Branch
	s := newSession(a, o.output, settings)
	defer s.close()
	s.options.Approves = []string{task.ID}
	return s.present(ctx, func(ctx context.Context) error { return s.runToEnd(ctx, source) })
}

// taskIn finds the waiting task that the user means.
func (o approveOptions) taskIn(state *event.State) (*event.Task, error) {
	if o.task == "" {
		return onlyWaitingTask(state)
	}
	task := findTask(state, o.task)
	switch {
	case task == nil:
		return nil, fmt.Errorf("the run has no task %q: `ralph status` lists its tasks", o.task)
	case task.Status != event.WaitsForYes:
		return nil, fmt.Errorf("task %d is %s, and waits for no yes", task.Number, task.Status)
	}
	return task, nil
}

func onlyWaitingTask(state *event.State) (*event.Task, error) {
	waiting := tasksWaitingForYes(state)
	switch len(waiting) {
	case 0:
		return nil, errors.New("no task waits for a yes: `ralph status` shows where the run stands")
	case 1:
		return waiting[0], nil
	}
	lines := []string{"several tasks wait, so name one:"}
	for _, t := range waiting {
		lines = append(lines, fmt.Sprintf("  ralph approve %d    %s, which deletes %s", t.Number, t.Title, phrase.List(t.Ending.Deletes)))
	}
	return nil, errors.New(strings.Join(lines, "\n"))
}

// findTask takes a task's number or its id, and returns nil if it is neither.
// An id may be a number too, as an issue's is. The task's number wins, because that is what Ralph's advice gives.
func findTask(state *event.State, name string) *event.Task {
	for i := range state.Tasks {
		if strconv.Itoa(state.Tasks[i].Number) == name {
			return &state.Tasks[i]
		}
	}
	return state.Task(name)
}

func tasksWaitingForYes(state *event.State) []*event.Task {
	var waiting []*event.Task
	for i := range state.Tasks {
		if state.Tasks[i].Status == event.WaitsForYes {
			waiting = append(waiting, &state.Tasks[i])
		}
	}
	return waiting
}
