package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
)

type takeBackOptions struct {
	output outputFlags
	which  whichRun
}

func newTakeBackCommand(a *app) *cobra.Command {
	o := takeBackOptions{output: outputFlags{plain: true}}
	cmd := &cobra.Command{
		Use: "take-back TASK", Short: "Take one finished task out of the run, and keep the later ones", Args: cobra.ExactArgs(1), SuggestFor: []string{"revert"},
		Long: "Take one finished task out of the run, and keep the later ones.\n\n" +
			"A new commit takes its changes out and opens it again in the plan. No model is called. If later work conflicts with that,\n" +
			"or a check fails without it, nothing is changed. `ralph rollback --undo` brings the task back.",
		Example:           "  ralph take-back 2\n  ralph take-back US-002 --run ralph/search",
		ValidArgsFunction: completer{a}.tasks(isFinished),
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), a, args[0]) },
	}
	o.which.add(cmd, a)
	cmd.Flags().BoolVar(&o.output.json, "json", false, "print the events as JSON")
	cmd.Flags().BoolVarP(&o.output.yes, "yes", "y", false, "answer confirmations with yes")
	return cmd
}

func (o takeBackOptions) run(ctx context.Context, a *app, name string) error {
	found, err := o.which.find(a)
	if err != nil {
		return err
	}
	if found.DiedInTask {
		return errDied(found.ID)
	}
	task, err := findTask(&found.State, name)
	if err != nil {
		return err
	}
	refusal := found.State.WhyNoTakeBack(task)
	switch {
	case refusal != "" && found.Died:
		// The process may have died in this very take-back, after its commit and before the checkout had followed.
		return fmt.Errorf("%s\nBesides, %w", refusal, errDied(found.ID))
	case refusal != "":
		return errors.New(refusal)
	}
	s, err := a.storedRunSession(o.output)
	if err != nil {
		return err
	}
	defer s.close()
	watch, err := watchJob(ctx, s, &found, event.TakeBack{Task: task.ID})
	switch {
	case err != nil:
		return err
	case !watch.hasEnded:
		return errors.New("the run has stopped before the task was taken back: `ralph status` shows how it stands")
	case watch.failure != "":
		return jobFailure(ctx)
	}
	if i := slices.IndexFunc(watch.tasks, func(t event.Task) bool { return t.ID == task.ID }); i >= 0 {
		task = &watch.tasks[i]
	}
	s.display.tell(afterTakeBack(&found, task))
	return nil
}

// afterTakeBack says what to type next. before is the run as it was.
func afterTakeBack(before *loop.Found, task *event.Task) string {
	run := runFlag(before.Branch)
	goOn := "run"
	if before.State.End == nil && !before.Died {
		goOn = "approve"
	}
	undo := "`ralph rollback --undo" + run + "` brings it back"
	if before.Holder != nil {
		undo = "the run's screen, which `ralph attach" + run + "` opens, can undo this"
	}
	return fmt.Sprintf("Next: `ralph %s%s` has task %d worked again, `ralph skip %[3]d%[2]s` leaves it out, and %[4]s.", goOn, run, task.Number, undo)
}
