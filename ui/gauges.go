package ui

import (
	"cmp"
	"fmt"
	"math"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
)

const gaugeGap = "   "

// drawGauges shows the selected task's figures and the run's, on one line or two.
func drawGauges(cv *canvas, run *runState, selectedTask string) []string {
	width := cv.size.width - 2
	task := run.Task(selectedTask)
	if task == nil || task.Iteration == 0 {
		task = run.atWork(selectedTask)
	}
	if task == nil {
		return []string{" " + runGauges(cv, run, width)}
	}
	ofTask := taskGauges(cv.theme, task, run.Run.Limits, width)
	switch {
	case cv.size.width >= 160:
		ofRun := runGauges(cv, run, width-look.Width(ofTask)-len(gaugeGap))
		return []string{" " + look.Spread(ofTask, ofRun, width)}
	case cv.size.height >= 20:
		return []string{" " + ofTask, " " + runGauges(cv, run, width)}
	}
	return []string{" " + ofTask}
}

// countGauge is a bar against a limit, or the bare figure where there is none.
func countGauge(theme *look.Theme, name string, used, limit int64, barWidth int) string {
	if limit <= 0 {
		return theme.Dim.On(name) + " " + look.Count(used)
	}
	figures := look.Count(used) + " / " + look.Count(limit)
	return theme.Gauge(name, figures, float64(used)/float64(limit), barWidth)
}

// taskGauges measures a task against its own limits, which the user may have raised above the run's.
func taskGauges(theme *look.Theme, task *event.Task, runLimits event.Limits, width int) string {
	limit := task.Limit(runLimits)
	barWidth := clamp((width-56)/3, 0, 14)
	iterations := "Iterations"
	if width < 48 {
		iterations = "Iter"
	}
	gauges := []string{
		countGauge(theme, "Tokens", task.Budget.Tokens, limit.Tokens, barWidth),
		countGauge(theme, iterations, int64(task.Budget.Iterations), int64(limit.Iterations), barWidth),
	}
	if task.Tokens.Incomplete {
		gauges[0] = theme.Dim.On("Tokens ") + look.Tokens(task.Tokens)
	}
	if task.Status == event.Running {
		gauges = append(gauges, theme.Gauge("Context", fmt.Sprintf("%.0f%%", task.Context*100), task.Context, barWidth))
	}
	gauges = append(gauges, theme.Dim.On(phrase.Billed(task.Tokens)))
	return look.Within(width, gaugeGap, gauges...)
}

func runGauges(cv *canvas, run *runState, width int) string {
	theme, limits := cv.theme, run.Run.Limits
	barWidth := clamp((width-56)/4, 0, 10)
	var parts []string
	if limits.RunTokens > 0 {
		parts = append(parts, countGauge(theme, "Run tokens", run.Budget.Tokens, limits.RunTokens, barWidth))
	} else {
		parts = append(parts, theme.Dim.On("Run ")+look.Tokens(run.Tokens)+theme.Dim.On(" tokens"))
	}
	parts = append(parts, moneyGauges(theme, run, barWidth)...)
	if limits.Timeout > 0 {
		sinceLastEvent := run.Elapsed(cv.now) - run.Worked
		spent := run.Budget.Time + sinceLastEvent
		figures := roughSpan(spent) + " / " + roughSpan(limits.Timeout)
		parts = append(parts, theme.Gauge("Time", figures, float64(spent)/float64(limits.Timeout), barWidth))
	}
	if limits.RunIterations > 0 {
		parts = append(parts, countGauge(theme, "Run iterations", int64(run.Budget.Iterations), int64(limits.RunIterations), barWidth))
	}
	parts = append(parts, theme.Dim.On(textIf(run.Tokens.Cached > 0, look.Count(run.Tokens.Cached)+" cached")))
	if _, toCome, known := run.Forecast(); known {
		parts = append(parts, theme.Dim.On("~"+look.Count(toCome)+" to come"))
	}
	return look.Within(width, separator(theme), parts...)
}

// moneyGauges are what Copilot has billed for the run, against its cap if it has one, and what the account has left.
func moneyGauges(theme *look.Theme, run *runState, barWidth int) []string {
	billed := phrase.Billed(run.Tokens)
	if limit := run.Run.Limits.Credits; limit > 0 {
		unit := cmp.Or(run.Tokens.Bill().Unit, run.Quota.Unit, event.Credits)
		figures := phrase.Amount(run.Budget.Billed) + " / " + phrase.Amount(limit)
		billed = theme.Gauge(capitalize(string(unit))+"s", figures, run.Budget.Billed/limit, barWidth)
	}
	quota := run.Quota
	if quota.Total == 0 {
		return []string{billed}
	}
	ink := theme.Dim
	if quota.Left <= (1-look.NearLimit)*quota.Total {
		ink = theme.Warn
	}
	return []string{billed, ink.On(fmt.Sprintf("%s left (%.0f%%)", phrase.Amount(math.Floor(quota.Left)), 100*quota.Left/quota.Total))}
}
