package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ralph/loop"
	"ralph/loop/control"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/ui"
)

// assignment is what a session is to do with a run.
type assignment struct {
	// stored is a run to open. If it is nil, the session's plan is started.
	stored *journal.Run
	// command is given to the stored run at once. It may be nil.
	command event.Command
	view    ui.View
	// onWatching is called once the screen keeps the run open. It may be nil.
	onWatching func()
}

// runToEnd starts the run of a plan, and stays with it to its end unless it goes to the background.
func (s *session) runToEnd(ctx context.Context, source journal.Source) error {
	s.options.Source = source
	if err := s.work(ctx, assignment{}); err != nil {
		return err
	}
	return s.exitAsTheRunDid()
}

// work has the run in whichever process it belongs in, and shows it until it is closed or left.
func (s *session) work(ctx context.Context, job assignment) error {
	s.display.busy("Starting")
	switch {
	case !s.hostsRun():
		return s.launchAndFollow(ctx, job)
	case s.display.screen != nil:
		return s.hostAndSupervise(ctx, job)
	}
	return s.hostAndPrint(ctx, job)
}

func (s *session) hostAndPrint(ctx context.Context, job assignment) error {
	run, err := s.host(ctx, job.stored)
	if err != nil {
		return err
	}
	defer stopOn(ctx, s.hurry, run.Send)()
	log := run.server.Log()
	run.server.Start()
	if job.command != nil {
		err = run.Do(job.command)
	}
	run.server.Unwatch()
	// With nobody left to read, the run stops as it would for an interrupt.
	s.display.printEvents(run.Initial(), log, func() { run.Send(event.Stop{}) })
	run.server.Wait()
	if err != nil {
		return err
	}
	state := run.State()
	s.final = new(state.AtRest())
	return nil
}

func (s *session) hostAndSupervise(ctx context.Context, job assignment) error {
	run, err := s.host(ctx, job.stored)
	if err != nil {
		return err
	}
	run.server.Start()
	defer run.server.Wait()
	defer run.Send(event.Stop{})
	job.view.Tie = ui.SameProcess
	return s.supervise(ctx, run.Stored().ID, job)
}

func (s *session) launchAndFollow(ctx context.Context, job assignment) error {
	started, err := s.launch(ctx, job.stored)
	if err != nil {
		return err
	}
	if s.options.Detached {
		return s.detach(ctx, started, job.command)
	}
	if job.view.Tie == ui.Guest {
		return s.visit(ctx, started, job)
	}
	err = s.supervise(ctx, started.run, job)
	if !errors.Is(err, ui.ErrLeft) {
		started.end()
		return err
	}
	started.leave()
	return s.noteLeft(started.run)
}

// visit shows a run that was opened for a guest. Its process is on its own from the start, so that work which
// any terminal asks of it outlives this one. With no work and no screen left, that process ends.
func (s *session) visit(ctx context.Context, opened *launched, job assignment) error {
	defer opened.process.In.Close()
	job.onWatching = opened.leave
	err := s.supervise(ctx, opened.run, job)
	if !errors.Is(err, ui.ErrLeft) {
		return err
	}
	found, err := loop.Find(s.project.repo, opened.run)
	if err == nil && found.Holder != nil && found.State.End != nil {
		// The user's next command is to find the run free. Another screen may keep it open, so the wait is short.
		moment, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		awaitGone(moment, s.project.repo, *found.Holder)
	}
	return s.noteLeft(opened.run)
}

// connect finds a live run by its id, and dials it.
func (s *session) connect(ctx context.Context, id string) (*control.Client, error) {
	holder, isLive := loop.Store(s.project.repo).HolderOfRun(id)
	if !isLive {
		return nil, errDied(id)
	}
	return dial(ctx, holder)
}

func errDied(id string) error {
	return fmt.Errorf("the run's process has died, and its work is kept: `ralph run --run %s` goes on from there", id)
}

