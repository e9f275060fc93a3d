package copilot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// premiumQuota is the quota that both kinds of plan spend from.
const premiumQuota = "premium_interactions"

// learnUnit asks what the account is billed in. It stays "" if the account does not say.
func (r *Runtime) learnUnit(ctx context.Context, client *sdk.Client) error {
	current, err := client.RPC.Account.GetCurrentAuth(ctx)
	if err != nil {
		return fmt.Errorf("ask Copilot how the account is billed: %w", err)
	}
	// Each way to sign in has a type of its own, and they all have this member.
	var auth struct {
		CopilotUser struct {
			ByToken *bool `json:"token_based_billing"`
		}
	}
	encoded, err := json.Marshal(current.AuthInfo)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(encoded, &auth); err != nil || auth.CopilotUser.ByToken == nil {
		return err
	}
	unit := event.PremiumRequests
	if *auth.CopilotUser.ByToken {
		unit = event.Credits
	}
	r.unit.Store(&unit)
	return nil
}

// Quota implements agent.Agent.
func (r *Runtime) Quota(ctx context.Context) (event.Quota, error) {
	if r.provider != nil {
		return event.Quota{}, nil
	}
	client, err := r.liveClient(ctx)
	if err != nil {
		return event.Quota{}, err
	}
	quotas, err := client.RPC.Account.GetQuota(ctx, nil)
	if err != nil {
		return event.Quota{}, fmt.Errorf("ask Copilot for the account's quota: %w", err)
	}
	premium, known := quotas.QuotaSnapshots[premiumQuota]
	if !known {
		return event.Quota{}, nil
	}
	// Copilot itself takes an account that names no unit for one of the older plans.
	quota := event.Quota{Unit: cmp.Or(value(r.unit.Load()), event.PremiumRequests), Overage: premium.OverageAllowedWithExhaustedQuota, Resets: value(premium.ResetDate)}
	if !premium.IsUnlimitedEntitlement && premium.EntitlementRequests > 0 {
		quota.Total = float64(premium.EntitlementRequests)
		quota.Left = max(quota.Total*premium.RemainingPercentage/100, 0)
	}
	return quota, nil
}

// priceOf is what a model costs the account, for people.
func (r *Runtime) priceOf(billing *sdk.ModelBilling) string {
	const million = 1e6
	prices := value(value(billing).TokenPrices)
	if batch := float64(value(prices.BatchSize)); batch > 0 && value(r.unit.Load()) != event.PremiumRequests {
		perMillion := func(price *float64) string { return phrase.Amount(value(price) * million / batch) }
		return fmt.Sprintf("%s in, %s cached, %s out: credits per million tokens",
			perMillion(prices.InputPrice), perMillion(prices.CacheReadPrice), perMillion(prices.OutputPrice))
	}
	if multiplier := value(billing).Multiplier; multiplier != nil {
		return phrase.Amount(*multiplier) + "× premium request a prompt"
	}
	return ""
}

// usageEvent reports one model call. Copilot counts cached tokens as input, and Ralph does not.
func (r *Runtime) usageEvent(role event.Role, d *sdk.AssistantUsageData, contextLimit int64) event.Used {
	input := value(d.InputTokens)
	cached := value(d.CacheReadTokens)
	tokens := event.Tokens{Input: max(input-cached, 0), Cached: cached, Output: value(d.OutputTokens)}
	unit := value(r.unit.Load())
	if unit != event.PremiumRequests {
		tokens.Cost = value(d.CopilotUsage).TotalNanoAiu / 1e9
	}
	// Every call names the model's multiplier, and only the one that starts a prompt is billed.
	startsPrompt := cmp.Or(value(d.Initiator), "user") == "user"
	if unit != event.Credits && r.provider == nil && startsPrompt {
		tokens.Requests = value(d.Cost)
	}
	usage := event.Used{Role: role, Model: d.Model, Tokens: tokens}
	if contextLimit > 0 {
		usage.Context = min(float64(input+tokens.Output)/float64(contextLimit), 1)
	}
	return usage
}
