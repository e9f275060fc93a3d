package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

func newApproveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "approve [TASK]", Short: "Approve a task or its deletions, or let a paused run go on", Args: cobra.MaximumNArgs(1),
		Long: "Approve a task or its deletions, or let a paused run go on.\n\n" +
			"A task that waits is verified already, so it lands without the agent. `ralph status` lists what waits.\n" +
			"TASK is an id or a number, and may be left out if the run is paused or only one task waits.",
		Example:           "  ralph approve\n  ralph approve 3\n  ralph approve US-002 --run ralph/search --detach",
		ValidArgsFunction: completer{a}.tasks(landsOnApproval),
	}
	d := newDecider(a, cmd, startsAgain)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return d.run(cmd.Context(), func(state *event.State) (decision, error) { return approval(state, firstArgument(args)) })
	}
	return cmd
}

// approval is for the named task, or with "" for the one thing that waits.
func approval(state *event.State, name string) (decision, error) {
	goOn := decision{command: event.Approve{}, said: "The run goes on."}
	var task *event.Task
	var err error
	switch {
	case name != "":
		task, err = findTask(state, name)
	case state.Hold != nil:
		return goOn, nil
	case state.Pausing && len(tasksWhere(state, landsOnApproval)) == 0:
		return decision{command: event.Pause{}, said: "The run goes on without the pause."}, nil
	default:
		task, err = onlyTaskToApprove(state)
	}
	switch {
	case err != nil:
		return decision{}, err
	case landsOnApproval(task):
		return decision{command: event.Approve{Task: task.ID, Tree: task.Tree}, said: fmt.Sprintf("Task %d is approved.", task.Number)}, nil
	case state.Hold != nil && state.Hold.Finished == task.ID:
		return goOn, nil
	}
	return decision{}, fmt.Errorf("task %d is %s, and waits for no yes: `ralph status` shows what does", task.Number, task.Status)
}

func onlyTaskToApprove(state *event.State) (*event.Task, error) {
	waiting := tasksWhere(state, landsOnApproval)
	switch len(waiting) {
	case 0:
		return nil, errors.New("no task waits for a yes: `ralph status` shows where the run stands")
	case 1:
		return waiting[0], nil
	}
	lines := []string{"several tasks wait, so name one:"}
	for _, t := range waiting {
		line := fmt.Sprintf("  ralph approve %d%s    %s", t.Number, runFlag(state.Run.Branch), t.Title)
		if waitsForYes(t) {
			line += ", which deletes " + phrase.List(t.Ending.Deletes)
		}
		lines = append(lines, line)
	}
	return nil, errors.New(strings.Join(lines, "\n"))
}

func newRejectCommand(a *app) *cobra.Command {
	var note string
	cmd := &cobra.Command{
		Use: "reject TASK", Short: "Have a finished or waiting task worked again, with a note", Args: cobra.ExactArgs(1),
		Long: "Have a finished or waiting task worked again, with a note.\n\n" +
			"The comments that you have written on its diff go with it, and then the note may be left out.\n" +
			"If it has landed, its commit is rolled back with all that came after it. `ralph rollback --undo` takes that back.",
		Example:           "  ralph reject 3 --note \"Keep the old route working\"",
		ValidArgsFunction: completer{a}.tasks(isFinished),
	}
	cmd.Flags().StringVar(&note, "note", "", "the `TEXT` that tells the agent what is wrong")
	d := newDecider(a, cmd, startsAgain)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return d.run(cmd.Context(), func(state *event.State) (decision, error) {
			task, err := findTask(state, args[0])
			switch {
			case err != nil:
				return decision{}, err
			case strings.TrimSpace(note) == "" && unsentText(task) == "":
				return decision{}, fmt.Errorf("the agent has to know what is wrong: `ralph reject %d --note TEXT`", task.Number)
			}
			said := fmt.Sprintf("Task %d is worked again with your %s.", task.Number, noteAndComments(note, task))
			return decision{command: event.Reject{Task: task.ID, Note: note}, said: said}, nil
		})
	}
	return cmd
}

// noteAndComments names what a rejection sends.
func noteAndComments(note string, task *event.Task) string {
	var sent []string
	if strings.TrimSpace(note) != "" {
		sent = append(sent, "note")
	}
	if comments := phrase.UnsentComments(task); comments != "" {
		sent = append(sent, comments)
	}
	return strings.Join(sent, " and ")
}
