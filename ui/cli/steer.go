package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
)

func newPauseCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "pause", Short: "Pause a live run once its running tasks end; approve goes on", Args: cobra.NoArgs,
		Example: "  ralph pause\n  ralph pause --run ralph/search",
	}
	d := newDecider(a, cmd, liveOnly)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return d.run(cmd.Context(), func(state *event.State) (decision, error) {
			said := "The run pauses once its running tasks end."
			if state.Hold != nil {
				said = "The run is paused already."
			}
			return decision{command: event.Pause{Only: true}, said: said + " `ralph approve" + runFlag(state.Run.Branch) + "` goes on."}, nil
		})
	}
	return cmd
}

func newSteerCommand(a *app) *cobra.Command {
	var note string
	cmd := &cobra.Command{
		Use: "steer [TASK] NOTE", Short: "Send a note to the agent of a live run", Args: cobra.MaximumNArgs(2),
		Long: "Send a note to the agent of a live run. It reads the note now, and again in each later iteration of the task.\n\n" +
			"TASK is an id or a number, and may be left out if only one task is running. It may be one that is yet to start.",
		Example:           "  ralph steer \"Use the helper in db.go\"\n  ralph steer 4 \"Leave the tests alone\"",
		ValidArgsFunction: completer{a}.tasks(isOpen),
	}
	cmd.Flags().StringVar(&note, "note", "", "the note's `TEXT`, in place of the last argument")
	d := newDecider(a, cmd, liveOnly)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if note == "" && len(args) > 0 {
			note = args[len(args)-1]
			args = args[:len(args)-1]
		}
		if strings.TrimSpace(note) == "" || len(args) > 1 {
			return errors.New("give one note, as in `ralph steer \"Use the helper in db.go\"`")
		}
		return d.run(cmd.Context(), func(state *event.State) (decision, error) {
			task, err := namedOrRunningTask(state, firstArgument(args))
			if err != nil {
				return decision{}, err
			}
			return decision{command: event.Steer{Task: task.ID, Note: note}, said: fmt.Sprintf("Task %d has your note.", task.Number)}, nil
		})
	}
	return cmd
}

func newSkipCommand(a *app) *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use: "skip [TASK]", Short: "Leave a task out of the run, stopping it if it is running", Args: cobra.MaximumNArgs(1),
		Long: "Leave a task out of the run, stopping it if it is running. Its work so far stays in a checkpoint.\n\n" +
			"TASK is an id or a number. Without one it is the only running task, or the next one of a paused run.",
		Example:           "  ralph skip\n  ralph skip 4\n  ralph skip 4 --undo",
		ValidArgsFunction: completer{a}.tasks(isOpen),
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "take a skipped task back in")
	d := newDecider(a, cmd, isRecorded)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return d.run(cmd.Context(), func(state *event.State) (decision, error) { return skipping(state, firstArgument(args), undo) })
	}
	return cmd
}

func skipping(state *event.State, name string, undo bool) (decision, error) {
	task, err := namedOrRunningTask(state, name)
	switch {
	case err != nil:
		return decision{}, err
	case undo && task.Status != event.Skipped:
		return decision{}, fmt.Errorf("task %d is %s, and not skipped: `ralph status` lists the tasks", task.Number, task.Status)
	case undo:
		return decision{command: event.Skip{Task: task.ID}, said: fmt.Sprintf("Task %d is open again.", task.Number)}, nil
	case task.Status == event.Skipped:
		return decision{}, fmt.Errorf("task %d is skipped already: `ralph skip %[1]d --undo` takes it back in", task.Number)
	}
	return decision{command: event.Skip{Task: task.ID}, said: fmt.Sprintf("Task %d is skipped.", task.Number)}, nil
}

// namedOrRunningTask without a name is the only running task, or the next one of a paused run.
func namedOrRunningTask(state *event.State, name string) (*event.Task, error) {
	if name != "" {
		return findTask(state, name)
	}
	running := tasksWhere(state, isRunning)
	switch {
	case len(running) == 1:
		return running[0], nil
	case len(running) > 1:
		return nil, errSeveralRunning(state, running)
	case state.Hold != nil && state.Task(state.Hold.Next) != nil:
		return state.Task(state.Hold.Next), nil
	}
	return nil, errors.New("no task is running, so name one by its number: `ralph status` lists them")
}

// errSeveralRunning lists the tasks, since a user who has not asked for --parallel may not know that one has started ahead.
func errSeveralRunning(state *event.State, running []*event.Task) error {
	lines := []string{"several tasks are running, so name one by its number:"}
	for _, t := range running {
		doing := look.Join(", ", phrase.Phase(t.Phase), aheadText(state, t))
		lines = append(lines, fmt.Sprintf("  %d  %s (%s)", t.Number, t.Title, doing))
	}
	return errors.New(strings.Join(lines, "\n"))
}
