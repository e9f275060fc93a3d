package transcript

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"ralph/loop/event"
	"ralph/ui/look"
)

var theme = look.New(termenv.TrueColor, true)

func events(bodies ...event.Body) (all []event.Event) {
	for i, b := range bodies {
		all = append(all, event.Event{Time: time.Unix(int64(i+1), 0), Body: b})
	}
	return all
}

func logOf(all []event.Event) *Log {
	l := New(theme)
	for _, e := range all {
		l.Add(e)
	}
	return l
}

func shownText(l *Log) string {
	l.Resize(42, 1000)
	return look.Bare(strings.Join(l.View(), "\n"))
}

func assertCounts(t *testing.T, l *Log, want map[string]int) {
	t.Helper()
	for part, n := range want {
		if got := strings.Count(shownText(l), part); got != n {
			t.Errorf("%q is there %d times, not %d:\n%s", part, got, n, shownText(l))
		}
	}
}

func TestMarkdownReadsTheSameHoweverItIsCutIntoDeltas(t *testing.T) {
	const markdown = "# Plan\n\nFirst **this**.\n\n```go\na := 1\n\n# no heading\n```\n\n- one\n  - inner\n- two\n"
	whole := logOf(events(event.Text{Delta: markdown}))
	streamed := New(theme)
	for _, r := range markdown {
		streamed.Add(event.Event{Body: event.Text{Delta: string(r)}})
		shownText(streamed)
	}
	if shownText(streamed) != shownText(whole) {
		t.Errorf("streamed:\n%s\nwhole:\n%s", shownText(streamed), shownText(whole))
	}
	assertCounts(t, whole, map[string]int{"# no heading": 1, "**": 0, "```": 0})
}

func TestALongCodeBlockStaysCodeInEveryPart(t *testing.T) {
	l := logOf(events(event.Text{Delta: "```\n" + strings.Repeat("# **kept**\n", 400) + "```\n"}))
	if len(l.Blocks()) < 2 {
		t.Error("it is rendered as one piece")
	}
	assertCounts(t, l, map[string]int{"# **kept**": 400})
}

func TestARunningOrFailedCallShowsAPreviewAndAGoodOneNothing(t *testing.T) {
	all := events(event.ToolStarted{Call: "1", Tool: "bash", Summary: "make"}, event.ToolOutput{Call: "1", Output: "l1\nl2\nl3\nl4\n"})
	l := logOf(all)
	assertCounts(t, l, map[string]int{"running": 1, "l1": 0, "l4": 1})
	l.Add(event.Event{Body: event.ToolFinished{Call: "1", OK: true, Output: "l4"}})
	assertCounts(t, l, map[string]int{"✓": 1, "l4": 0})

	l = logOf(all)
	l.Add(event.Event{Body: event.ToolFinished{Call: "1", Output: "no rule"}})
	assertCounts(t, l, map[string]int{"✗": 1, "no rule": 1})
}

func TestAFailedCheckShowsWhereItsTroubleBegins(t *testing.T) {
	l := logOf(events(event.CheckFinished{Name: "test", Outcome: event.CheckFailed, Output: "> node --test\nok 1\nnot ok 2 - rounds\ngot 1\nwant 2\ntook 3"}))
	assertCounts(t, l, map[string]int{"node --test": 0, "not ok 2": 1, "want 2": 1, "took 3": 0})
}

func TestACallIsNotLeftRunningAfterItsIteration(t *testing.T) {
	l := logOf(events(event.ToolStarted{Call: "1", Tool: "bash"}, event.IterationEnded{Outcome: "It timed out."}))
	assertCounts(t, l, map[string]int{"running": 0, "stopped": 1})
}

func TestTheReviewerIsToldApartFromTheAgent(t *testing.T) {
	l := logOf(events(event.IterationStarted{Iteration: 1}, event.Text{Role: event.Executor, Delta: "Done."},
		event.Text{Role: event.Reviewer, Delta: "Hm"}, event.Text{Role: event.Reviewer, Delta: "m."}, event.Text{Role: event.Executor, Delta: "Oh."}))
	assertCounts(t, l, map[string]int{"Reviewer ─": 1, "Agent ─": 1, "Hmm.": 1})
}

func TestEndlessOutputTakesBoundedMemory(t *testing.T) {
	for name, delta := range map[string]string{"paragraphs": strings.Repeat("word ", 50) + "\n\n", "one line": strings.Repeat("x", 250)} {
		l := New(theme)
		held := 0
		for range 4 * maxBytesFollowing / len(delta) {
			l.Add(event.Event{Body: event.Text{Delta: delta}})
		}
		for _, b := range l.Blocks() {
			held += len(b.Text)
		}
		if held > maxBytesFollowing || !l.Partial {
			t.Errorf("%s: it holds %d bytes, and Partial is %v", name, held, l.Partial)
		}
	}
}

func TestOneHugeDeltaIsNeverRenderedInOnePiece(t *testing.T) {
	const size = 100 * longLine
	held := 0
	for _, b := range logOf(events(event.Text{Delta: strings.Repeat("限 ", size/4)})).Blocks() {
		held += len(b.Text)
		if len(b.Text) > 2*longLine {
			t.Fatalf("a block has %d bytes", len(b.Text))
		}
	}
	if held != size {
		t.Errorf("%d bytes are left of %d", held, size)
	}
}

func TestEarlierOutputJoinsWithoutAGapOrARepeat(t *testing.T) {
	var bodies []event.Body
	want := map[string]int{}
	for n := range 6 {
		notice := fmt.Sprint("n", n)
		bodies = append(bodies, event.Notice{Text: notice})
		want[notice] = 1
	}
	all := events(bodies...)

	joinedLate := logOf(all[3:])
	joinedLate.Prepend(Read(theme, all, joinedLate.Since()))
	assertCounts(t, joinedLate, want)

	diskAhead := New(theme)
	diskAhead.Prepend(Read(theme, all[:5], diskAhead.Since()))
	for _, e := range all[3:] {
		diskAhead.Add(e)
	}
	assertCounts(t, diskAhead, want)
}

func TestARaisedBudgetNamesOnlyTheLimitThatRose(t *testing.T) {
	l := logOf(events(event.BudgetRaised{Limit: event.Budget{Tokens: 1_500_000}}, event.BudgetRaised{Limit: event.Budget{Iterations: 12}}))
	assertCounts(t, l, map[string]int{"may now use 1.5M tokens": 1, "may now use 12 iterations": 1, " and ": 0})
}
