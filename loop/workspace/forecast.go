package workspace

import (
	"context"
)

// Forecast is the run's tree as it will be once a task that is being verified has landed. The zero value stands for the run's tree as it is.
type Forecast struct {
	Task, Tree string
	// At is the run's checkpoint when the forecast was made.
	At int
}

// Forecast implements task.Workspace. It first takes in the user's edits to the plan, since those decide which task is next.
func (w *Private) Forecast(ctx context.Context, base, tree string) (Forecast, error) {
	release, err := w.mainline.Reserve(ctx)
	if err != nil {
		return Forecast{}, err
	}
	err = w.follower.SyncAnyway()
	current := w.recorder.Current()
	release()
	if err != nil {
		return Forecast{}, err
	}
	forecast := Forecast{Task: w.task, At: current.N}
	lacking, err := changedBesideThePlan(w.timeline, base, current.Commit)
	if err != nil || len(lacking) > 0 || !w.setup.worksElsewhereToo(ctx, w.lease, tree) {
		return forecast, err
	}
	forecast.Tree, err = w.timeline.Repo.Overlay(tree, current.Commit, w.plans.Files().InGit())
	return forecast, err
}
