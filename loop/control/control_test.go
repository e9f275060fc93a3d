package control

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
)

// fakeRun is a run that the test plays. The methods that read its history panic.
type fakeRun struct {
	Run
	initial  event.State
	events   chan []event.Event
	commands chan event.Command
	watched  chan bool
}

func (r *fakeRun) Initial() event.State         { return r.initial }
func (r *fakeRun) Events() <-chan []event.Event { return r.events }
func (r *fakeRun) Send(command event.Command)   { r.commands <- command }
func (r *fakeRun) SetWatched(watched bool)      { r.watched <- watched }
func (*fakeRun) PlanFile() string               { return "PLAN.md" }
func (*fakeRun) Do(command event.Command) error { return fmt.Errorf("no %T now", command) }

// emit returns once the server has handed the bodies on.
func (r *fakeRun) emit(bodies ...event.Body) {
	var events []event.Event
	for _, body := range bodies {
		events = append(events, event.Event{Body: body})
	}
	r.events <- events
	r.events <- nil
}

type served struct {
	testing.TB
	*fakeRun
	server *Server
}

func serve(tb testing.TB, initial event.State, refusal error) served {
	tb.Helper()
	run := &fakeRun{initial: initial, events: make(chan []event.Event), commands: make(chan event.Command, 100), watched: make(chan bool, 1<<16)}
	socket, err := Listen()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(socket.Close)
	server := NewServer(run, socket, func(*net.UnixConn) error { return refusal })
	server.Start()
	return served{TB: tb, fakeRun: run, server: server}
}

func (s served) attach(wanted Subscription) (*Client, Snapshot) {
	s.Helper()
	client, err := Dial(s.Context(), s.server.socket.Path())
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(client.Close)
	snapshot, err := client.Subscribe(s.Context(), wanted)
	if err != nil {
		s.Fatal(err)
	}
	return client, snapshot
}

// drain reads a client's events to their end.
func drain(client *Client) (events []event.Event) {
	for batch := range client.Events() {
		events = append(events, batch...)
	}
	return events
}

func TestALateClientGetsTheStateAndTheFirstOneEveryEvent(t *testing.T) {
	s := serve(t, event.State{}, nil)
	s.emit(event.RunStarted{Run: "r"}, event.CheckStarted{Name: "go test"})
	late, snapshot := s.attach(Subscription{})
	first, start := s.attach(Subscription{FromStart: true})
	s.emit(event.Held{Reason: "paused"})
	close(s.events)

	looptest.Equal(t, snapshot.State.Run.Run+" "+snapshot.Checks[""][0]+" "+snapshot.PlanFile, "r go test PLAN.md")
	looptest.Equal(t, len(drain(late)), 1)
	looptest.Equal(t, start.State.Run.Run, "")
	looptest.Equal(t, len(drain(first)), 3)
	looptest.Equal(t, first.IsLost(), false)
}

func TestEveryCommandArrivesWholeAndInOrder(t *testing.T) {
	s := serve(t, event.State{}, nil)
	client, _ := s.attach(Subscription{})
	sent := append([]event.Command{event.Answer{ID: 1, Choice: 2, Text: "\xff", Unticked: []string{"lint"}}}, event.Commands...)
	for _, command := range sent {
		client.Send(command)
	}
	for _, command := range sent {
		if got := <-s.commands; !reflect.DeepEqual(got, command) {
			t.Fatalf("got %#v, want %#v", got, command)
		}
	}
	looptest.Equal(t, client.Do(t.Context(), event.Undo{}).Error(), "no event.Undo now")
}

