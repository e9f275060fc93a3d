package look

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Count is a number of tokens in a few characters: 950, 41.2k, 412k, 1M.
func Count(n int64) string {
	value, prefix := humanize.ComputeSI(float64(n))
	if value >= 100 {
		return humanize.FtoaWithDigits(value, 0) + prefix
	}
	return humanize.FtoaWithDigits(value, 1) + prefix
}

// Span is a length of time, as exact as a person wants it: 0.4s, 12s, 3m 05s, 42m, 2h 10m.
func Span(d time.Duration) string {
	s := int(max(d, 0).Seconds())
	switch {
	case d > 0 && d < time.Second:
		return fmt.Sprintf("%.1fs", max(d.Seconds(), 0.1))
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 600 && s%60 != 0:
		return fmt.Sprintf("%dm %02ds", s/60, s%60)
	case s < 3600:
		return fmt.Sprintf("%dm", s/60)
	case s%3600 < 60:
		return fmt.Sprintf("%dh", s/3600)
	}
	return fmt.Sprintf("%dh %02dm", s/3600, s%3600/60)
}

// Lines shows how many lines were added and removed.
func (t *Theme) Lines(added, removed int) string {
	return t.Good.On("+"+Count(int64(added))) + " " + t.Bad.On("−"+Count(int64(removed)))
}

// Bar is a bar of width cells, filled to a fraction. The two parts differ in weight as well as in colour.
func (t *Theme) Bar(ink Ink, fraction float64, width int) string {
	width = max(width, 0)
	filled := int(math.Ceil(fraction * float64(width)))
	filled = min(max(filled, 0), width)
	return ink.On(strings.Repeat("━", filled)) + t.Faint.On(strings.Repeat("─", width-filled))
}

// NearLimit is where a gauge starts to warn.
const NearLimit = 0.8

// Gauge shows how much of a limit is used, with a bar of width cells.
func (t *Theme) Gauge(label, figures string, fraction float64, width int) string {
	bar := t.Accent
	if fraction >= NearLimit {
		bar = t.Warn
		if fraction >= 1 {
			bar = t.Bad
		}
		figures = bar.On(figures + " !")
	}
	return Join(" ", t.Dim.On(label), t.Bar(bar, fraction, width), figures)
}
