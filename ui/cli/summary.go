package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/muesli/termenv"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/proc"
	"ralph/ui/look"
)

// glyph is the screen's own sign for a status.
func glyph(s event.Status) string {
	sign, _ := uncoloured().Status(s)
	return sign
}

var uncoloured = sync.OnceValue(func() *look.Theme { return look.New(termenv.Ascii, true) })

func statusWord(t *event.Task) string {
	if t.Status == event.Done && t.Ending.Unverified {
		return "done, unverified"
	}
	return string(t.Status)
}

func limitsText(l event.Limits) string {
	parts := []string{phrase.Count(l.Iterations, "iteration") + " and " + look.Count(l.Tokens) + " tokens a task"}
	for _, limit := range []struct {
		length time.Duration
		of     string
	}{{l.IterationTimeout, "an iteration"}, {l.StallTimeout, "of silence"}, {l.CheckTimeout, "a check"}, {l.Timeout, "in all"}} {
		if limit.length > 0 {
			parts = append(parts, strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(limit.length.String())+" "+limit.of)
		}
	}
	if l.RunIterations > 0 {
		parts = append(parts, fmt.Sprintf("%d iterations in all", l.RunIterations))
	}
	if l.RunTokens > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens in all", l.RunTokens))
	}
	if l.Credits > 0 {
		parts = append(parts, phrase.Amount(l.Credits)+" credits or premium requests in all")
	}
	return strings.Join(parts, ", ")
}

func totals(s *event.State) string {
	text := fmt.Sprintf("%d of %d tasks done on %s, in %s and %s tokens", s.Count(event.Done), len(s.Tasks), s.Run.Branch, look.Span(s.Worked), look.Tokens(s.Tokens))
	if s.Tokens.Cached > 0 {
		text += " (and " + look.Count(s.Tokens.Cached) + " from the cache)"
	}
	if billed := phrase.Billed(s.Tokens); billed != "" {
		text += ", for " + billed
	}
	if waiting := s.Count(event.WaitsForYes); waiting > 0 {
		text += fmt.Sprintf("; %d waiting", waiting)
	}
	return text + "."
}

func costText(spent event.Tokens) string {
	return look.Join(" and ", phrase.Billed(spent), look.Tokens(spent)+" tokens")
}

// summary is what stays in the terminal after a run: how it ended, what needs the user, and the next step.
func summary(repo *gitops.Repo, s *event.State) string {
	ending := fmt.Sprintf("\n%s %s\n%s\n", tick(s.End.Exit == event.ExitDone), sentence(s.End.Reason), totals(s))
	return event.Printable(ending + userNotes(s) + "Next: " + nextStep(repo, s) + "\n")
}

// userNotes are the things about a run that the user should look at, one to a line.
func userNotes(s *event.State) string {
	var b strings.Builder
	for i := range s.Tasks {
		for _, note := range notesForUser(&s.Tasks[i]) {
			fmt.Fprintf(&b, "  %s\n", note)
		}
	}
	for _, note := range gapNotes(s) {
		fmt.Fprintf(&b, "  %s\n", note)
	}
	return b.String()
}

// notesForUser are the things about a task that the user should look at.
func notesForUser(t *event.Task) []string {
	var notes []string
	isUnverified := t.Status == event.Done && t.Ending.Unverified
	if t.Status == event.Failed || t.Status == event.Blocked || t.Status == event.WaitsForYes || isUnverified {
		line := fmt.Sprintf("%s task %d %s: %s", glyph(t.Status), t.Number, statusWord(t), t.Title)
		notes = append(notes, withDetail(line, t.Ending.Reason))
	}
	if t.Status != event.Done {
		return notes
	}
	for _, criterion := range t.ForPerson() {
		notes = append(notes, fmt.Sprintf("? task %d is for you to judge: %s", t.Number, criterion))
	}
	if unjudged := t.Unjudged(); len(unjudged) > 0 {
		notes = append(notes, withDetail(fmt.Sprintf("? task %d has criteria that were not judged", t.Number), strings.Join(unjudged, "\n")))
	}
	if t.Proof.Result == event.Unproven {
		notes = append(notes, fmt.Sprintf("~ task %d is %s", t.Number, phrase.Proof(t.Proof)))
	}
	for _, f := range t.Findings {
		if f.Kind == event.Suspect || f.Kind == event.LeftOut {
			notes = append(notes, fmt.Sprintf("! task %d, %s: %s", t.Number, f.Kind, f.Text))
		}
	}
	return notes
}

func sentence(text string) string {
	if text == "" {
		return ""
	}
	return phrase.Sentence(strings.ToUpper(text[:1]) + text[1:])
}

func nextStep(repo *gitops.Repo, s *event.State) string {
	red := slices.IndexFunc(s.Checks, func(c event.CheckFinished) bool { return !c.OK() })
	waiting := tasksWhere(s, waitsForYes)
	failed := tasksWhere(s, hasFailed)
	drift := loop.DriftOf(repo, s)
	// From another branch, a command without the flag may mean another run.
	which := runFlag(s.Run.Branch)
	if repo.CurrentBranch() == s.Run.Branch {
		which = ""
	}
	goOn := "`ralph run" + which + "`"
	switch {
	case s.End.Exit == event.ExitUnfinished && len(waiting) > 0:
		return fmt.Sprintf("`ralph status%s` shows what task %d deletes, and `ralph approve %[2]d%[1]s` lands it.", which, waiting[0].Number)
	case s.End.Exit == event.ExitUnfinished && s.Checkout.Obstacle != "":
		return "once nothing is in its way, " + goOn + " brings the branch up to date."
	case s.End.Exit == event.ExitUnfinished && len(failed) > 0:
		const advice = "`ralph log %d%s` shows why it failed, and `ralph retry %[1]d --note TEXT%[2]s` works on it alone. %[3]s goes on with all that is not done."
		return fmt.Sprintf(advice, failed[0].Number, which, goOn)
	case s.End.Exit == event.ExitUnfinished && red >= 0 && s.Count(event.Done, event.Skipped) == len(s.Tasks):
		return fmt.Sprintf("`ralph script %s` shows why the check fails. Mend that, and %s checks again.", proc.Quote(s.Checks[red].Name), goOn)
	case s.End.Exit != event.ExitDone:
		return goOn + " goes on from here, and `ralph rollback" + which + "` goes back."
	case s.Published.PullRequest != "":
		return "review " + s.Published.PullRequest
	case s.Run.NoCommit:
		return "the work is in the work tree, uncommitted: look at it with `git status`."
	case drift.Tip == "":
		return fmt.Sprintf("look at the work with `git log -p %.7s..%s`.", s.Run.Base, proc.Quote(s.Run.Branch))
	}
	return stepToMerge(s, drift)
}
