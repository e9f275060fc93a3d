package transcript

import (
	"regexp"
	"strings"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
	"ralph/ui/pager"
)

const (
	// glimpse is how many lines of output show while a call is closed, if it is running or has failed.
	glimpse = 3
	// outputKept bounds what opening one call has to draw.
	outputKept = 64 << 10
)

// call is a tool call or a check: one line that opens to its output.
// The block's text is the name and summary, then a newline and the output.
type call struct {
	pager.Block
	name, summary string
	result        string // painted; "" while it runs
	failed, diff  bool
}

func (c *call) output() string { return c.Text[len(c.name)+len(c.summary)+2:] }

// track follows tool calls and checks, and reports whether the event was about one.
func (l *Log) track(body event.Body) bool {
	t := l.theme
	switch b := body.(type) {
	case event.ToolStarted:
		l.speaks(b.Role)
		l.calls[b.Call] = l.row(b.Tool, b.Summary)
	case event.ToolOutput:
		l.output(l.calls[b.Call], b.Output)
	case event.ToolFinished:
		c := l.calls[b.Call]
		if c == nil {
			break
		}
		delete(l.calls, b.Call)
		c.result, c.failed, c.diff = t.Good.On("✓ ")+t.Dim.On(look.Span(b.Took)), !b.OK, b.Diff
		if !b.OK {
			c.result = t.Bad.On("✗ ") + t.Dim.On(look.Span(b.Took))
		} else if b.Diff {
			c.result = t.Lines(b.Added, b.Removed)
		}
		l.output(c, b.Output)
	case event.CheckStarted:
		l.calls["check "+b.Name] = l.row("check", look.Join(": ", b.Name, strings.TrimPrefix(b.Command, b.Name)))
	case event.CheckOutput:
		l.output(l.calls["check "+b.Name], b.Output)
	case event.CheckFinished:
		c := l.calls["check "+b.Name]
		if c == nil {
			c = l.row("check", b.Name)
		}
		delete(l.calls, "check "+b.Name)
		c.result, c.failed = t.Outcome(b.Outcome)+" "+t.CheckNote(b), !b.OK()
		l.output(c, b.Output)
	case event.Trace:
		first, _, _ := strings.Cut(b.Text, "\n")
		c := l.row(b.Kind, first)
		c.result = " "
		l.output(c, b.Text)
	default:
		return false
	}
	return true
}

func (l *Log) row(name, summary string) *call {
	t, c := l.theme, &call{name: name, summary: summary}
	c.Block = pager.Block{Text: name + " " + summary + "\n", Gap: !l.inRows, Stop: true, Opens: true}
	c.Draw = func(width int) []string { return c.draw(t, width) }
	l.append(&c.Block)
	l.inRows = true
	return c
}

func (l *Log) output(c *call, output string) {
	if c == nil {
		return
	}
	if len(output) > outputKept {
		const half = outputKept / 2
		output = strings.ToValidUTF8(output[:half]+"\n⋯ the middle is left out ⋯\n"+output[len(output)-half:], "")
	}
	l.setText(&c.Block, c.name+" "+c.summary+"\n"+output)
}

// abandon closes the calls that were running when their iteration ended.
func (l *Log) abandon() {
	for _, c := range l.calls {
		c.result = l.theme.Dim.On("stopped")
		c.Redraw()
	}
	clear(l.calls)
}

func (c *call) draw(t *look.Theme, width int) []string {
	arrow, result, output := "▸ ", c.result, strings.Trim(c.output(), "\n")
	if c.Open {
		arrow = "▾ "
	}
	if result == "" {
		result = t.Accent.On("running")
	}
	left := t.Dim.On(arrow) + t.Info.On(c.name) + look.Space(5-len(c.name)) + " " + c.summary
	lines, bar := []string{look.Spread(left, result, width)}, t.Faint.On("  │ ")
	if c.Open && look.Width(left)+look.Width(result) >= width {
		lines = append(lines, look.Verbatim(bar, "", c.summary, width)...)
	}
	switch {
	case c.Open && output == "":
		return append(lines, bar+t.Dim.On("no output"))
	case c.Open:
		return append(lines, c.opened(t, output, bar, width)...)
	case output != "" && (c.result == "" || c.failed):
		for _, line := range c.glimpsed(output) {
			lines = append(lines, look.Cut(bar+t.Dim.On(line), width))
		}
	}
	return lines
}

// trouble is how test runners and compilers begin to say what went wrong.
var trouble = regexp.MustCompile(`(?im)^.*(\bfail(ed|ure)?\b|error\b|\bpanic\b|not ok|[✖✗✕]|:\d+:\d+:)`)

// glimpsed is the few lines of output that tell most: where a failure begins, or else the last.
func (c *call) glimpsed(output string) []string {
	if c.failed {
		if at := trouble.FindStringIndex(output); at != nil {
			lines := strings.SplitN(output[at[0]:], "\n", glimpse+1)
			return lines[:min(len(lines), glimpse)]
		}
	}
	lines := strings.Split(output, "\n")
	return lines[max(len(lines)-glimpse, 0):]
}

func (c *call) opened(t *look.Theme, output, bar string, width int) (lines []string) {
	if c.diff {
		for _, f := range diff.Parse(output) {
			lines = append(lines, diff.Draw(t, f.Lines, width)...)
		}
	}
	if lines == nil {
		return look.Verbatim(bar, "", output, width)
	}
	return lines
}
