package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

// promptScene is a dialog on an empty screen. The dialog finishes done when it has its
// answer, and closing it without one is quitting.
type promptScene struct {
	dialogs  dialogStack
	quitKeys []string
	done     *completion
}

// newPromptScene takes the keys that quit besides Ctrl+C.
func newPromptScene(d dialog, done *completion, quitKeys ...string) *promptScene {
	s := &promptScene{done: done, quitKeys: slices.Concat(quitKeys, []string{"ctrl+c"})}
	s.dialogs.push(d)
	return s
}

func (s *promptScene) sync() tea.Cmd { return s.dialogs.fetch() }

func (s *promptScene) status() sceneStatus { return waitingForUser }

func (s *promptScene) press(key tea.KeyMsg) tea.Cmd {
	if slices.Contains(s.quitKeys, key.String()) {
		s.dialogs.clear()
	} else {
		s.dialogs.press(key)
	}
	if s.dialogs.isEmpty() {
		s.done.finish(ErrQuit)
	}
	return nil
}

func (s *promptScene) draw(cv *canvas) []string {
	area := cv.size.body(0)
	blank := look.Fill(nil, area.Dx(), area.Dy())
	return append([]string{cv.header("", "")}, s.dialogs.drawOver(cv, blank, s.press)...)
}
