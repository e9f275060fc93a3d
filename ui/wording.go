package ui

import (
	"fmt"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
)

// textIf is text if the condition holds, and otherwise "", which look.Join and a page leave out.
func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// separator goes between facts on one line.
func separator(theme *look.Theme) string { return theme.Faint.On(" · ") }

// taskName is how a task is called on the screen.
func taskName(task *event.Task) string { return fmt.Sprintf("%d %s", task.Number, task.Title) }

// paddedNumber is n, as wide as the largest number of its list.
func paddedNumber(n, largest int) string {
	return fmt.Sprintf("%*d", len(strconv.Itoa(largest)), n)
}

// errorSentence is an error as it is shown.
func errorSentence(err error) string { return capitalize(event.Printable(err.Error())) }

func capitalize(text string) string {
	if text == "" {
		return ""
	}
	first, length := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[length:]
}

// roughSpan is a length of time to the minute, or below that to the second.
func roughSpan(d time.Duration) string {
	if d >= time.Minute {
		return look.Span(d.Truncate(time.Minute))
	}
	return look.Span(d.Truncate(time.Second))
}

func timeLeft(deadline, now time.Time) string {
	return look.Span(deadline.Sub(now).Round(time.Second))
}

func tokenCount(tokens int64) string { return look.Count(tokens) + " tokens" }

// uncountedSpend is what a count of tokens leaves out: what Copilot has billed, and the cached tokens.
func uncountedSpend(tokens event.Tokens) string {
	cached := textIf(tokens.Cached > 0, look.Count(tokens.Cached)+" cached")
	return look.Join(" · ", phrase.Billed(tokens), cached)
}
