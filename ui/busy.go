package ui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/transcript"
)

// busy is the scene between prompts: a spinner, and under it whatever has been emitted.
type busy struct {
	*stage
	exit
	text     string
	log      *transcript.Log
	tokens   int64
	worked   bool // a model has been at work since the last prompt
	quit     func()
	stopping bool
}

func newBusy(s *stage, quit func()) *busy {
	return &busy{stage: s, exit: newExit(), text: "Starting", log: transcript.New(s.t), quit: quit}
}

func (b *busy) add(e event.Event) {
	if used, ok := e.Body.(event.Used); ok {
		b.tokens, b.worked = b.tokens+used.Tokens.Counted(), true
	}
	b.log.Add(e)
}

func (b *busy) settle() tea.Cmd      { return nil }
func (b *busy) pulse() time.Duration { return time.Second / 10 }
func (b *busy) title() string        { return "ralph" }

func (b *busy) press(k tea.KeyMsg) tea.Cmd {
	switch name := k.String(); name {
	case "q", "ctrl+c":
		b.stopping = true
		b.quit()
	case "enter":
		b.log.Activate()
	default:
		scroll(b.log.Pager, stride(name, b.height-4))
	}
	return nil
}

func (b *busy) view() []string {
	t, height, text, hints := b.t, b.height-2, b.text, []hint{{"q", "quit"}}
	if b.stopping {
		text = "Stopping"
	}
	var body []string
	if len(b.log.Blocks()) == 0 {
		lines := look.Hang(t.Spinner(b.now)+" ", "", text, b.width-4)
		margin := look.Space((b.width - look.Width(lines[0])) / 2)
		if len(lines) > 1 {
			margin = "  "
		}
		body = look.Fill(append(make([]string, max(height-len(lines), 0)/2), look.Indent(margin, lines)...), b.width, height)
	} else {
		box := look.Box{Title: t.Spinner(b.now) + " " + t.Bold.On(text), Focused: true}
		body = b.pagerBox(box, b.log.Pager, rect(0, 1, b.width, height), func() {})
		hints = slices.Insert(hints, 0, hint{"↑↓", "scroll"})
	}
	spent := ""
	if b.tokens > 0 {
		spent = t.Dim.On(look.Count(b.tokens) + " tokens")
	}
	return slices.Concat([]string{b.masthead("", spent)}, body, []string{b.footer(hints, 1, b.press)})
}
