package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent/copilot"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
	"ralph/ui"
)

// session is one command's work in a project, on a run or a plan.
type session struct {
	project *project
	display *display
	agent   *agentStarter
	options loop.Options
	hurry   <-chan struct{}
	// final is the state of the run, once it is over.
	final *event.State
}

// newSession needs the project to be open. The caller closes the session.
func newSession(a *app, flags outputFlags, settings config.Settings) *session {
	shown := newDisplay(a.host.Streams, flags, settings.Verbose)
	starter := &agentStarter{host: a.host, display: shown, installsUnasked: flags.yes}
	return &session{
		project: a.project,
		display: shown,
		agent:   starter,
		hurry:   a.host.Hurry,
		options: loop.Options{
			Repo:        a.project.repo,
			Dir:         a.project.dir,
			Settings:    settings,
			Args:        a.args,
			Yes:         flags.yes,
			Inherit:     inheritFrom(a.project.repo.Root, nil),
			Agent:       starter.connect,
			Credentials: copilot.Credentials,
			ProcessTag:  a.host.ProcessTag,
		},
	}
}

func (s *session) close() { s.agent.close() }

// present does the work, on the screen if there is one, and then says how it ended.
func (s *session) present(ctx context.Context, work func(context.Context) error) error {
	options := ui.Options{Notify: s.options.Settings.Notify, Scripted: s.options.Scripted}
	err := s.display.show(ctx, options, func(ctx context.Context) error {
		if s.display.screen != nil {
			s.options.Confirm = s.display.screen.Confirm
		}
		return work(ctx)
	})
	if s.final != nil && !s.display.flags.json && !isFailure(err) {
		fmt.Fprint(s.display.streams.Out, summary(s.final))
	}
	return s.display.reportFinished(err)
}

// spent is all that the command has used, for planning and for its run.
func (s *session) spent() event.Tokens {
	spent := s.display.spent
	if s.final != nil {
		spent.Add(s.final.Tokens)
	}
	return spent
}

// isFailure reports whether an error is more than the way in which a run ended. After one, such as
// a panic of the screen, a summary would blame the user for an interruption.
func isFailure(err error) bool {
	_, isExit := errors.AsType[exitError](err)
	return err != nil && !isExit && !errors.Is(err, ui.ErrQuit)
}

// runToEnd starts the run of a plan, and stays with it to its end.
func (s *session) runToEnd(ctx context.Context, source journal.Source) error {
	s.display.busy("Starting")
	s.agent.start()
	s.options.Source = source
	run, err := loop.Start(ctx, s.options)
	if err != nil {
		return err
	}
	if err := s.follow(ctx, run, false); err != nil {
		return err
	}
	s.noteEnd(run)
	if code := s.final.End.Exit; code != event.ExitDone {
		return exitError(code)
	}
	return nil
}

// noteEnd keeps a stopped run's state for the summary.
func (s *session) noteEnd(run *loop.Run) {
	state := run.State()
	s.final = new(state.AtRest())
}

// follow shows a run until it is stopped. With timeline, the screen opens on its checkpoints.
func (s *session) follow(ctx context.Context, run *loop.Run, timeline bool) error {
	returned := make(chan struct{})
	defer close(returned)
	go func() {
		select {
		case <-s.hurry:
			run.Send(event.Stop{Now: true})
		case <-returned:
		}
	}()
	if s.display.screen == nil {
		s.display.printRun(ctx, run)
		return nil
	}
	view := ui.View{State: run.Initial(), Timeline: timeline, Dir: s.project.here(), PlanFile: run.PlanFile()}
	return s.display.screen.Supervise(ctx, run, view)
}

// sourceOf names a plan on disk as a run stores it.
func (s *session) sourceOf(src plan.Source) journal.Source {
	path := src.Path
	if filepath.IsAbs(path) {
		path = s.project.fromRoot(path)
	}
	return journal.Source{Paths: []string{filepath.ToSlash(path)}, Format: cmp.Or(s.options.Settings.Format, string(src.Format))}
}
