// Package phrase puts counts, lists and long text into the few words that a message has room for.
// It imports only loop/event.
package phrase

import (
	"fmt"
	"strings"

	"ralph/loop/event"
)

// Count puts a number before a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List names the first few of some files, and counts the rest.
func List(paths []string) string {
	const named = 5
	if len(paths) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:named], ", "), len(paths)-named)
	}
	return strings.Join(paths, ", ")
}

// Line makes text one printable line of at most so many characters. It cuts between words where that loses little.
func Line(text string, length int) string {
	words := strings.Fields(event.Printable(text))
	line := []rune(strings.Join(words, " "))
	if len(line) <= length {
		return string(line)
	}
	cut := string(line[:length-1])
	if lastSpace := strings.LastIndexByte(cut, ' '); lastSpace > len(cut)/2 {
		cut = cut[:lastSpace]
	}
	return cut + "…"
}

// Proof is a proof's result and what that rests on. It is "" for a task that has made no claim.
func Proof(p event.Proof) string {
	switch {
	case p.Result == "":
		return ""
	case p.Result == event.NoProof:
		return "none: " + p.Reason
	case p.Result == event.Unproven:
		return "unproven: the tests in " + List(p.Tests) + " pass without the change too"
	case p.DoesNotCompile:
		return "proven, but only in that the tests do not compile without the change"
	case len(p.Tests) == 0:
		return "proven: the tests fail without the change"
	}
	return "proven: without the change, these fail: " + List(p.Tests)
}

// BranchReview is what the review of a whole branch has found, with a line for each gap.
func BranchReview(review event.BranchReviewed) string {
	lines := []string{review.Notes}
	for _, task := range review.FollowUps {
		lines = append(lines, "follow-up: "+task.Title)
	}
	for _, gap := range review.Gaps {
		lines = append(lines, "left to you: "+gap.Title)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
