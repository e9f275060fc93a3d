package ui

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func assertPanicError(t *testing.T, err error) {
	t.Helper()
	if _, ok := errors.AsType[*panicError](err); !ok || !strings.Contains(err.Error(), "goroutine") {
		t.Fatalf("want a panic with its stack, got %v", err)
	}
}

// faultyModel panics at one place.
type faultyModel struct{ place string }

type startedMsg struct{}

func (m faultyModel) reach(place string) {
	if place == m.place {
		panic("out of order in " + place)
	}
}

func (m faultyModel) command(place string) tea.Cmd {
	return func() tea.Msg {
		m.reach(place)
		return nil
	}
}

func (m faultyModel) Init() tea.Cmd {
	m.reach("Init")
	return tea.Batch(m.command("a command of Init"), func() tea.Msg { return startedMsg{} })
}

func (m faultyModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, ok := msg.(startedMsg); !ok {
		return m, nil
	}
	m.reach("Update")
	if m.place == "an editor" {
		return m, runExternal(func(console) error { panic("out of order in an editor") }, func(error) {})
	}
	nested := tea.Batch(m.command("nowhere"), m.command("a batch in a batch"))
	return m, tea.Batch(m.command("a command of Update"), nested)
}

func (m faultyModel) View() string {
	m.reach("View")
	return ""
}

func TestAPanicAnywhereIsCaughtAndClosesTheProgramInTheOrdinaryWay(t *testing.T) {
	for _, place := range []string{"Init", "Update", "View", "a command of Init", "a command of Update", "a batch in a batch", "an editor"} {
		t.Run(place, func(t *testing.T) {
			guard := &panicGuard{model: faultyModel{place: place}}
			program := tea.NewProgram(guard, tea.WithInput(strings.NewReader("")), tea.WithOutput(io.Discard), tea.WithoutSignalHandler())
			guard.quit = program.Quit
			_, err := program.Run()
			assertNoError(t, err)
			assertPanicError(t, guard.caught())
			assertEqual(t, strings.Contains(guard.caught().Error(), "out of order in "+place), true)
		})
	}
}

func TestAPanicWhileAnswersAreSavedComesBackAsAnError(t *testing.T) {
	d := newDriver(t)
	result := errorOf(ask(d, func(ctx context.Context, s *Screen) ([]string, error) {
		return s.Interview(ctx, sampleQuestions, nil, func([]string) { panic("out of order") })
	}))
	d.keys("enter", "enter", "enter")
	assertPanicError(t, result())
}
