package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"ralph/loop"
	"ralph/loop/journal"
	"ralph/loop/proc"
)

// A run that has a screen lives in a process of its own, `ralph serve`, so that it can outlive the terminal.
// The two talk in lines of JSON over that process's standard streams until the run has started, and then over its socket.

// launchOrder is the first line to the run's process.
type launchOrder struct {
	// Open is the id of a stored run that is only opened. If it is "", Source is started.
	Open   string
	Source journal.Source
	// Args has the flags that are settings.
	Args       []string
	Iterations int
	Run, Base  string

	Redo, Yes, ForgetsFlags, Detached, HasScreen bool
}

// launchReply is any later line to it. Without one that leaves, the end of its input stops the run.
type launchReply struct {
	// Yes answers a question.
	Yes bool
	// Leaves lets the run go on alone.
	Leaves bool
}

// launchReport is a line from the run's process. It has one of its fields set.
type launchReport struct {
	Question *launchQuestion
	Notice   string
	// Finished and Failure say why there is no run, and Run is the id of one that is served.
	Finished, Failure, Run string
}

type launchQuestion struct{ Title, Detail string }

// Process is a second Ralph that a command has started.
type Process struct {
	In  io.WriteCloser
	Out io.Reader
	// Wait returns once it has ended.
	Wait func()
}

// SpawnSelf is the Host.Spawn that starts this program again, apart from the terminal.
func SpawnSelf(dir, errorLog string, args ...string) (*Process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(errorLog, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Stderr = log
	proc.Detach(cmd)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	wait := func() { _ = cmd.Wait() } // The run's journal says how it ended.
	return &Process{In: in, Out: out, Wait: wait}, cmd.Start()
}

// launched is a run's process, as the command that has started it sees it.
type launched struct {
	process *Process
	// run is the run's id.
	run string
}

func (l *launched) reply(reply launchReply) {
	_ = printJSON(l.process.In, reply) // A process that has gone is noticed when its output or its events end.
}

// leave lets the run go on alone.
func (l *launched) leave() {
	l.reply(launchReply{Leaves: true})
	_ = l.process.In.Close()
}

// end stops the run, unless it is closed already, and waits for its process.
func (l *launched) end() {
	_ = l.process.In.Close()
	l.process.Wait()
}

func crashLog(p *project) string { return loop.Store(p.repo).File("crash.log") }

// launch starts the session's plan, or opens a stored run if that is not nil, in a process of its own.
func (s *session) launch(ctx context.Context, stored *journal.Run) (*launched, error) {
	// A planner's work is over, and the run starts an agent of its own.
	s.agent.close()
	log := crashLog(s.project)
	if err := os.MkdirAll(filepath.Dir(log), 0o700); err != nil {
		return nil, err
	}
	process, err := s.spawn(s.project.here(), log, "serve")
	if err != nil {
		return nil, fmt.Errorf("start the run's process: %w; --plain runs it in this one", err)
	}
	started := &launched{process: process}
	stopWatching := context.AfterFunc(ctx, func() { _ = process.In.Close() })
	defer stopWatching()
	_ = printJSON(process.In, s.launchOrder(stored)) // A process that has gone has no report.
	started.run, err = s.awaitStart(ctx, started)
	if err != nil {
		started.end()
		return nil, err
	}
	return started, nil
}

func (s *session) launchOrder(stored *journal.Run) launchOrder {
	o := s.options
	order := launchOrder{Yes: o.Yes, Detached: o.Detached, HasScreen: o.Confirm != nil}
	if stored != nil {
		order.Open = stored.ID
		return order
	}
	order.Source = o.Source
	order.Args = o.Args
	order.Iterations = o.Iterations
	order.Run = o.Run
	order.Base = o.Base
	order.Redo = o.Redo
	order.ForgetsFlags = o.Inherit == nil
	return order
}

// awaitStart puts the process's questions to the user, until it names its run.
func (s *session) awaitStart(ctx context.Context, started *launched) (run string, err error) {
	reports := json.NewDecoder(started.process.Out)
	for {
		var report launchReport
		err := reports.Decode(&report)
		switch {
		case ctx.Err() != nil:
			return "", context.Cause(ctx)
		case err != nil:
			return "", fmt.Errorf("the run's process ended as it started: see %s", crashLog(s.project))
		case report.Run != "":
			return report.Run, nil
		case report.Finished != "":
			return "", &loop.Finished{Message: report.Finished}
		case report.Failure != "":
			return "", errors.New(report.Failure)
		case report.Question != nil:
			yes, err := s.options.Confirm(ctx, report.Question.Title, report.Question.Detail)
			if err != nil {
				return "", err
			}
			started.reply(launchReply{Yes: yes})
		default:
			s.display.announce(report.Notice)
		}
	}
}
