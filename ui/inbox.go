package ui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	framesPerSecond = 60
	frameTime       = time.Second / framesPerSecond
	// maxEventsPerFrame bounds the work between two keys when output floods in.
	maxEventsPerFrame = 1000
	inboxCapacity     = 256
)

// request is a change that another goroutine asks the model to make.
type request struct {
	events int // how many of a run's events it carries, as a measure of its cost
	apply  func(*model)
}

// requestsMsg brings a frame's worth of requests to Update.
type requestsMsg []request

// inbox carries requests from other goroutines to the model, in order and without dropping any.
type inbox struct {
	requests chan request
	closed   chan struct{} // closed once the screen is gone, so that no sender waits for it
}

func newInbox() *inbox {
	return &inbox{requests: make(chan request, inboxCapacity), closed: make(chan struct{})}
}

func (in *inbox) close() { close(in.closed) }

func (in *inbox) post(apply func(*model)) { in.postEvents(0, apply) }

func (in *inbox) postEvents(events int, apply func(*model)) {
	select {
	case in.requests <- request{events: events, apply: apply}:
	case <-in.closed:
	}
}

// receive waits for the next requests. It is a tea.Cmd.
func (in *inbox) receive() tea.Msg {
	select {
	case first := <-in.requests:
		batch := requestsMsg{first}
		events := first.events
		for events < maxEventsPerFrame && len(in.requests) > 0 {
			next := <-in.requests
			batch = append(batch, next)
			events += next.events
		}
		return batch
	case <-in.closed:
		return nil
	}
}

// receiveAfter is the command that follows a batch. While output streams it lets a frame's
// worth gather first, so that the screen is not drawn for every word, unless the inbox is filling up.
func (in *inbox) receiveAfter(batch requestsMsg) tea.Cmd {
	streaming := batch[len(batch)-1].events > 0
	if !streaming || len(in.requests) >= inboxCapacity/2 {
		return in.receive
	}
	return func() tea.Msg {
		time.Sleep(frameTime)
		return in.receive()
	}
}
