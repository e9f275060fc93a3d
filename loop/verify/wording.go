package verify

import (
	"fmt"

	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
)

// wordings are what Ralph could write into the plan's files for a task.
type wordings struct {
	// tried are those that may land, from the one that says most to the one that only marks the task.
	tried []planstore.Completion
	// bare writes nothing, and so shows whether the agent's work passes by itself.
	bare planstore.Completion
}

func (w wordings) first() planstore.Completion { return w.tried[0] }

// wordingsFor is for a claim that has to pass those checks. It has at least one wording, even with an error.
func (v *Verifier) wordingsFor(claim Claim, checks []check.Check) (wordings, error) {
	entry := claim.Entry()
	entry.Unverified = len(checks) == 0 && v.Reviewer == nil
	// The entry lands only if this comes true.
	entry.Checks = nil
	for _, each := range checks {
		expected := event.CheckPassed
		if v.mayStayRed(claim.Task, each) {
			expected = event.CheckRedBefore
		}
		entry.Checks = append(entry.Checks, each.Name+": "+string(expected))
	}
	withoutModelsWords := entry
	withoutModelsWords.Learnings = nil
	withoutModelsWords.ForPerson = nil

	// The entries of failed tasks are no checks' business until the next task lands, and may be what one objects to.
	checked := recorder.Read(v.Recorder, (*event.State).LastChange)
	_, now := v.Recorder.Unfinished()
	earlier, err := v.Plans.EarlierProgress(checked, now.Commit)
	all := wordings{bare: planstore.Completion{Progress: earlier}}
	if !v.omitsEntries.Load() {
		all.tried = []planstore.Completion{
			{Task: claim.Task, Entry: &entry, Verbosity: v.Checks.settings.ProgressVerbosity},
			{Task: claim.Task, Entry: &withoutModelsWords, Verbosity: "minimal"},
		}
	}
	all.tried = append(all.tried, planstore.Completion{Task: claim.Task, Progress: earlier})
	return all, err
}

// noteGivingWay tells the user that a check has made Ralph write less.
func (v *Verifier) noteGivingWay(task, check string, written planstore.Completion) {
	consequence := "this task's entry is a short one"
	if written.Entry == nil {
		// Each later task would pay for the same rounds of checks.
		v.omitsEntries.Store(true)
		consequence = "this run writes no more entries there"
	}
	v.Recorder.Warn(task, fmt.Sprintf("The check `%s` objects to what Ralph writes in PROGRESS.md, so %s. "+
		"Have the check leave that file out, or set commitProgress to false.", check, consequence))
}
