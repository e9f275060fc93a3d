package phrase

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"ralph/loop/event"
)

// Amount is a number of credits or requests, with the decimals that matter.
func Amount(amount float64) string {
	// Something that was billed must not read as nothing.
	if amount > 0 {
		amount = max(amount, 0.01)
	}
	return humanize.Commaf(math.Round(amount*100) / 100)
}

// Bill is an amount with its unit, or "" if nothing is billed.
func Bill(bill event.Bill) string {
	if bill.Unit == "" {
		return ""
	}
	text := Amount(bill.Amount) + " " + string(bill.Unit)
	if bill.Amount != 1 {
		text += "s"
	}
	return text
}

// Billed is what Copilot has billed for some tokens, or "". It has both units if the account does not say which counts.
func Billed(tokens event.Tokens) string {
	if tokens.Cost == 0 || tokens.Requests == 0 {
		return Bill(tokens.Bill())
	}
	return Bill(tokens.Bill()) + ", " + Bill(event.Bill{Amount: tokens.Requests, Unit: event.PremiumRequests})
}

// Quota says what is left of a quota, or is "" if there is none.
func Quota(quota event.Quota) string {
	switch {
	case quota.Unit == "":
		return ""
	case quota.Total == 0:
		return "no limit on " + string(quota.Unit) + "s"
	}
	parts := []string{fmt.Sprintf("%s of %s left (%.0f%%)", Amount(quota.Left), Bill(event.Bill{Amount: quota.Total, Unit: quota.Unit}), 100*quota.Left/quota.Total)}
	if !quota.Resets.IsZero() {
		parts = append(parts, "renewed on "+quota.Resets.Format(time.DateOnly))
	}
	if quota.Overage {
		parts = append(parts, "more is billed as overage")
	}
	return strings.Join(parts, ", ")
}
