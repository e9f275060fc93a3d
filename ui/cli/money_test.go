package cli_test

import (
	"testing"

	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestWhatIsBilledIsShownWithTheTokensAndForecastAgainstTheQuota(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "NEXT.md": looptest.Checklist(looptest.Numbered(6)...)})
	w.Account = &rehearsal.Account{ByRequest: true, Quota: 300, Left: 10}
	w.Lacks(w.Ralph(0, clitest.RunPlan("--dry-run")...), "Forecast")
	w.Has(w.Ralph(0, clitest.RunPlan()...), "Quota: 10 of 300 premium requests left (3%)", "tokens, for 2 premium requests.")
	w.Has(w.Ralph(0, "status", "--history"), "(done, 2 premium requests)", "+1 -0  2 premium requests", "1/1   2 premium requests")
	w.Has(w.Ralph(0, "status", "--json"), `"premiumRequests":2`, `"left":8`)
	w.Has(w.Ralph(0, "status", "--markdown"), "cached), 2 premium requests")
	w.Has(w.Ralph(0, "doctor"), "quota    10 of 300 premium requests left")
	w.Has(w.Ralph(0, "run", "--file", "NEXT.md", "--dry-run", "--max-credits", "5"),
		"12 premium requests, going by 1 task of earlier runs here", "The quota will not last", "--max-credits stops the run at 5")
}
