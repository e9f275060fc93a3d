package ui

import (
	"fmt"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/ui/pager"
)

const lockFileDiff = "diff --git a/go.sum b/go.sum\nindex 1a..2b 100644\n@@ -40,0 +41 @@\n+golang.org/x/time v0.5.0\n"

// showDiff gives a diff the whole screen, and returns a function that says where its current line is.
func (d *driver) showDiff(text string) (place func() pager.Place) {
	d.run.diff = text
	d.showPausedRun(View{})
	d.keys("f")
	c := d.front().(*cockpit)
	return func() pager.Place {
		d.View()
		return c.browser.pager().Current().Place
	}
}

func TestTheCurrentLineMovesAndFollowsASearch(t *testing.T) {
	d := newDriver(t)
	place := d.showDiff(sampleDiff)
	d.keys("J", "j", "j")
	assertEqual(t, place(), pager.Place{File: "limit/bucket.go", Old: 13})
	d.sees("limit/bucket.go:13")
	d.keys("/", "type clock", "enter")
	assertEqual(t, place(), pager.Place{File: "limit/clock.go", New: 3})
	d.keys("k")
	assertEqual(t, place(), pager.Place{File: "limit/clock.go", New: 2})
}

func TestEveryLineOfALongDiffCanBeReached(t *testing.T) {
	const lines = 20
	d := newDriver(t)
	d.resize(40, 10)
	tall := "+" + strings.Repeat("word ", 100) + "\n"
	place := d.showDiff("diff --git a/a b/a\n@@ -0,0 +1 @@\n" + strings.Repeat("+x\n", lines/2) + tall + strings.Repeat("+x\n", lines/2-1))
	reached := map[int]bool{}
	for range 3 * lines {
		d.keys("j")
		reached[place().New] = true
	}
	assertEqual(t, len(reached), lines+1)
}

func TestALockFileStartsFoldedAndASearchOpensIt(t *testing.T) {
	d := newDriver(t)
	d.showDiff(lockFileDiff)
	d.sees("▸ go.sum generated +1 −0")
	d.lacks("x/time")
	d.keys("/", "v0.5", "enter")
	d.sees("golang.org/x/time")
	d.keys("K", "enter")
	d.lacks("x/time")
}

func TestAFileStaysSeenUntilItChanges(t *testing.T) {
	const versioned = "diff --git a/a.go b/a.go\nindex 1a..%s\n@@ -1 +1 @@\n+first\n"
	d := newDriver(t)
	d.resize(120, 30)
	place := d.showDiff(fmt.Sprintf(versioned, "2b") + sampleDiff)
	d.keys("J", " ")
	assertEqual(t, place(), pager.Place{File: "limit/bucket.go"})
	d.keys("]")
	d.sees("Files · 1 of 3 seen", "✓ M a.go")
	d.lacks("first")

	d.run.diff = fmt.Sprintf(versioned, "3c") + sampleDiff
	d.keys("]", "g")
	d.sees("first")
	d.lacks("of 3 seen")
}

func TestMoreContextKeepsTheCurrentLine(t *testing.T) {
	d := newDriver(t)
	place := d.showDiff("diff --git a/a b/a\n@@ -50,0 +51 @@\n+new\n")
	d.keys("G")
	d.run.diff = "diff --git a/a b/a\n@@ -1,100 +1,101 @@\n" + strings.Repeat(" same\n", 50) + "+new\n" + strings.Repeat(" same\n", 50)
	d.run.scopes = nil
	d.keys("]", "W")
	assertEqual(t, d.run.scopes, []event.Scope{{Task: "3", Context: 10}, {Task: "3", Context: 10, IgnoreSpace: true}})
	assertEqual(t, place(), pager.Place{File: "a", New: 51})
	d.sees("whitespace hidden")
}

func TestAWideDiffIsSideBySideUnlessTheUserSaysOtherwise(t *testing.T) {
	d := newDriver(t)
	place := d.showDiff(sampleDiff)
	d.keys("/", "time.Now", "enter")
	d.resize(200, 40)
	assertEqual(t, place(), pager.Place{File: "limit/bucket.go", Old: 13, New: 13})
	d.keys("|")
	assertEqual(t, place(), pager.Place{File: "limit/bucket.go", Old: 13})
}

func TestTheWholeScreenGoesBackToTheReview(t *testing.T) {
	d := newDriver(t)
	d.showDiff(sampleDiff)
	d.lacks("Checkpoints")
	d.keys("esc")
	d.sees("Checkpoints", "Next: 4")
}

func TestALongSummaryIsFoldedMarkdownAndStaysOpen(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.emit("3", event.Claimed{Summary: "A **bucket**.\n\n- one\n- two\n- three\n- four"})
	d.sees("A bucket.", "• one", "3 more lines · enter opens")
	d.lacks("• four")
	d.keys("enter")
	d.emit("3", event.Noted{Note: "Fine."})
	d.sees("• four")
}

func TestARejectedTasksIterationsAgreeWithItsGauge(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.emit("3", event.TaskReopened{}, event.TaskStarted{}, event.IterationStarted{Iteration: 3})
	d.sees("1 iteration (3 in all)", " 1 / 10")
}

func TestARefusalIsSaidOnceAndNotAsTheUsers(t *testing.T) {
	const refusal = "Pushing is not allowed."
	d := newDriver(t)
	d.showRunMidway(View{})
	d.emit("3",
		event.ToolStarted{Call: "push", Tool: "bash", Summary: "git push"},
		event.Found{Finding: event.Finding{Kind: event.Refused, Text: refusal}},
		event.ToolFinished{Call: "push", Output: "The user rejected this tool call. User feedback: " + refusal},
	)
	assertEqual(t, strings.Count(d.text(), refusal), 1)
	d.lacks("user rejected")
}
