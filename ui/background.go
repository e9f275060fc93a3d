package ui

import tea "github.com/charmbracelet/bubbletea"

// resultMsg is what is left to do in Update once background work has ended.
type resultMsg func() tea.Cmd

// inBackground does slow work away from Update, and has Update call then with what it gave.
// Only then may change the screen's state.
func inBackground[T any](work func() (T, error), then func(T, error)) tea.Cmd {
	return func() tea.Msg {
		value, err := work()
		return resultMsg(func() tea.Cmd {
			then(value, err)
			return nil
		})
	}
}
