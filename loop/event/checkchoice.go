package event

import "slices"

// OfferedCheck is a row of the question about a project's checks.
type OfferedCheck struct {
	// Result has only a name if the check has not run.
	Result   CheckFinished `json:"result"`
	Unticked bool          `json:"unticked,omitempty"`
}

// CheckOffer makes a Question the one about a project's checks. Its choices are those below.
type CheckOffer struct {
	Checks []OfferedCheck `json:"checks,omitempty"`
}

// The choices of a question with a CheckOffer. Each takes Answer.Unticked.
const (
	UseChecks  = iota // go on with the ticked checks
	SaveChecks        // the same, and write the choice into the repository's settings
	AddCheck          // run Answer.Text as one more check, and ask again
)

// ChecksChosen is how the user wants the run's checks to differ from those that are detected. It replaces the one before.
type ChecksChosen struct {
	// Unticked are names, and may be those of added checks.
	Unticked []string `json:"unticked,omitempty" scrub:"-"`
	// Added are commands, each of which is its check's name too.
	Added []string `json:"added,omitempty" scrub:"-"`
}

// Type implements Body.
func (ChecksChosen) Type() string { return "checks_chosen" }

func (b ChecksChosen) apply(s *State, _ Event) {
	s.CheckChoice = b
	s.Checks = b.ticked(s.Checks)
	// A rollback would bring back the results that were kept when the run was interrupted before the choice.
	for n, kept := range s.Results {
		kept.Checks = b.ticked(kept.Checks)
		s.Results[n] = kept
	}
	for _, name := range b.Unticked {
		delete(s.Red, name)
		delete(s.RedTests, name)
	}
}

// ticked leaves the list as it is, since clones of a state may share it.
func (b ChecksChosen) ticked(results []CheckFinished) []CheckFinished {
	return slices.DeleteFunc(slices.Clone(results), func(c CheckFinished) bool { return slices.Contains(b.Unticked, c.Name) })
}
