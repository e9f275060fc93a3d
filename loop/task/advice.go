package task

import (
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
)

// advisor tells a task's agent, once each, what it should know before its claim is judged. It may stand by the claim all the same.
type advisor struct {
	keptOut  map[string]bool // the files that it has been told of
	unproven bool
}

// advise returns "" if there is nothing new to say.
func (a *advisor) advise(work guard.Work, proof event.Proof) string {
	var points []string
	for _, each := range work.LeftOut {
		if each.IsForContent() && !a.keptOut[each.Path] {
			a.keptOut[each.Path] = true
			points = append(points, fmt.Sprintf("%s stays out of the commit, since %s, and is not there when the checks run. "+
				"If the project needs that file, change it so that it can be committed.", each.Path, each.Why))
		}
	}
	if proof.Result == event.Unproven && !a.unproven {
		a.unproven = true
		points = append(points, passWithoutTheChange(proof)+" Make them fail without it, or, if they are right as they are (as for a refactoring), say why in your summary.")
	}
	return strings.Join(points, "\n\n")
}

func passWithoutTheChange(proof event.Proof) string {
	return "Your tests in " + phrase.List(proof.Tests) + " pass without your change to the code too, so they prove nothing about it."
}

// demandProof is the objection to a claim under --require-proof, or "". Work that changes no code needs none.
func demandProof(proof event.Proof) string {
	const demand = " This run takes a change to the code only with a test that fails without it."
	switch {
	case proof.Result == event.Unproven:
		return passWithoutTheChange(proof) + demand
	case proof.Result == event.NoProof && proof.ChangesCode:
		return "Nothing proves your change: " + phrase.Sentence(proof.Reason) + demand
	}
	return ""
}
