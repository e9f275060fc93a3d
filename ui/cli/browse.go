package cli

import (
	"context"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/ui"
)

// browse opens the screen on a stored run, with timeline on its checkpoints. A run that another Ralph has is only watched.
func browse(ctx context.Context, a *app, timeline bool) error {
	settings, err := a.loadSettings(nil)
	if err != nil {
		return err
	}
	repo := a.project.repo
	runs, err := loop.Runs(repo)
	if err != nil {
		return err
	}
	settings.Notify = false
	s := newSession(a, outputFlags{}, settings)
	defer s.close()
	return s.present(ctx, func(ctx context.Context) error {
		if loop.Store(repo).Busy() {
			return watchRun(ctx, s.display.screen, repo, runs[0], timeline)
		}
		stored, err := chooseRun(ctx, s.display.screen, runs)
		if err != nil {
			return err
		}
		run, err := loop.Open(s.options, stored)
		if err != nil {
			return err
		}
		err = s.follow(ctx, run, timeline)
		s.noteEnd(run)
		return err
	})
}

func watchRun(ctx context.Context, screen *ui.Screen, repo *gitops.Repo, stored journal.Run, timeline bool) error {
	watcher, state, err := loop.Watch(ctx, repo, stored)
	if err != nil {
		return err
	}
	return screen.Supervise(ctx, watcher, ui.View{State: state, Timeline: timeline, ReadOnly: true, Dir: repo.Root})
}

func chooseRun(ctx context.Context, screen *ui.Screen, runs []journal.Run) (journal.Run, error) {
	if len(runs) == 1 {
		return runs[0], nil
	}
	var options []ui.Option
	for _, run := range runs {
		state, err := run.State()
		state = state.AtRest()
		o := ui.Option{Title: run.Branch, Detail: run.Touched.Format("2 Jan 15:04") + ", " + stateText(&state), Done: state.Count(event.Done), Total: len(state.Tasks)}
		if err != nil {
			o.Problem = err.Error()
		}
		options = append(options, o)
	}
	i, err := screen.Choose(ctx, "Which run?", options)
	if err != nil {
		return journal.Run{}, err
	}
	return runs[i], nil
}
