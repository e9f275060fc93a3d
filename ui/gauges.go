package ui

import (
	"fmt"

	"ralph/loop/event"
	"ralph/ui/look"
)

const gaugeGap = "   "

// gauges are the selected task's figures and the run's, on one line or two.
func (c *cockpit) gauges() []string {
	width, t := c.width-2, c.selected()
	if t == nil || t.Iteration == 0 {
		t = c.atWork()
	}
	run := c.runGauges(width)
	if t == nil {
		return []string{" " + run}
	}
	task := c.taskGauges(t, width)
	switch {
	case c.width >= 160:
		return []string{" " + look.Spread(task, c.runGauges(width-look.Width(task)-len(gaugeGap)), width)}
	case c.height >= 20:
		return []string{" " + task, " " + run}
	}
	return []string{" " + task}
}

// gauge is a bar against a limit, or the bare figure where there is none.
func (c *cockpit) gauge(name string, used, limit int64, bar int) string {
	if limit <= 0 {
		return c.t.Dim.On(name) + " " + look.Count(used)
	}
	return c.t.Gauge(name, look.Count(used)+" / "+look.Count(limit), float64(used)/float64(limit), bar)
}

func (c *cockpit) taskGauges(t *event.Task, width int) string {
	limits, bar, iterations := c.state.Run.Limits, clamp((width-56)/3, 0, 14), "Iterations"
	if width < 48 {
		iterations = "Iter"
	}
	return look.Within(width, gaugeGap,
		c.gauge("Tokens", t.Budget.Tokens, limits.Tokens, bar),
		c.gauge(iterations, int64(t.Budget.Iterations), int64(limits.Iterations), bar),
		when(t.Status == event.Running, c.t.Gauge("Context", fmt.Sprintf("%.0f%%", t.Context*100), t.Context, bar)))
}

func (c *cockpit) runGauges(width int) string {
	s, t := &c.state, c.t
	limits, bar, dot := s.Run.Limits, clamp((width-56)/4, 0, 10), t.Faint.On(" · ")
	parts := []string{t.Dim.On("Run ") + look.Count(s.Tokens.Counted()) + t.Dim.On(" tokens")}
	if limits.RunTokens > 0 {
		parts[0] = c.gauge("Run tokens", s.Budget.Tokens, limits.RunTokens, bar)
	}
	if limits.Timeout > 0 {
		spent := s.Budget.Time + s.Elapsed(c.now) - s.Worked
		parts = append(parts, t.Gauge("Time", rough(spent)+" / "+rough(limits.Timeout), float64(spent)/float64(limits.Timeout), bar))
	}
	if limits.RunIterations > 0 {
		parts = append(parts, c.gauge("Run iterations", int64(s.Budget.Iterations), int64(limits.RunIterations), bar))
	}
	_, toCome, known := s.Forecast()
	return look.Within(width, dot, append(parts, t.Dim.On(spentBeside(s.Tokens)), t.Dim.On(when(known, "~"+look.Count(toCome)+" to come")))...)
}

// spentBeside is what the limits do not count: cached tokens, and Copilot's own cost figure.
func spentBeside(t event.Tokens) string {
	return look.Join(" · ", when(t.Cached > 0, look.Count(t.Cached)+" cached"), when(t.Cost > 0, fmt.Sprintf("%.2f credits", t.Cost)))
}
