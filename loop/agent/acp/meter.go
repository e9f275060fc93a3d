package acp

import (
	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/event"
)

// meter keeps what an agent has said of a session's use.
type meter struct {
	// context is the share of the model's context that is filled.
	context float64
	total   event.Tokens
}

func (m *meter) noteContext(used, size int64) {
	if used > 0 && size > 0 {
		m.context = float64(used) / float64(size)
	}
}

// read returns the tokens of a turn, as far as the agent has reported them at its end.
func (m *meter) read(usage *sdk.Usage, countsEachTurn bool) event.Tokens {
	if usage == nil {
		return event.Tokens{}
	}
	now := event.Tokens{Output: usage.OutputTokens}
	if usage.CachedReadTokens != nil {
		now.Cached = *usage.CachedReadTokens
	}
	// Agents differ on whether the input includes what was cached, and agree that the total does.
	now.Input = max(usage.TotalTokens-now.Output-now.Cached, 0)
	if countsEachTurn {
		return now
	}
	before := m.total
	m.total = event.Tokens{Input: max(now.Input, before.Input), Cached: max(now.Cached, before.Cached), Output: max(now.Output, before.Output)}
	return event.Tokens{Input: m.total.Input - before.Input, Cached: m.total.Cached - before.Cached, Output: m.total.Output - before.Output}
}
