package ui

import (
	"fmt"
	"runtime/debug"

	tea "github.com/charmbracelet/bubbletea"
)

// safety catches a panic of the model, and closes the screen in the ordinary way. Bubble Tea
// would print the stack on the screen that it is leaving, and not wait for its own goroutines.
type safety struct {
	*model
	quit  func()
	fault error
}

// crash is a panic, as an error and as the message that brings one in from the background.
type crash struct{ error }

func crashOf(recovered any) crash {
	return crash{fmt.Errorf("panic: %v\n\n%s", recovered, debug.Stack())}
}

func (s *safety) fall(c crash) {
	s.fault = c.error
	go s.quit()
}

func (s *safety) catch() {
	if r := recover(); r != nil {
		s.fall(crashOf(r))
	}
}

func (s *safety) Update(msg tea.Msg) (self tea.Model, cmd tea.Cmd) {
	self = s
	defer s.catch()
	if c, crashed := msg.(crash); crashed {
		s.fall(c)
	} else if s.fault == nil {
		_, cmd = s.model.Update(msg)
	}
	return self, cmd
}

func (s *safety) View() string {
	defer s.catch()
	if s.fault != nil {
		return ""
	}
	return s.model.View()
}
