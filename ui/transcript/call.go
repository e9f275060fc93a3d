package transcript

import (
	"cmp"
	"regexp"
	"strings"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
	"ralph/ui/pager"
)

const (
	// previewLines is how many lines of output show while a call is closed, if it is running or has failed.
	previewLines = 3
	// maxOutputBytes bounds what opening one call has to draw.
	maxOutputBytes = 64 << 10
)

// call is a tool call or a check: one line that opens to its output.
type call struct {
	block          pager.Block // its text is textBeforeOutput and then the output, so that a search finds both
	name, summary  string
	result         string // painted; "" while it runs
	reason         string // why a check was stopped
	failed, isDiff bool
}

func (c *call) textBeforeOutput() string { return c.name + " " + c.summary + "\n" }

func (c *call) output() string { return strings.TrimPrefix(c.block.Text, c.textBeforeOutput()) }

// checkID keeps the names of checks apart from the ids of tool calls.
func checkID(name string) string { return "check " + name }

// trackCall follows tool calls and checks, and reports whether the event was about one.
func (l *Log) trackCall(body event.Body) bool {
	switch body := body.(type) {
	case event.ToolStarted:
		l.setSpeaker(body.Role)
		l.runningCalls[body.Call] = l.addCall(body.Tool, body.Summary)
	case event.ToolOutput:
		l.setOutput(l.runningCalls[body.Call], body.Output)
	case event.ToolFinished:
		l.finishTool(body)
	case event.CheckStarted:
		summary := look.Join(": ", body.Name, strings.TrimPrefix(body.Command, body.Name))
		l.runningCalls[checkID(body.Name)] = l.addCall("check", summary)
	case event.CheckOutput:
		l.setOutput(l.runningCalls[checkID(body.Name)], body.Output)
	case event.CheckFinished:
		l.finishCheck(body)
	case event.CheckStopped:
		l.stopCheck(body)
	case event.Trace:
		firstLine, _, _ := strings.Cut(body.Text, "\n")
		c := l.addCall(body.Kind, firstLine)
		c.result = " " // A trace has no result, but must not show as running.
		l.setOutput(c, body.Text)
	default:
		return false
	}
	return true
}

func (l *Log) finishTool(finished event.ToolFinished) {
	c := l.runningCalls[finished.Call]
	if c == nil {
		return
	}
	delete(l.runningCalls, finished.Call)
	theme := l.theme
	took := theme.Dim.On(look.Span(finished.Took))
	switch {
	case l.refusals.Explain(finished):
		c.result = theme.Warn.On("refused")
		finished.Output = ""
	case !finished.OK:
		c.result = theme.Bad.On("✗ ") + took
	case finished.Diff:
		c.result = theme.Lines(finished.Added, finished.Removed)
	default:
		c.result = theme.Good.On("✓ ") + took
	}
	c.failed = !finished.OK
	c.isDiff = finished.Diff
	l.setOutput(c, finished.Output)
}

func (l *Log) finishCheck(finished event.CheckFinished) {
	c := l.runningCalls[checkID(finished.Name)]
	if c == nil {
		// A result that is reused has no start.
		c = l.addCall("check", finished.Name)
	}
	delete(l.runningCalls, checkID(finished.Name))
	c.result = l.theme.Outcome(finished.Shown()) + " " + l.theme.CheckNote(finished)
	c.failed = !finished.OK()
	l.setOutput(c, finished.Output)
}

func (l *Log) stopCheck(stopped event.CheckStopped) {
	c := l.runningCalls[checkID(stopped.Name)]
	if c == nil {
		return
	}
	delete(l.runningCalls, checkID(stopped.Name))
	c.result = l.theme.Dim.On("stopped")
	c.reason = stopped.Reason
	c.block.Redraw()
}

