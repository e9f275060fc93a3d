package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
)

type syncOptions struct {
	output outputFlags
	which  whichRun
}

func newSyncCommand(a *app) *cobra.Command {
	o := syncOptions{output: outputFlags{plain: true}}
	cmd := &cobra.Command{
		Use: "sync", Short: "Bring a run's branch up to date with its base", Args: cobra.NoArgs, SuggestFor: []string{"rebase", "update"},
		Long: "Bring a run's branch up to date with its base.\n\n" +
			"The base is merged in, in a workspace, and the checks run on the result. An agent is called only for a conflict or a red check. " +
			"Nothing lands unless it passes, and `ralph rollback` takes it back.",
		Example: "  ralph sync\n  ralph sync --run ralph/plan --json",
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a) },
	}
	o.which.add(cmd, a)
	cmd.Flags().BoolVar(&o.output.json, "json", false, "print the events as JSON")
	cmd.Flags().BoolVarP(&o.output.yes, "yes", "y", false, "answer confirmations with yes")
	return cmd
}

func (o syncOptions) run(ctx context.Context, a *app) error {
	found, err := o.which.find(a)
	if err != nil {
		return err
	}
	repo := a.project.repo
	drift := loop.DriftOf(repo, &found.State)
	// A process that died in a sync may have made the merge, and not yet have moved the branch.
	if found.DiedInTask || found.Died && !drift.HasMoved() {
		return errDied(found.ID)
	}
	if err := loop.CanSync(repo, &found.State, drift); err != nil {
		return err
	}
	s, err := a.storedRunSession(o.output)
	if err != nil {
		return err
	}
	defer s.close()
	if !drift.HasMoved() {
		s.display.emit(event.SyncEnded{Checks: found.State.Checks})
		s.display.tell(nothingToSync(&found, drift))
		return nil
	}
	watch, err := watchJob(ctx, s, &found, event.Sync{})
	if err != nil {
		return err
	}
	return concludeSync(ctx, s, &found, watch)
}

func nothingToSync(found *loop.Found, drift loop.Drift) string {
	if drift.Merged {
		return fmt.Sprintf("%s is merged into %s already.", found.Branch, drift.Branch)
	}
	return fmt.Sprintf("%s is up to date with %s.", found.Branch, drift.Branch)
}

// concludeSync says what has become of the branch, and what to type next.
func concludeSync(ctx context.Context, s *session, before *loop.Found, watch *jobWatch) error {
	found, err := loop.Look(s.project.repo, before.Run)
	if err != nil {
		return err
	}
	state := &found.State
	switch {
	case !watch.hasEnded:
		return errors.New("the run has stopped before the sync: `ralph status` shows how it stands")
	case watch.failure != "":
		s.display.tell(fmt.Sprintf("Nothing has landed.\nNext: mend the cause and type `ralph sync%s` again. Or %s.", runFlag(found.Branch), loop.SyncByHand(state)))
		return jobFailure(ctx)
	}
	if landed := state.LastSync(); landed != nil {
		const text = "%s is merged into the run as %s. `ralph rollback%s --to %s` takes that back."
		s.display.tell(fmt.Sprintf(text, state.Run.BaseBranch, landed.Short(), runFlag(found.Branch), state.Checkpoint(landed.Prev).Short()))
	}
	if state.End != nil {
		s.display.tell("Next: " + nextStep(s.project.repo, state))
	}
	if state.Checkout.Obstacle != "" {
		return exitError(event.ExitUnfinished)
	}
	return nil
}
