package permit

import (
	"context"
	"testing"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// agreeable says yes to each question, and keeps it.
type agreeable struct{ asked []event.Question }

func (a *agreeable) Ask(_ context.Context, q event.Question) event.Answer {
	a.asked = append(a.asked, q)
	return event.Answer{Choice: 0}
}

func TestEachApprovalGoesToTheUserWithItsReason(t *testing.T) {
	user := &agreeable{}
	gate := NewGate(event.Task{}, NewGrants(nil), user)
	action := agent.Action{Approval: &agent.Approval{Call: "make deploy", Reason: "A hook asks: now?"}}
	for range 2 {
		if refusal := gate.Judge(t.Context(), nil, action); refusal != "" {
			t.Errorf("a yes was taken for: %s", refusal)
		}
	}
	if len(user.asked) != 2 || user.asked[0].Detail != "make deploy\n\nA hook asks: now?" {
		t.Errorf("the user was asked %+v", user.asked)
	}
}
