package loop

import (
	"context"
	"fmt"
	"time"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// Forecast is what a plan's open tasks would take, if each took the mean of the tasks that earlier runs here have finished.
type Forecast struct {
	// From is the number of those tasks.
	From   int           `json:"from"`
	Tokens int64         `json:"tokens"`
	Time   time.Duration `json:"timeNs"`
	Bill   event.Bill    `json:"bill,omitzero"`
	// Quota is the account's, if the tasks would be billed.
	Quota event.Quota `json:"quota,omitzero"`
}

// runsInForecast keeps a forecast to the models and the prices of late, and quick.
const runsInForecast = 10

// forecast is nil if there is nothing to go by. All that the runs have spent counts, on failed tasks too, since those will come again.
func forecast(ctx context.Context, o Options, open int) *Forecast {
	runs, _ := Runs(o.Repo) // With none there is no forecast.
	var past Forecast
	billed := 0 // the finished tasks that past.Bill is for
	for _, stored := range runs[:min(len(runs), runsInForecast)] {
		state, err := stored.State()
		if err != nil || state.Run.Scripted {
			continue
		}
		finished := state.Finished()
		past.From += finished
		past.Tokens += state.Tokens.Counted()
		past.Time += state.Worked
		if bill := state.Tokens.Bill(); bill.Unit != "" && (past.Bill.Unit == "" || past.Bill.Unit == bill.Unit) {
			past.Bill = event.Bill{Amount: past.Bill.Amount + bill.Amount, Unit: bill.Unit}
			billed += finished
		}
	}
	if past.From == 0 || open == 0 {
		return nil
	}
	ahead := &Forecast{From: past.From, Tokens: past.Tokens * int64(open) / int64(past.From), Time: past.Time / time.Duration(past.From) * time.Duration(open)}
	if billed > 0 {
		ahead.Bill = event.Bill{Amount: past.Bill.Amount * float64(open) / float64(billed), Unit: past.Bill.Unit}
		ahead.Quota = quotaIfKnown(ctx, o)
	}
	return ahead
}

// quotaIfKnown does not fail, since a dry run has to work without Copilot.
func quotaIfKnown(ctx context.Context, o Options) event.Quota {
	connected, err := connectUnasked(ctx, o)
	if err != nil || connected.Ready(ctx, agent.Needs{}) != nil {
		return event.Quota{}
	}
	quota, _ := connected.Quota(ctx)
	return quota
}

// warnings say what the forecast would run into.
func (f *Forecast) warnings(limits event.Limits) []string {
	var warnings []string
	if f.Quota.Total > 0 && f.Bill.Amount > f.Quota.Left {
		warnings = append(warnings, fmt.Sprintf("The quota will not last: this would take about %s, with %s.", phrase.Bill(f.Bill), phrase.Quota(f.Quota)))
	}
	if limits.Credits > 0 && f.Bill.Amount > limits.Credits {
		warnings = append(warnings, fmt.Sprintf("This would take about %s, and --max-credits stops the run at %s.", phrase.Bill(f.Bill), phrase.Amount(limits.Credits)))
	}
	return warnings
}
