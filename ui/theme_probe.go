package ui

import (
	"fmt"
	"io"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	backgroundQuery       = "\x1b]11;?\x1b\\"
	backgroundReplyPrefix = "11;rgb"
)

// themeProbeTimeout is how long a terminal that does not answer holds up all but the spinner.
var themeProbeTimeout = 300 * time.Millisecond

// themeProbe asks the terminal whether its background is dark, without holding up the first frame.
// Bubble Tea knows no such reply, and hands it over as keys: alt+], some text, then alt+\ or the bell.
type themeProbe struct {
	terminal io.Writer
	onAnswer func(dark bool)
	done     *completion // finished by the reply or the timeout, whichever comes first

	inReply  bool
	reply    string
	answered bool
}

func newThemeProbe(terminal io.Writer, onAnswer func(dark bool)) *themeProbe {
	return &themeProbe{terminal: terminal, onAnswer: onAnswer, done: newCompletion()}
}

// ask sends the query, and returns the command that gives up waiting.
func (p *themeProbe) ask() tea.Cmd {
	fmt.Fprint(p.terminal, backgroundQuery)
	giveUp := resultMsg(func() tea.Cmd {
		p.done.finish(nil)
		return nil
	})
	return tea.Tick(themeProbeTimeout, func(time.Time) tea.Msg { return giveUp })
}

// consume reports whether a key is part of the reply. A reply that comes too late is of
// no use, but its letters must still not be taken for keys.
func (p *themeProbe) consume(key tea.KeyMsg) bool {
	name := key.String()
	switch {
	case p.answered:
		return false
	case !p.inReply:
		p.inReply = name == "alt+]"
		p.reply = ""
	case name == `alt+\` || name == "ctrl+g":
		p.endReply()
	default:
		p.reply += name
		p.inReply = key.Type == tea.KeyRunes && mayBeBackgroundReply(p.reply)
	}
	return p.inReply
}

func (p *themeProbe) endReply() {
	if dark, ok := parseBackground(p.reply); ok && !p.done.finished {
		p.onAnswer(dark)
	}
	p.answered = true
	p.done.finish(nil)
}

func mayBeBackgroundReply(start string) bool {
	return strings.HasPrefix(start, backgroundReplyPrefix) || strings.HasPrefix(backgroundReplyPrefix, start)
}

// parseBackground reads a reply such as 11;rgb:1e1e/1e1e/2e2e. The first digit of each part is enough.
func parseBackground(reply string) (dark, ok bool) {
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
	red, green, blue := levels[0], levels[1], levels[2]
	brightness := (3*red + 6*green + blue) / 10
	return brightness < 8, true
}
