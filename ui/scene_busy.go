package ui

import (
	"image"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/transcript"
)

const spinnerStep = time.Second / 10

// busyScene is shown between prompts: a spinner, and under it whatever has been emitted.
type busyScene struct {
	text          string
	log           *transcript.Log
	tokens        int64
	plannerWorked bool // a model has been at work since the last prompt
	stopping      bool
	quit          func()
}

func newBusyScene(theme *look.Theme, quit func()) *busyScene {
	return &busyScene{text: "Starting", log: transcript.New(theme), quit: quit}
}

func (s *busyScene) add(e event.Event) {
	if used, ok := e.Body.(event.Used); ok {
		s.tokens += used.Tokens.Counted()
		s.plannerWorked = true
	}
	s.log.Add(e)
}

func (s *busyScene) sync() tea.Cmd { return nil }

func (s *busyScene) status() sceneStatus {
	return sceneStatus{windowTitle: "ralph", redrawAfter: spinnerStep}
}

func (s *busyScene) press(key tea.KeyMsg) tea.Cmd {
	switch name := key.String(); name {
	case "q", "ctrl+c":
		s.stopping = true
		s.quit()
	case "enter":
		s.log.Activate()
	default:
		scrollPager(s.log.Pager, name)
	}
	return nil
}

func (s *busyScene) draw(cv *canvas) []string {
	text := s.text
	if s.stopping {
		text = "Stopping"
	}
	spinner := cv.theme.Spinner(cv.now) + " "
	area := cv.size.body(0)

	var body []string
	var hints []hint
	if len(s.log.Blocks()) == 0 {
		body = centre(look.Hang(spinner, "", text, area.Dx()-4), area)
	} else {
		box := look.Box{Title: spinner + cv.theme.Bold.On(text), Focused: true}
		body = cv.pagerBox(box, s.log.Pager, area)
		hints = append(hints, hint{"↑↓", "scroll"})
	}
	hints = append(hints, hint{"q", "quit"})

	spent := textIf(s.tokens > 0, cv.theme.Dim.On(tokenCount(s.tokens)))
	return slices.Concat([]string{cv.header("", spent)}, body, []string{cv.footer(hints, 1, s.press)})
}

// centre fills an area with lines in its middle. Text that has wrapped stays at the left.
func centre(lines []string, area image.Rectangle) []string {
	margin := "  "
	if len(lines) == 1 {
		margin = look.Space((area.Dx() - look.Width(lines[0])) / 2)
	}
	above := make([]string, max(area.Dy()-len(lines), 0)/2)
	return look.Fill(slices.Concat(above, look.Indent(margin, lines)), area.Dx(), area.Dy())
}
