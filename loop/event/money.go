package event

import "time"

// Unit is what Copilot bills an account in.
type Unit string

// The units. The older plans bill a premium request for each prompt, times the model's multiplier.
const (
	Credits         Unit = "credit"
	PremiumRequests Unit = "premium request"
)

// Bill is an amount in a unit. The zero value is nothing billed, as with a provider of the user's own.
type Bill struct {
	Amount float64 `json:"amount"`
	Unit   Unit    `json:"unit" scrub:"-"`
}

// Bill is what Copilot has billed for the tokens.
func (t Tokens) Bill() Bill {
	switch {
	case t.Cost > 0:
		return Bill{Amount: t.Cost, Unit: Credits}
	case t.Requests > 0:
		return Bill{Amount: t.Requests, Unit: PremiumRequests}
	}
	return Bill{}
}

// Quota is what an account may spend in a billing period. The zero value is none that Ralph knows of.
type Quota struct {
	Unit  Unit    `json:"unit,omitempty" scrub:"-"`
	Total float64 `json:"total,omitempty"` // zero is no limit
	Left  float64 `json:"left"`
	// Overage says that the account may go on spending, at a price, once nothing is left.
	Overage bool      `json:"overage,omitempty"`
	Resets  time.Time `json:"resets,omitzero"`
}

// QuotaRead reports the account's quota as a run starts.
type QuotaRead struct{ Quota }

// Type implements Body.
func (QuotaRead) Type() string { return "quota" }

func (b QuotaRead) apply(s *State, _ Event) { s.Quota = b.Quota }

// Model is one that an account may use.
type Model struct {
	Name string `json:"name"`
	// Price is for people, or "" if Copilot names none.
	Price string `json:"price,omitempty"`
}
