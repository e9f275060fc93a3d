package ui

import (
	"image"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

const (
	minWidth, minHeight = 24, 7
	// narrowWidth is where two panes no longer fit side by side.
	narrowWidth = 76
	wheelLines  = 3
)

// stage is the terminal as a scene sees it.
type stage struct {
	t             *look.Theme
	width, height int
	now           time.Time
	scripted      bool
	zones         []zone // of the last frame; a later one lies over an earlier
	alert         string // Ralph's own words only, since they are handed to the desktop
}

// zone is a part of the frame that answers the mouse. Its rows count from its own top.
type zone struct {
	area  image.Rectangle
	click func(row int) tea.Cmd
	wheel func(by int)
}

func rect(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }

func (s *stage) narrow() bool { return s.width < narrowWidth }

func (s *stage) point(m tea.MouseMsg) tea.Cmd {
	if m.Action != tea.MouseActionPress {
		return nil
	}
	by := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[m.Button]
	for _, z := range slices.Backward(s.zones) {
		switch {
		case !image.Pt(m.X, m.Y).In(z.area):
		case by != 0 && z.wheel != nil:
			z.wheel(by)
			return nil
		case m.Button == tea.MouseButtonLeft && z.click != nil:
			return z.click(m.Y - z.area.Min.Y)
		}
	}
	return nil
}

// badge opens the top line. It says when the model is scripted, however narrow the window.
func (s *stage) badge() string {
	label := " scripted " + when(s.width >= 50, "model ")
	return look.Join(" ", s.t.Badge.On(" ralph "), s.t.Alert.On(when(s.scripted, label)))
}

// masthead is the top line.
func (s *stage) masthead(left, right string) string {
	return look.Spread(s.badge()+" "+left, right, s.width-1) + " "
}

// hint is a key in the footer.
type hint struct{ key, label string }

// footer is the bottom line: as many hints as fit, of which the last few always show. A click on one presses it.
func (s *stage) footer(hints []hint, always int, press func(tea.KeyMsg) tea.Cmd) string {
	size := func(h hint) int { return look.Width(h.key) + look.Width(h.label) + 3 }
	total := 0
	for _, h := range hints {
		total += size(h)
	}
	for i := len(hints) - always - 1; i >= 0 && total > s.width+1; i-- {
		total -= size(hints[i])
		hints = slices.Delete(hints, i, i+1)
	}
	line, x := "", 1
	for _, h := range hints {
		if k, ok := keyNamed(h.key); ok {
			s.zones = append(s.zones, zone{area: rect(x, s.height-1, size(h)-2, 1), click: func(int) tea.Cmd { return press(k) }})
		}
		line, x = line+" "+s.t.Title.On(h.key)+" "+s.t.Dim.On(h.label)+" ", x+size(h)
	}
	return look.Fit(line[:max(len(line)-1, 0)], s.width)
}

// keyNamed is the key that a hint stands for, unless it stands for several.
func keyNamed(name string) (tea.KeyMsg, bool) {
	if kind, ok := map[string]tea.KeyType{"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab}[name]; ok {
		return tea.KeyMsg{Type: kind}, true
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}, len(name) == 1
}

// window keeps a list's selection in view, moving as little as it can.
type window struct{ top int }

// over returns the range of the n rows to draw in so many lines.
func (w *window) over(n, selected, lines int) (from, to int) {
	if selected >= 0 {
		margin := min((lines-1)/2, 2)
		w.top = max(min(w.top, selected-margin), selected+margin-lines+1)
	}
	w.top = clamp(w.top, 0, n-lines)
	return w.top, min(w.top+max(lines, 0), n)
}

// clamp keeps n from low to high; low wins if they cross.
func clamp(n, low, high int) int { return max(min(n, high), low) }