func (l *Log) addCall(name, summary string) *call {
	theme := l.theme
	c := &call{name: name, summary: summary}
	c.block = pager.Block{
		Text:  c.textBeforeOutput(),
		Gap:   l.lastKind != callBlock,
		Stop:  true,
		Opens: true,
		Draw:  func(width int) []string { return c.draw(theme, width) },
	}
	l.addBlock(callBlock, &c.block)
	return c
}

// setOutput takes a nil call for one whose start the log has not seen.
func (l *Log) setOutput(c *call, output string) {
	if c == nil {
		return
	}
	if len(output) > maxOutputBytes {
		start := output[:maxOutputBytes/2]
		end := output[len(output)-maxOutputBytes/2:]
		output = strings.ToValidUTF8(start+"\n⋯ the middle is left out ⋯\n"+end, "")
	}
	l.setText(&c.block, c.textBeforeOutput()+output)
}

// stopRunningCalls closes the calls that were running when their iteration ended.
func (l *Log) stopRunningCalls() {
	for _, c := range l.runningCalls {
		c.result = l.theme.Dim.On("stopped")
		c.block.Redraw()
	}
	clear(l.runningCalls)
}

func (c *call) draw(theme *look.Theme, width int) []string {
	arrow := "▸ "
	if c.block.Open {
		arrow = "▾ "
	}
	result := c.result
	if result == "" {
		result = theme.Accent.On("running")
	}
	title := theme.Dim.On(arrow) + theme.Info.On(c.name) + look.Space(5-len(c.name)) + " " + c.summary
	lines := []string{look.Spread(title, result, width)}

	bar := theme.Faint.On("  │ ")
	if c.reason != "" {
		lines = append(lines, look.Hang("  ", theme.Dim, c.reason, width)...)
	}
	if !c.block.Open {
		for _, line := range c.preview() {
			lines = append(lines, look.Cut(bar+theme.Dim.On(line), width))
		}
		return lines
	}
	if summaryIsCut := look.Width(title)+look.Width(result) >= width; summaryIsCut {
		lines = append(lines, look.Verbatim(bar, "", c.summary, width)...)
	}
	return append(lines, c.drawOutput(theme, bar, width)...)
}

// startOfFailure is how test runners and compilers begin to say what went wrong.
var startOfFailure = regexp.MustCompile(`(?im)^.*(\bfail(ed|ure)?\b|error\b|\bpanic\b|not ok|[✖✗✕]|:\d+:\d+:)`)

// preview is the few lines of output that tell most: where a failure begins, or else the last.
// A call that went well has none.
func (c *call) preview() []string {
	output := strings.Trim(c.output(), "\n")
	wentWell := c.result != "" && !c.failed
	if output == "" || wentWell {
		return nil
	}
	if c.failed {
		if at := startOfFailure.FindStringIndex(output); at != nil {
			lines := strings.SplitN(output[at[0]:], "\n", previewLines+1)
			return lines[:min(len(lines), previewLines)]
		}
	}
	lines := strings.Split(output, "\n")
	return lines[max(len(lines)-previewLines, 0):]
}

func (c *call) drawOutput(theme *look.Theme, bar string, width int) []string {
	output := strings.Trim(c.output(), "\n")
	if output == "" {
		return []string{bar + theme.Dim.On("no output")}
	}
	var lines []string
	if c.isDiff {
		files := diff.Parse(output)
		for _, file := range files {
			// The call's own line names the file, unless there is more to say than its name.
			if len(files) > 1 || file.Status == "renamed" || file.Status == "deleted" {
				lines = append(lines, diff.Row(theme, file, width))
			}
			if file.From != "" {
				lines = append(lines, look.Hang("    from ", theme.Dim, file.From, width)...)
			}
			// Bare hunks name no file, and the colours go by its name.
			file.Path = cmp.Or(file.Path, c.summary)
			lines = append(lines, diff.Draw(theme, file, width)...)
		}
	}
	if lines == nil {
		return look.Verbatim(bar, "", output, width)
	}
	return lines
}
