package event

// ProofResult says what a task's tests do on the code as it was before the task.
type ProofResult string

// The results.
const (
	Proven   ProofResult = "proven"   // they fail there
	Unproven ProofResult = "unproven" // they pass there
	NoProof  ProofResult = "none"     // there was nothing to try, or it could not be tried
)

// Proof is the evidence that a task's tests are about its change. The zero value is that of a task which has made no claim.
type Proof struct {
	Result ProofResult `json:"result" scrub:"-"`
	// DoesNotCompile says that the tests only fail to compile or to load without the change, which shows less.
	DoesNotCompile bool `json:"doesNotCompile,omitempty"`
	// Tests are those that fail without the change or, if none does, the files that were run.
	Tests []string `json:"tests,omitempty"`
	// Reason says why there is no proof, as a clause.
	Reason string `json:"reason,omitempty"`
	// ChangesCode says that the task has changed more than tests and documents, so that there is something to prove.
	ChangesCode bool `json:"changesCode,omitempty"`
}

// WasTried reports whether any test was run on the code from before the task, with a result.
func (p Proof) WasTried() bool { return p.Result == Proven || p.Result == Unproven }

// Proved reports the proof of a claim.
type Proved struct{ Proof }

// Type implements Body.
func (Proved) Type() string { return "proved" }

func (b Proved) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) { t.Proof = b.Proof })
}
