package ui

import (
	"io"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func TestThisBubbleTeaHasTheTickerThatThePacerTurns(t *testing.T) {
	m := newModel(darkDesk(t).t, nil)
	defer close(m.closed)
	m.pacer.program = tea.NewProgram(m, tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutSignalHandler())
	go m.pacer.program.Quit()
	_, err := m.pacer.program.Run()
	must(t, err)
	if m.pacer.ticker() == nil {
		t.Fatal("the renderer has no ticker by that name")
	}
}
