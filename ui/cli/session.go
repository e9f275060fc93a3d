package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ralph/config"
	"ralph/loop"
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
	// spawn is nil if the run has to stay in this process.
	spawn func(dir, errorLog string, args ...string) (*Process, error)
	// final is the state of the run, once it is over.
	final *event.State
}

// newSession needs the project to be open. The caller closes the session.
func newSession(a *app, flags outputFlags, settings config.Settings) *session {
	shown := newDisplay(a.host.Streams, flags, settings.Verbose)
	starter := &agentStarter{host: a.host, announce: shown.announce, installsUnasked: flags.yes}
	starter.expectsCopilot = slices.Contains(settings.AgentsInUse(), config.Copilot)
	s := &session{
		project: a.project,
		display: shown,
		agent:   starter,
		hurry:   a.host.Hurry,
		spawn:   a.host.Spawn,
		options: loop.Options{
			Repo:        a.project.repo,
			Dir:         a.project.dir,
			Settings:    settings,
			Args:        a.args,
			Yes:         flags.yes,
			Inherit:     inheritFrom(a.project.repo.Root, nil),
			Agent:       starter.connect,
			Credentials: credentialsOf(&settings),
			ProcessTag:  a.host.ProcessTag,
			Version:     buildID(),
		},
	}
	starter.worksForRun = s.hostsRun
	return s
}

// storedRunSession is the session of a command that opens a stored run, which has its own flags.
func (a *app) storedRunSession(flags outputFlags) (*session, error) {
	settings, err := a.loadSettings(nil)
	if err != nil {
		return nil, err
	}
	return newSession(a, flags, settings), nil
}

// hostsRun is false if the run gets a process of its own, so that it can outlive this one.
func (s *session) hostsRun() bool {
	return s.spawn == nil || !s.display.usesScreen() && !s.options.Detached
}

// setConfirm says how the user is asked before a run starts.
func (s *session) setConfirm(confirm loop.Confirm) {
	s.options.Confirm = confirm
	s.agent.confirm = confirm
}

func (s *session) close() { s.agent.close() }

// present does the work, on the screen if there is one, and then says how it ended.
func (s *session) present(ctx context.Context, work func(context.Context) error) error {
	settings := s.options.Settings
	options := ui.Options{Notify: settings.Notify, Theme: settings.Theme, Keymap: settings.Keymap, Scripted: s.options.Scripted}
	err := s.display.show(ctx, options, func(ctx context.Context) error {
		if s.display.screen != nil {
			s.setConfirm(s.display.screen.Confirm)
		}
		return work(ctx)
	})
	if s.final != nil && !s.display.flags.json && !isFailure(err) {
		fmt.Fprint(s.display.streams.Out, summary(s.project.repo, s.final))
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

// sourceOf names a plan on disk as a run stores it.
func (s *session) sourceOf(src plan.Source) journal.Source {
	path := src.Path
	if filepath.IsAbs(path) {
		path = s.project.fromRoot(path)
	}
	if src.Format == plan.Beads {
		return journal.Source{Beads: filepath.ToSlash(path)}
	}
	return journal.Source{Paths: []string{filepath.ToSlash(path)}, Format: cmp.Or(s.options.Settings.Format, string(src.Format))}
}
