package verify

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ralph/loop/check"
)

// checkHistory is what a run has seen of how its checks behave. The zero value is ready, and any goroutine may use it.
type checkHistory struct {
	// disturbEachOther is set once a check has failed beside others and passed alone.
	disturbEachOther atomic.Bool
	// rewriteFiles is set once the checks have changed a claim's files, as a formatter does.
	rewriteFiles atomic.Bool

	mu     sync.Mutex
	byName map[string]lastRun
}

// lastRun is how one check has last run.
type lastRun struct {
	failed bool
	// took is how long its last pass took. It is 0 if there was none.
	took time.Duration
	// passedOn is the tree of that pass.
	passedOn string
}

func (h *checkHistory) learn(result check.Result) {
	if result.Reused {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byName == nil {
		h.byName = map[string]lastRun{}
	}
	latest := h.byName[result.Name]
	latest.failed = !result.OK()
	if result.OK() {
		latest.took = result.Took
		latest.passedOn = result.Tree
	}
	h.byName[result.Name] = latest
}

func (h *checkHistory) lastRunOf(c check.Check) lastRun {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.byName[c.Name]
}

// quickestToFailFirst puts analyses before tests, and of the analyses the one that failed last time first, and then the quickest.
// No check passes one that may build what it needs.
func (h *checkHistory) quickestToFailFirst(checks []check.Check) []check.Check {
	ordered := slices.Clone(checks)
	start := 0
	for end := range len(ordered) + 1 {
		if end == len(ordered) || ordered[end].Kind == check.Other {
			slices.SortStableFunc(ordered[start:end], h.compare)
			start = end + 1
		}
	}
	return ordered
}

func (h *checkHistory) compare(a, b check.Check) int {
	if a.Kind != check.Analysis || b.Kind != check.Analysis {
		return trueFirst(a.Kind == check.Analysis, b.Kind == check.Analysis)
	}
	return cmp.Or(trueFirst(h.lastRunOf(a).failed, h.lastRunOf(b).failed), cmp.Compare(h.lastRunOf(a).took, h.lastRunOf(b).took))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// isWorthRunningAfterAFailure weighs the wait for a check against the turn that the agent saves by hearing of all faults at once.
func (h *checkHistory) isWorthRunningAfterAFailure(c check.Check) bool {
	const quick = 2 * time.Second
	return c.Kind == check.Analysis || h.lastRunOf(c).took < quick
}
