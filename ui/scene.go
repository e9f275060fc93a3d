package ui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// scene is what fills the screen: the spinner, a prompt, a proposed plan, or the cockpit.
type scene interface {
	press(tea.KeyMsg) tea.Cmd
	// sync is called after every message. It starts whatever background work the scene now needs.
	sync() tea.Cmd
	// draw returns exactly as many lines as the canvas is high.
	draw(*canvas) []string
	status() sceneStatus
}

// sceneStatus is what a scene asks of the model apart from its frame.
type sceneStatus struct {
	windowTitle string
	// redrawAfter is how soon the passing of time alone changes the frame, or 0 for never.
	redrawAfter time.Duration
}

var waitingForUser = sceneStatus{windowTitle: "ralph · waiting for you"}

// completion is how the model's goroutine tells another one that something is over.
// The other goroutine waits for signal, and may then read err.
type completion struct {
	signal   chan struct{}
	err      error
	finished bool
}

func newCompletion() *completion { return &completion{signal: make(chan struct{})} }

// finish records the outcome. Only the first call counts.
func (c *completion) finish(err error) {
	if c.finished {
		return
	}
	c.err = err
	c.finished = true
	close(c.signal)
}
