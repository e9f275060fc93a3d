package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent/copilot"
	"ralph/loop/event"
	"ralph/ui"
)

// session is one command's work with Copilot, on the screen or in lines.
type session struct {
	*app
	output
	options loop.Options
	copilot copilotStarter

	suggestedGoal string

	screen  *ui.Screen // nil while lines are printed
	printer printer
	final   *event.State // of the run, once it is over
	after   []string     // what is to be said once the screen has closed
}

func (a *app) newSession(o output, settings config.Settings) *session {
	s := &session{app: a, output: o, copilot: copilotStarter{host: a.host}}
	s.options = loop.Options{Repo: a.repo, Dir: a.dir, Settings: settings, Args: a.args, Yes: o.yes, Agent: s.agent, Credentials: copilot.Credentials, ProcessTag: a.host.ProcessTag}
	s.options.Inherit = s.inheritFrom(nil)
	s.printer = &lines{Streams: a.Streams, verbose: settings.Verbose}
	if o.json {
		s.printer = jsonLines{a.Out}
	}
	return s
}

func (s *session) usesScreen() bool { return !s.plain && !s.json && s.HasScreen }

// prose is where words for people go: never among JSON.
func (s *session) prose() io.Writer {
	if s.json {
		return s.Err
	}
	return s.Out
}

// present does the work, on the screen if there is one, and then says how it ended.
func (s *session) present(ctx context.Context, work func(context.Context) error) (err error) {
	if s.usesScreen() {
		o := ui.Options{Out: s.Out, Notify: s.options.Settings.Notify, Scripted: s.options.Scripted}
		if s.InIsTerminal {
			o.In = s.In
		}
		err = ui.Show(ctx, o, func(ctx context.Context, screen *ui.Screen) error {
			s.screen, s.options.Confirm = screen, screen.Confirm
			return work(ctx)
		})
	} else {
		err = work(ctx)
	}
	for _, line := range s.after {
		fmt.Fprintln(s.prose(), line)
	}
	if s.final != nil && !s.json && !isFailure(err) {
		fmt.Fprint(s.Out, summary(s.final))
	}
	return finished(err, s.prose())
}

// isFailure reports whether an error is more than the way in which a run ended. After one, such as
// a panic of the screen, a summary would blame the user for an interruption.
func isFailure(err error) bool {
	_, isExit := errors.AsType[exit](err)
	return err != nil && !isExit && !errors.Is(err, ui.ErrQuit)
}

// tell says something that is to stay in the terminal.
func (s *session) tell(text string) {
	if s.screen != nil {
		s.after = append(s.after, event.Printable(text))
	} else {
		fmt.Fprintln(s.prose(), event.Printable(text))
	}
}

func (s *session) busy(text string) {
	if s.screen != nil {
		s.screen.Busy(text)
	}
}

// emit shows an event that belongs to no run.
func (s *session) emit(body event.Body) {
	e := event.Event{Time: time.Now(), Body: body}
	if s.screen != nil {
		s.screen.Emit(e)
	} else {
		_ = s.printer.print(&event.State{}, e) // the result is a file, whoever reads this
	}
}

// attend shows a run until it is stopped.
func (s *session) attend(ctx context.Context, run *loop.Run, timeline bool) error {
	left := make(chan struct{})
	defer close(left)
	go func() {
		select {
		case <-s.host.Hurry:
			run.Send(event.Stop{Now: true})
		case <-left:
		}
	}()
	if s.screen != nil {
		return s.screen.Supervise(ctx, run, ui.View{State: run.Initial(), Timeline: timeline, Dir: s.repo.Abs(s.dir), PlanFile: run.PlanFile()})
	}
	defer context.AfterFunc(ctx, func() { run.Send(event.Stop{}) })()
	state := run.Initial()
	for batch := range run.Events() {
		for _, e := range batch {
			state.Apply(e)
			// With nobody left to read, the run stops as it would for an interrupt.
			if _, ended := e.Body.(event.RunEnded); s.printer.print(&state, e) != nil || ended {
				run.Send(event.Stop{})
			}
		}
	}
	return nil
}