func TestASlowClientHoldsNothingUpAndMissesNoChangeOfTheState(t *testing.T) {
	s := serve(t, event.State{}, nil)
	slow, snapshot := s.attach(Subscription{Watches: true})
	output := make([]event.Body, longestBacklog/2)
	for i := range output {
		output[i] = event.Text{Delta: "word"}
	}
	const rounds = 10
	for range rounds {
		s.emit(append(output, event.Used{Tokens: event.Tokens{Output: 1}})...)
	}
	close(s.events)

	events := drain(slow)
	told := 0
	for _, e := range events {
		snapshot.State.Apply(e)
		if notice, isNotice := e.Body.(event.Notice); isNotice && strings.Contains(notice.Text, "fell behind") {
			told++
		}
	}
	looptest.Equal(t, snapshot.State.Tokens.Output, rounds)
	looptest.Equal(t, told > 0 && len(events) < rounds*len(output)/2, true)
}

func TestARunIsWatchedUntilItsLastScreenHasGone(t *testing.T) {
	s := serve(t, event.State{}, nil)
	screen, _ := s.attach(Subscription{Watches: true})
	waiter, _ := s.attach(Subscription{})
	s.server.Unwatch()
	for range 2 {
		looptest.Equal(t, <-s.watched, true)
	}

	s.emit(event.RunEnded{})
	looptest.Equal(t, len(drain(waiter)), 1)
	screen.Close()
	looptest.Equal(t, <-s.watched, false)
}

func TestAPanicInAReadIsItsClientsError(t *testing.T) {
	client, _ := serve(t, event.State{}, nil).attach(Subscription{})
	_, err := client.Progress()
	looptest.Equal(t, strings.Contains(err.Error(), "a fault in Ralph itself"), true)
}

func TestARefusedConnectionReachesNothing(t *testing.T) {
	s := serve(t, event.State{}, errors.New("not you"))
	_, err := Dial(t.Context(), s.server.socket.Path())
	looptest.Equal(t, err.Error(), "not you")

	// A client need not greet first.
	rude, err := dialUngreeted(s.server.socket.Path())
	if err != nil {
		t.Fatal(err)
	}
	defer rude.Close()
	_, err = call[None](t.Context(), rude, "Send", Order{event.Approve{}})
	looptest.Equal(t, err != nil && len(s.commands) == 0, true)
}

func TestOnlyTheUserCanOpenTheSocketAndItGoesWithTheRun(t *testing.T) {
	s := serve(t, event.State{}, nil)
	folder := filepath.Dir(s.server.socket.Path())
	info, err := os.Stat(folder)
	if err != nil {
		t.Fatal(err)
	}
	// Windows has no such bits. There each user has a temporary folder of their own.
	looptest.Equal(t, runtime.GOOS == "windows" || info.Mode().Perm() == 0o700, true)
	close(s.events)
	s.server.Wait()
	_, err = os.Stat(folder)
	looptest.Equal(t, errors.Is(err, os.ErrNotExist), true)
	_, err = Dial(context.Background(), s.server.socket.Path())
	looptest.Equal(t, errors.Is(err, ErrLost), true)
}

func BenchmarkAttachingToARunOf5000Checkpoints(b *testing.B) {
	var state event.State
	for n := range 5000 {
		id := fmt.Sprint(n / 5)
		commit := fmt.Sprintf("%040d", n)
		state.Checkpoints = append(state.Checkpoints, event.Checkpoint{N: n + 1, Task: id, Commit: commit, Head: commit, Tip: commit, Subject: "ralph: task " + id, Time: time.Now()})
		if n%5 == 0 {
			state.Tasks = append(state.Tasks, event.Task{TaskSpec: event.TaskSpec{ID: id, Title: "Task " + id, Body: strings.Repeat("words ", 100)}})
		}
	}
	s := serve(b, state, nil)
	for b.Loop() {
		client, _ := s.attach(Subscription{})
		client.Close()
	}
}

func TestAClientDoesNotWaitForEverForAProcessThatIsSuspended(t *testing.T) {
	usual := greetingPatience
	greetingPatience = 10 * time.Millisecond
	defer func() { greetingPatience = usual }()
	unserved, err := Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer unserved.Close()
	_, err = Dial(t.Context(), unserved.Path())
	looptest.Equal(t, err, ErrSilent)
}
