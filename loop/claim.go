package loop

import (
	"context"
	"errors"
	"path"
	"regexp"
	"strings"

	"ralph/loop/event"
	"ralph/loop/guard"
)

// claimsHeard is how many claims one conversation may make. After that a fresh context does better.
const claimsHeard = 3

// objection is why a claim does not hold, in words for the agent.
type objection struct {
	text  string
	final bool // it ends the iteration
}

func (o *objection) Error() string { return o.text }

// evidence is what the reviewer is told of a claim.
type evidence struct {
	Checks   []event.CheckFinished
	StillRed []stillRed
	Suspects []string
}

// stillRed is a check that failed before the run, and fails now.
type stillRed struct{ Name, Before, Now string }

// settle decides on a claim, and commits the task if it holds. Otherwise it returns what the agent is to hear.
func (it *iteration) settle(ctx context.Context, w guard.Work, summary string) (string, error) {
	it.claims++
	it.signalled = false
	it.emit(it.id, event.Claimed{Summary: summary})
	err := it.judge(ctx, w)
	o, objected := errors.AsType[*objection](err)
	if !objected {
		it.done = it.task(it.id).Status == event.Done
		it.over = it.done
		if it.done && err != nil {
			it.abort(haltFor(err))
			return "", nil
		}
		return "", err
	}
	text := it.secrets.Clean(o.text)
	it.outcome, it.refuted, it.over = text, true, o.final || it.claims >= claimsHeard
	it.phase(event.PhaseWorking)
	return text + "\n\nMend that, then call finish_task again.", nil
}

func (a *attempt) phase(p event.Phase) {
	a.amend(a.id, func(s *event.State) event.Body {
		if t := s.Task(a.id); t == nil || t.Phase == p {
			return nil
		}
		return event.PhaseChanged{Phase: p}
	})
}

func (it *iteration) judge(ctx context.Context, w guard.Work) error {
	if err := it.admissible(w); err != nil {
		return err
	}
	w, e, err := it.verify(ctx, w)
	if err != nil {
		return err
	}
	if e.Suspects, err = it.guard.Tampering(w, it.knownChecks(it.space.Root)); err != nil {
		return err
	}
	for _, suspect := range e.Suspects {
		it.found(it.id, event.Suspect, suspect)
	}
	if it.settings.Review {
		err = it.review(ctx, w, e)
	} else {
		err = it.unreviewed(ctx, e)
	}
	if err != nil {
		return err
	}
	return it.land(ctx, w)
}

var (
	asksDeletion   = regexp.MustCompile(`(?i)\b(delete|remove|drop|rm|get rid of)\b`)
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7}) `)
)

// admissible refuses what no check or review could make good.
func (it *iteration) admissible(w guard.Work) error {
	t := it.task(it.id)
	for _, file := range it.denied {
		wanted := regexp.MustCompile(asksDeletion.String() + "( +(the|a|an|old|unused|obsolete|stale|legacy|dead|file|script|module))* +[`\"']?([\\w./-]*/)?" + regexp.QuoteMeta(path.Base(file)))
		// No part of the pattern matches a line break, so it holds within one line.
		if wanted.MatchString(t.Title+"\n"+t.Body) && it.space.Has(w.Tree, file) {
			return &failure{"the task asks for a deletion"}
		}
	}
	for _, file := range it.conflicted {
		if text, err := it.space.File(w.Tree, file); err != nil {
			return err
		} else if conflictMarker.MatchString(text) {
			return &objection{text: file + " still has conflict markers."}
		}
	}
	return nil
}

// unreviewed leaves to the user what only a reviewer could otherwise accept.
func (it *iteration) unreviewed(ctx context.Context, e evidence) error {
	switch suspects := strings.Join(e.Suspects, "\n"); {
	case suspects != "" && !it.confirm(ctx, it.id, "Accept a change that weakens the checks?", suspects):
		return &objection{text: "The change weakens how it is checked, and no reviewer is there to accept that. Take this back:\n" + suspects}
	case len(it.files) == 0 && !it.confirm(ctx, it.id, "Accept this task as done with nothing changed?", it.task(it.id).Summary):
		return &objection{text: "Nothing was changed, and with --no-review no reviewer can confirm that nothing had to be."}
	}
	return nil
}
