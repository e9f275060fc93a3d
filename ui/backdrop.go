package ui

import (
	"fmt"
	"io"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/hush"
)

func init() { hush.End() }

const (
	backdropQuery = "\x1b]11;?\x1b\\"
	backdropReply = "11;rgb"
)

// backdropPatience is how long a terminal that does not answer holds up all but the spinner.
var backdropPatience = 300 * time.Millisecond

// backdrop asks the terminal whether it is dark, without holding up the first frame.
// Bubble Tea knows no such reply, and hands it over as keys: alt+], some text, then alt+\ or the bell.
type backdrop struct {
	terminal io.Writer
	then     func(dark bool)
	// settled is closed once the theme changes no more, which lets other goroutines read it.
	settled exit

	answered, hearing bool
	heard             string
}

func (b *backdrop) ask() tea.Cmd {
	fmt.Fprint(b.terminal, backdropQuery)
	return tea.Tick(backdropPatience, func(time.Time) tea.Msg {
		return result(func() tea.Cmd {
			b.settled.finish(nil)
			return nil
		})
	})
}

// hears reports whether a key is part of the reply. A late reply is of no use, but must still press nothing.
func (b *backdrop) hears(k tea.KeyMsg) bool {
	switch name := k.String(); {
	case b.answered:
		return false
	case !b.hearing:
		b.hearing, b.heard = name == "alt+]", ""
	case name == `alt+\` || name == "ctrl+g":
		if dark, ok := isDark(b.heard); ok && !b.settled.over {
			b.then(dark)
		}
		b.answered = true
		b.settled.finish(nil)
	default:
		b.heard += name
		b.hearing = k.Type == tea.KeyRunes && (strings.HasPrefix(b.heard, backdropReply) || strings.HasPrefix(backdropReply, b.heard))
	}
	return b.hearing
}

// isDark reads a reply such as 11;rgb:1e1e/1e1e/2e2e. The first digit of each part is enough.
func isDark(reply string) (dark, ok bool) {
	_, colour, _ := strings.Cut(reply, ":")
	var levels []int
	for part := range strings.SplitSeq(colour, "/") {
		var level int
		if _, err := fmt.Sscanf(part, "%1x", &level); err == nil {
			levels = append(levels, level)
		}
	}
	if len(levels) < 3 {
		return false, false
	}
	return (3*levels[0]+6*levels[1]+levels[2])/10 < 8, true
}
