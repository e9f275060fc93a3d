package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/scorecard"
	"ralph/ui/look"
)

// modelReport is a model's record in `ralph status --history --json`. Scripts read it, so a field stays once it is here.
type modelReport struct {
	Model        string        `json:"model"`
	Tried        int           `json:"tried"`
	Finished     int           `json:"finished"`
	AtFirstClaim int           `json:"atFirstClaim"`
	Tokens       event.Tokens  `json:"tokens"`
	Took         time.Duration `json:"tookNs"`
	// PerFinished is all that it has spent, divided by the tasks that it has finished. It is nil if there are none.
	PerFinished *spendReport `json:"perFinished,omitempty"`
}

type spendReport struct {
	Tokens event.Tokens  `json:"tokens"`
	Took   time.Duration `json:"tookNs"`
}

func compareModels(repo *gitops.Repo) ([]modelReport, error) {
	runs, err := loop.Store(repo).Runs()
	if err != nil {
		return nil, err
	}
	scores, err := scorecard.Of(runs)
	var reports []modelReport
	for _, score := range scores {
		reports = append(reports, modelReport{
			Model: score.Model, Tried: score.Tried, Finished: score.Finished, AtFirstClaim: score.AtFirstClaim,
			Tokens: score.Spent, Took: score.Took, PerFinished: perFinished(score),
		})
	}
	return reports, err
}

func perFinished(score scorecard.Score) *spendReport {
	if score.Finished == 0 {
		return nil
	}
	n := int64(score.Finished)
	all := score.Spent
	each := event.Tokens{Input: all.Input / n, Cached: all.Cached / n, Output: all.Output / n, Cost: all.Cost / float64(n), Requests: all.Requests / float64(n)}
	each.Incomplete = all.Incomplete
	return &spendReport{Tokens: each, Took: score.Took / time.Duration(n)}
}

// modelsTable is "" if no model has worked yet.
func modelsTable(models []modelReport) string {
	if len(models) == 0 {
		return ""
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MODEL\tTRIED\tFINISHED\tAT FIRST CLAIM\tCOST EACH\tTIME EACH")
	for _, m := range models {
		cost := costOf(m.Tokens) + " for none"
		took := look.Span(m.Took) + " for none"
		if each := m.PerFinished; each != nil {
			cost = costOf(each.Tokens)
			took = look.Span(each.Took)
		}
		name := cmp.Or(phrase.Line(m.Model, 60), "Copilot's choice")
		share := 100 * float64(m.AtFirstClaim) / float64(m.Tried)
		fmt.Fprintf(table, "%s\t%d\t%d\t%d (%.0f%%)\t%s\t%s\n", name, m.Tried, m.Finished, m.AtFirstClaim, share, cost, took)
	}
	_ = table.Flush() // A strings.Builder takes any write.
	text.WriteString("Cost and time are for each finished task, and include what the model spent on those that it did not finish.")
	return "\nModels, over all runs\n" + indent("  ", text.String()) + "\n"
}
