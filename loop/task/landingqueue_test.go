package task

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the same cases every time, unless -rapid.seed names others

// queuedClaim is a claim as its task sees it.
type queuedClaim struct {
	place *queuePlace
	// isChecked says that it has begun a round, on top of the tree in basis. That is "" for what had landed by then.
	isChecked bool
	basis     string
}

func (c *queuedClaim) isInRound() bool { return c.isChecked && c.place.round.Err() == nil }

// queueTrial makes any of the moves that the tasks in a queue can make.
type queueTrial struct {
	queue  landingQueue
	claims []*queuedClaim
	landed string
	made   int
}

func (q *queueTrial) newName() string {
	q.made++
	return fmt.Sprint(q.made)
}

func (q *queueTrial) pick(t *rapid.T) int {
	if len(q.claims) == 0 {
		t.Skip("the queue is empty")
	}
	return rapid.IntRange(0, len(q.claims)-1).Draw(t, "claim")
}

func (q *queueTrial) Join(*rapid.T) {
	q.claims = append(q.claims, &queuedClaim{place: q.queue.join(context.Background(), q.newName())})
}

func (q *queueTrial) BeginRound(t *rapid.T) {
	i := q.pick(t)
	claim := q.claims[i]
	mustWait := i > 0 && q.claims[i-1].place.tree == ""
	ctx, stopWaiting := context.WithCancel(t.Context())
	t.Cleanup(stopWaiting)
	basis, err := claim.place.beginRound(ctx, stopWaiting)
	if hasWaited := err != nil; hasWaited != mustWait {
		t.Fatalf("claim %d has waited: %t", i, hasWaited)
	}
	if err == nil {
		claim.isChecked = true
		claim.basis = basis.Tree
	}
}

func (q *queueTrial) Foresee(t *rapid.T) {
	if claim := q.claims[q.pick(t)]; claim.isChecked {
		claim.place.foresee(q.newName())
	}
}

func (q *queueTrial) Fail(t *rapid.T) {
	i := q.pick(t)
	q.claims[i].place.leave(false)
	q.claims = slices.Delete(q.claims, i, i+1)
}

func (q *queueTrial) Land(t *rapid.T) {
	if len(q.claims) == 0 || !q.claims[0].isInRound() || q.claims[0].place.tree == "" {
		t.Skip("no claim is ready")
	}
	first := q.claims[0].place
	if err := first.awaitFront(func() { t.Fatal("the first claim has to wait") }); err != nil {
		t.Fatal(err)
	}
	q.landed = first.tree
	first.leave(true)
	q.claims = q.claims[1:]
}

// Check holds after every move.
func (q *queueTrial) Check(t *rapid.T) {
	for i, claim := range q.claims {
		landsOn := q.landed
		if i > 0 {
			landsOn = q.claims[i-1].place.tree
		}
		if claim.isInRound() && claim.basis != landsOn && (i > 0 || claim.basis != "") {
			t.Fatalf("claim %d is checked on %q, and will land on %q", i, claim.basis, landsOn)
		}
		if cause := context.Cause(claim.place.round); cause != nil && !errors.Is(cause, errOutdated) {
			t.Fatalf("the round of claim %d has ended with: %v", i, cause)
		}
	}
}

func TestAClaimInTheQueueIsOnlyEverCheckedOnWhatItWillLandOn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { t.Repeat(rapid.StateMachineActions(&queueTrial{})) })
}
