package cli

import (
	"context"
	"errors"
	"fmt"
	"net"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/control"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/proc"
)

// hostedRun is a run that this process has, and serves to any terminal.
type hostedRun struct {
	*loop.Run
	server *control.Server
}

// host starts the session's plan, or opens a stored run if that is not nil. The caller starts the server.
func (s *session) host(ctx context.Context, stored *journal.Run) (*hostedRun, error) {
	socket, err := control.Listen()
	if err != nil {
		return nil, err
	}
	s.options.Socket = socket.Path()
	var run *loop.Run
	if stored == nil {
		s.agent.start()
		run, err = loop.Start(ctx, s.options)
	} else {
		run, err = loop.Open(s.options, *stored)
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	admit := func(conn *net.UnixConn) error { return admitOnlyTheUser(s.project.repo, conn) }
	return &hostedRun{Run: run, server: control.NewServer(run, socket, admit)}, nil
}

var errWorker = errors.New("a run takes no commands from what its agent or its checks have started: type this in a terminal of your own")

func admitOnlyTheUser(repo *gitops.Repo, conn *net.UnixConn) error {
	var tags []string
	for _, holder := range loop.Store(repo).Holders() {
		tags = append(tags, holder.Tag)
	}
	isWorker, err := proc.IsWorker(conn, tags)
	switch {
	case err != nil:
		return fmt.Errorf("the run cannot tell who is asking (%w): type this in a terminal beside the one that started it", err)
	case isWorker:
		return errWorker
	}
	return nil
}

// stopOn passes the user's signals on to a run, until the function that it returns is called.
func stopOn(ctx context.Context, hurry <-chan struct{}, send func(event.Command)) (done func()) {
	stopWatching := context.AfterFunc(ctx, func() { send(event.Stop{}) })
	returned := make(chan struct{})
	go func() {
		select {
		case <-hurry:
			send(event.Stop{Now: true})
		case <-returned:
		}
	}()
	return func() {
		stopWatching()
		close(returned)
	}
}

// dial connects to a live run.
func dial(ctx context.Context, holder journal.Holder) (*control.Client, error) {
	if holder.Version != buildID() {
		return nil, fmt.Errorf("the run is live under another version of Ralph (%s, and this is %s): use that one, "+
			"or end its process, %d, which saves the work first, and go on with `ralph run --run %s`", holder.Version, buildID(), holder.PID, holder.Run)
	}
	client, err := control.Dial(ctx, holder.Socket)
	if errors.Is(err, control.ErrLost) {
		return nil, fmt.Errorf("%w, so it may just have ended: `ralph status --run %s` shows how it stands", err, holder.Run)
	}
	if errors.Is(err, control.ErrSilent) {
		const advice = "it may be asking something in the terminal that started it, or be suspended, and then `fg` there or `kill -CONT %d` wakes it"
		return nil, fmt.Errorf("%w: "+advice, err, holder.PID)
	}
	return client, err
}

// refuseWorkers is for a command that decides something without a live run to ask. It asks those of the repository who this process is.
// A run knows only its own hooks, so one yes is enough.
func refuseWorkers(ctx context.Context, repo *gitops.Repo) error {
	var refusal error
	for _, holder := range loop.Store(repo).Holders() {
		client, err := dial(ctx, holder)
		if err == nil {
			client.Close()
			return nil
		}
		// The error has crossed the socket as text.
		if err.Error() == errWorker.Error() {
			refusal = errWorker
		}
		// A run that is silent may be the one whose agent is asking.
		if refusal == nil && errors.Is(err, control.ErrSilent) {
			refusal = fmt.Errorf("the live run %s has to say who is asking, and %w", holder.Run, err)
		}
	}
	return refusal
}
