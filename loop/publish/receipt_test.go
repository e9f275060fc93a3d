package publish

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"ralph/loop/event"
	"ralph/plan/github"
)

// finishedRun has so many finished issues, with the text wherever a plan or a model can put one.
func finishedRun(issues int, text string) *event.State {
	s := &event.State{Run: event.RunStarted{Run: "run", Plan: text, Branch: workBranch, Format: "github"}, End: &event.RunEnded{Reason: text}}
	for n := 1; n <= issues; n++ {
		id := strconv.Itoa(n)
		s.Checkpoints = append(s.Checkpoints, event.Checkpoint{N: n, Kind: event.AtTask, Task: id})
		s.Tasks = append(s.Tasks, event.Task{
			TaskSpec: event.TaskSpec{ID: id, Title: text, Criteria: []string{text, text + "too"}},
			Status:   event.Done, Iteration: 2, Summary: text, Tokens: event.Tokens{Input: 1000, Output: 200, Cached: 5000},
			Checks:   []event.CheckFinished{{Name: text, Outcome: event.CheckPassed}},
			Proof:    event.Proof{Result: event.Proven, Tests: []string{text}},
			Findings: []event.Finding{{Kind: event.Suspect, Text: text}},
			Verdict:  &event.Verdict{Pass: true, Notes: text, Criteria: []event.Judgement{{Criterion: text, Result: event.Met, Evidence: text}, {Criterion: text + "too", Result: event.NotJudged}}},
		})
	}
	return s
}

func TestTheReceiptAccountsForEachTask(t *testing.T) {
	s := finishedRun(2, "x")
	s.Tasks[1].Ending.Unverified = true
	contains(t, Receipt(s), "2 of 2 tasks done", "#2 x (done, unverified)", "Closes #1\nCloses #2\n", `### ✅ #1 x (done)

- **The agent's summary:** x
- **Checks:** `+"`x`"+` passed
- **Proof:** proven: without the change, these fail: x
- **Review:** Passed. x
- **Guard, suspect:** x
- **Criteria:**
  - ✅ Met: x (x)
  - ▫️ Not judged: xtoo
- **Cost:** 2 iterations, 1,200 tokens (and 5,000 cached)
`)
}

func TestASummaryKeepsItsParagraphsListsAndCode(t *testing.T) {
	s := finishedRun(1, "x")
	s.Tasks[0].Summary = "## Limits\n\nEach key has a **bucket**.\n\n- `Take` refills <it>\n  1. first\n\n```go\nb := New(a[0])\n```"
	contains(t, Receipt(s), "- **The agent's summary:**\n  > **Limits**\n  >\n  > Each key has a **bucket**.\n  >\n"+
		"  > - `Take` refills &lt;it>\n  >   1. first\n  >\n  > ```go\n  > b := New(a[0])\n  > ```\n- **Checks:**")
}

func TestAHugeReceiptFitsAndStillClosesEveryIssue(t *testing.T) {
	for _, issues := range []int{10, 100, 3000} {
		s := finishedRun(issues, strings.Repeat("語*", 600))
		theirs := strings.Repeat("w", 10_000)
		for _, body := range []string{Receipt(s), withReceipt(theirs, s)} {
			equal(t, len(body) <= github.BodyLimit, true)
			equal(t, len(closedBy(body)), issues)
			contains(t, body, "size limit")
		}
	}
}

func TestNoTextCanMentionCloseLinkOrLoad(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"@writer", "@", "#77", "#", "77", "GH-77", "\nCloses #77\n", "owner/repo#77", "https://example.com/issues/77", "www.example.com", "&#64;writer", "&commat;", "writer",
		"![a](//example.com)", "[a]: b", "<img src=a>", "`", "``", "```", `\`, "\n", " ", "|", "\x1b[31m", receiptEnd,
		"\n```\n", "\n~~~\n", "\n- ", "\n    - ", "\n# ", "**", "a|b\n-|-\n", "\t",
	})
	live := regexp.MustCompile(`(?i)@\w|#77|gh-\d|://|\x1b`)
	element := regexp.MustCompile(`<a |<img|<table`)
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
	rapid.Check(t, func(t *rapid.T) {
		s := finishedRun(1, strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "text"), ""))
		body := Receipt(s)
		var page bytes.Buffer
		if err := markdown.Convert([]byte(body), &page); err != nil {
			t.Fatal(err)
		}
		const ownMarks = 2
		switch {
		case live.MatchString(html.UnescapeString(page.String()) + pullTitle(s)):
			t.Fatalf("there is a mention or a link in:\n%s\n%s", pullTitle(s), &page)
		case element.Match(page.Bytes()), strings.Count(page.String(), "raw HTML omitted") != ownMarks:
			t.Fatalf("the text became markup in:\n%s", &page)
		case fmt.Sprint(closedBy(body)) != "[1]":
			t.Fatalf("it closes %v, want [1]:\n%s", closedBy(body), body)
		}
	})
}
