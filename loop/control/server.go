package control

import (
	"context"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"sync"
	"time"

	"ralph/loop/event"
)

// Socket is where a run will take connections. They queue until it is served.
type Socket struct{ listener *net.UnixListener }

// Listen makes a socket in a folder that only the user can enter. That is not in the
// repository, since the systems allow a socket's path about a hundred bytes.
func Listen() (*Socket, error) {
	const longestParent = 70
	parent := os.TempDir()
	if len(parent) > longestParent {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "ralph-run-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for the run's socket: %w; set TMPDIR to one that you can write to", err)
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, "socket")})
	if err != nil {
		_ = os.Remove(dir) // It is empty, and in the temporary folder.
		return nil, fmt.Errorf("make the run's socket: %w", err)
	}
	return &Socket{listener: listener}, nil
}

// Path is what Dial takes.
func (s *Socket) Path() string { return s.listener.Addr().String() }

// Close removes the socket. Connections that were accepted stay.
func (s *Socket) Close() {
	// Either fails only if it is done already.
	_ = s.listener.Close()
	_ = os.Remove(filepath.Dir(s.Path()))
}

// Server serves one run.
type Server struct {
	run    Run
	hub    *hub
	socket *Socket
	admit  func(*net.UnixConn) error

	serving sync.WaitGroup // the loop that accepts, and each connection
	closed  chan struct{}  // closed with the run
}

// NewServer returns the server of a run. admit says why a connection is refused. The run counts as watched until Unwatch.
func NewServer(run Run, socket *Socket, admit func(*net.UnixConn) error) *Server {
	return &Server{run: run, hub: newHub(run.Initial(), run.SetWatched), socket: socket, admit: admit, closed: make(chan struct{})}
}

// Log returns every event of the run, for a reader in this process. It is called before Start, and only once.
func (s *Server) Log() <-chan []event.Event {
	all := s.hub.claimFirst()
	batches := make(chan []event.Event)
	go func() {
		defer close(batches)
		for last := false; !last; {
			batch := s.hub.next(all)
			batches <- batch.Events
			last = batch.Last
		}
	}()
	return batches
}

// Start serves in the background, until the run is closed.
func (s *Server) Start() {
	go func() {
		defer close(s.closed)
		for events := range s.run.Events() {
			s.hub.publish(events)
		}
		s.hub.close()
	}()
	s.serving.Go(func() {
		for {
			conn, err := s.socket.listener.AcceptUnix()
			if err != nil {
				return
			}
			s.serving.Go(func() { s.serve(conn) })
		}
	})
}

// Unwatch lets the run close after its end, unless a client watches it. It is called once.
func (s *Server) Unwatch() { s.hub.unwatch() }

// Wait returns once the run is closed, and its clients have had a moment to read its last events.
func (s *Server) Wait() {
	<-s.closed
	s.socket.Close()
	allLeft := make(chan struct{})
	go func() {
		s.serving.Wait()
		close(allLeft)
	}()
	select {
	case <-allLeft:
	case <-time.After(time.Second):
	}
}

func (s *Server) serve(conn *net.UnixConn) {
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	client := &service{ctx: ctx, run: s.run, hub: s.hub}
	server := rpc.NewServer()
	// The methods of both types are fit for net/rpc, so neither registration fails.
	if reason := s.admit(conn); reason != nil {
		_ = server.RegisterName(serviceName, &refusal{reason: reason})
	} else {
		_ = server.RegisterName(serviceName, client)
	}
	server.ServeConn(watchedConn{UnixConn: conn, onEnd: hangUp})
}

// watchedConn tells when the client has gone. net/rpc itself would wait for the calls that are under way.
type watchedConn struct {
	*net.UnixConn
	onEnd func()
}

func (c watchedConn) Read(p []byte) (int, error) {
	n, err := c.UnixConn.Read(p)
	if err != nil {
		c.onEnd()
	}
	return n, err
}