// supervise shows a live run on the screen. It returns ui.ErrLeft if the run goes on.
func (s *session) supervise(ctx context.Context, id string, job assignment) error {
	client, err := s.connect(ctx, id)
	if err != nil {
		return err
	}
	defer client.Close()
	view := job.view
	hasOpenedIt := view.Tie != ui.Guest || job.stored != nil
	snapshot, err := client.Subscribe(ctx, control.Subscription{Watches: true, FromStart: hasOpenedIt})
	if err != nil {
		return err
	}
	if job.onWatching != nil {
		job.onWatching()
	}
	if job.command != nil {
		if err := client.Do(ctx, job.command); err != nil {
			return err
		}
	}
	if view.Tie != ui.Guest {
		// The screen itself stops the run when the context ends.
		defer stopOn(context.WithoutCancel(ctx), s.hurry, client.Send)()
	}
	view.State = snapshot.State
	view.Checks = snapshot.Checks
	view.PlanFile = snapshot.PlanFile
	view.Dir = s.project.here()
	if err := s.display.screen.Supervise(ctx, client, view); err != nil {
		return err
	}
	return s.noteClosed(client, id)
}

// noteClosed keeps the state of a run whose events have ended, for the summary.
func (s *session) noteClosed(client *control.Client, id string) error {
	if client.IsLost() {
		return errDied(id)
	}
	found, err := loop.Find(s.project.repo, id)
	if err == nil {
		s.final = new(found.State.AtRest())
	}
	return err
}

// noteLeft says where a run is that the user has left, or keeps the state of one that has ended for the summary.
func (s *session) noteLeft(id string) error {
	found, err := loop.Find(s.project.repo, id)
	switch {
	case err != nil:
		return err
	case found.State.End == nil:
		s.display.tell(backgroundNotice(found.Branch))
	default:
		s.final = &found.State
	}
	return nil
}

func backgroundNotice(branch string) string {
	return fmt.Sprintf("The run goes on in the background, on %s.\n`ralph attach%s` shows it, and `ralph stop%[2]s` stops it.", branch, runFlag(branch))
}

// detach leaves a run in the background, once it is known to be at work.
func (s *session) detach(ctx context.Context, started *launched, command event.Command) error {
	client, err := s.connect(ctx, started.run)
	if err != nil {
		started.end()
		return err
	}
	defer client.Close()
	snapshot, err := client.Subscribe(ctx, control.Subscription{FromStart: true})
	if err == nil && command != nil {
		err = client.Do(ctx, command)
	}
	if err != nil {
		started.end()
		return err
	}
	started.leave()
	state := snapshot.State
	for batch := range client.Events() {
		if s.tellOpening(&state, batch) {
			return s.tellDetached(started.run)
		}
	}
	return exitError(event.ExitSetup)
}

// tellOpening says what the user should know of a run's first events, and reports whether its start is among them.
func (s *session) tellOpening(state *event.State, events []event.Event) (hasStarted bool) {
	for _, e := range events {
		state.Apply(e)
		if _, isStart := e.Body.(event.RunStarted); isStart {
			hasStarted = true
			s.display.tell(runLine(state, e.Body))
		}
		if _, isNotice := e.Body.(event.Notice); isNotice {
			s.display.tell(diagnostic(e.Body))
		}
	}
	return hasStarted
}

func (s *session) tellDetached(id string) error {
	found, err := loop.Find(s.project.repo, id)
	if err != nil {
		return err
	}
	if s.display.flags.json {
		return printJSON(s.display.streams.Out, newRunReport(&found))
	}
	s.display.tell(backgroundNotice(found.Branch))
	return nil
}

// exitAsTheRunDid is nil for a run that goes on.
func (s *session) exitAsTheRunDid() error {
	if s.final == nil || s.final.End.Exit == event.ExitDone {
		return nil
	}
	return exitError(s.final.End.Exit)
}
