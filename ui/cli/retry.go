package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop/event"
)

func newRetryCommand(a *app) *cobra.Command {
	var retry event.Retry
	cmd := &cobra.Command{
		Use: "retry TASK", Short: "Work one task again, with a note or another model", Args: cobra.ExactArgs(1),
		Long: "Work one task again, with a note or another model.\n\n" +
			"The task gets a fresh budget, and goes on from its latest work, on top of all that has landed since.\n" +
			"A run that has ended or is paused works on no other task. TASK is an id or a number.",
		Example:           "  ralph retry 3 --note \"The port is in config.go\"\n  ralph retry US-002 --model gpt-4.1 --from-scratch --detach",
		ValidArgsFunction: completer{a}.tasks(isOpen),
	}
	cmd.Flags().StringVar(&retry.Note, "note", "", "a `TEXT` that the agent reads in each iteration of the task")
	cmd.Flags().StringVar(&retry.Model, "model", "", "the `MODEL` for this task alone")
	cmd.Flags().BoolVar(&retry.FromScratch, "from-scratch", false, "start without the task's earlier work, which stays in its checkpoints")
	_ = cmd.RegisterFlagCompletionFunc("model", completer{a}.models) // It fails only for a flag that does not exist.
	d := newDecider(a, cmd, startsAgain)
	d.refusesDead = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return d.run(cmd.Context(), func(state *event.State) (decision, error) { return retrying(state, args[0], retry) })
	}
	return cmd
}

func retrying(state *event.State, name string, retry event.Retry) (decision, error) {
	task, err := findTask(state, name)
	if err != nil {
		return decision{}, err
	}
	// The run would refuse too, but one that has ended need not be opened for that.
	if refusal := state.WhyNoRetry(task, state.End != nil); refusal != "" {
		return decision{}, errors.New(refusal)
	}
	retry.Task = task.ID
	retry.Note = strings.TrimSpace(retry.Note)
	retry.Model = strings.TrimSpace(retry.Model)
	return decision{command: retry, said: fmt.Sprintf("Task %d is worked again. `ralph log %[1]d` shows how it goes.", task.Number)}, nil
}
