package task

import (
	"context"

	"ralph/loop/recorder"
)

// attempt is one go at a task, from a fresh start, in one workspace.
type attempt struct {
	task   string
	number int
	space  Workspace
	// onlyLacksCommit says that the workspace holds work which was verified before the run was stopped.
	onlyLacksCommit bool
	escalationModel string

	iterate  func(ctx context.Context, model string) (outcome, error)
	turn     *turn
	budget   *budget
	saver    *saver
	judge    *judge
	splitter *splitter
	recorder *recorder.Recorder
}

// work iterates until the task is done, which is nil, or until the attempt is over.
func (a *attempt) work(ctx context.Context) error {
	if err := a.space.SetUp(ctx); err != nil {
		return err
	}
	if a.onlyLacksCommit {
		if _, err := a.turn.take(ctx); err != nil {
			return err
		}
		landed, err := a.judge.landAgain(ctx)
		if landed || err != nil {
			return err
		}
	}
	var stuck stuckDetector
	for {
		model := a.model()
		if err := a.budget.startIteration(ctx, model); err != nil {
			return err
		}
		result, err := a.iterate(ctx, model)
		if err != nil || result.kind == landed {
			return err
		}
		// The cause may lie in work that will be mended, so nothing follows from this iteration before the turn has come.
		if _, err := a.turn.take(ctx); err != nil {
			return err
		}
		isSplit, err := a.splitter.splits(ctx)
		if err != nil {
			return err
		}
		if isSplit {
			return errSplit
		}
		if reason := stuck.whyStuck(result); reason != "" {
			return &failure{reason: reason}
		}
	}
}

// model is asked for each iteration, since the user may change it at any time.
func (a *attempt) model() string {
	if own := a.recorder.Task(a.task).OwnModel; own != "" {
		return own
	}
	if a.number > 1 && a.escalationModel != "" {
		return a.escalationModel
	}
	return a.recorder.Run().Model
}
