package ui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

// dialog is a box that takes the keys, over a scene or alone as a prompt.
// It reports what the user decided through a function that it was given.
type dialog interface {
	press(tea.KeyMsg) (closed bool)
	draw(dialogSpace) dialogView
}

// fetchingDialog is a dialog that shows something which has to be read in the background.
type fetchingDialog interface {
	// fetch is called after every message, and returns nil unless a read has to start.
	fetch() tea.Cmd
}

// dialogSpace is what a dialog is drawn with.
type dialogSpace struct {
	theme         *look.Theme
	width, height int
	now           time.Time
}

// dialogView is a dialog as it is drawn.
type dialogView struct {
	title string
	note  string   // on the box's bottom edge
	lines []string // with a margin of one cell at each side, where the selection's mark goes
	hints []hint
	// click selects what is on a line, and reports whether it was selected already. It may be nil.
	click func(line int) (again bool)
}

// dialogStack is a scene's open dialogs. The one on top is drawn, and takes the keys.
type dialogStack struct {
	dialogs []dialog
}

func (s *dialogStack) isEmpty() bool { return len(s.dialogs) == 0 }

func (s *dialogStack) push(d dialog) { s.dialogs = append(s.dialogs, d) }

func (s *dialogStack) clear() { s.dialogs = nil }

func (s *dialogStack) remove(d dialog) {
	s.dialogs = slices.DeleteFunc(s.dialogs, func(open dialog) bool { return open == d })
}

// top is nil when no dialog is open.
func (s *dialogStack) top() dialog {
	if s.isEmpty() {
		return nil
	}
	return s.dialogs[len(s.dialogs)-1]
}

// press gives a key to the dialog on top, which may open another as it closes.
func (s *dialogStack) press(key tea.KeyMsg) {
	top := s.top()
	if closed := top.press(key); closed {
		s.remove(top)
	}
}

func (s *dialogStack) fetch() tea.Cmd {
	if top, ok := s.top().(fetchingDialog); ok {
		return top.fetch()
	}
	return nil
}

// drawOver lays the top dialog over a scene's body, and returns the result with the dialog's footer.
// The mouse works by pressing keys, for which it uses press.
func (s *dialogStack) drawOver(cv *canvas, body []string, press func(tea.KeyMsg) tea.Cmd) []string {
	theme := cv.theme
	layout := layOutDialog(cv.size)
	view := s.top().draw(dialogSpace{theme: theme, width: layout.content.width, height: layout.content.height, now: cv.now})

	content := view.lines[:min(len(view.lines), layout.content.height)]
	padded := slices.Concat(make([]string, layout.padding), look.Indent(look.Space(layout.padding), content))
	frame := look.Box{Title: theme.Title.On(view.title), Note: view.note, Focused: true}
	box := theme.Box(frame, padded, layout.width, layout.boxHeight(len(content)))

	// What lies behind a dialog does not answer the mouse.
	cv.zones = nil
	cv.zones.add(mouseZone{
		area:  rect(0, 0, cv.size.width, cv.size.height),
		wheel: func(by int) { press(arrowKey(by)) },
	})
	cv.zones.add(mouseZone{
		area: layout.contentArea(cv.size, len(content)),
		click: func(line int) tea.Cmd {
			if view.click != nil && view.click(line) {
				return press(tea.KeyMsg{Type: tea.KeyEnter})
			}
			return nil
		},
	})
	return append(theme.Overlay(body, box, cv.size.width), cv.footer(view.hints, 1, press))
}

func arrowKey(by int) tea.KeyMsg {
	if by < 0 {
		return tea.KeyMsg{Type: tea.KeyUp}
	}
	return tea.KeyMsg{Type: tea.KeyDown}
}
