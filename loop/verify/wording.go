package verify

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/gitops"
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

// findWordingThatPasses is for work that passes by itself. first is the verdict that has failed, and bare the one that has not.
func (v *Verifier) findWordingThatPasses(ctx context.Context, claim Claim, checks []check.Check, all wordings, first, bare Verdict) (Verdict, error) {
	// A check that names none of Ralph's files may just be flaky.
	if !v.namesRalphsFile(first.Objection) {
		again, err := v.checkWith(ctx, claim, checks, all.first(), claim.Work.Tree)
		if err != nil || again.Holds() || again.wasCutShort() {
			return again, err
		}
	}
	last := first
	for _, shorter := range all.tried[1:] {
		var err error
		last, err = v.checkWith(ctx, claim, checks, shorter, "")
		if err != nil || last.wasCutShort() {
			return last, err
		}
		if last.Holds() {
			v.noteGivingWay(claim.Task, first.failed[0].Name, shorter)
			return last, nil
		}
	}
	bare.Obstacle = fmt.Sprintf("task %d is verified, but the check %q fails once the task is marked as done in the plan: "+
		"have that check leave the plan's files out and run again, which repeats only the checks and the commit",
		v.Recorder.Task(claim.Task).Number, last.failed[0].Name)
	return bare, nil
}

// placeInCode matches a place in a source file, as compilers and test runners print one.
var placeInCode = regexp.MustCompile(`\w\.[a-z]\w*(:|\(|", line )\d`)

// mayBlameRalph reports whether each check that has failed could have done so over Ralph's own files.
// To find out costs another round, which is spared where a check has pointed at something else.
func (v *Verifier) mayBlameRalph(claim Claim, verdict Verdict) bool {
	if len(verdict.failed) == 0 || verdict.Checked == claim.Work.Tree {
		return false
	}
	changed := gitops.Paths(v.Plans.Files().Without(claim.Work.Changes))
	return !slices.ContainsFunc(verdict.failed, func(result check.Result) bool {
		namesCode := placeInCode.MatchString(result.Output) || len(result.FailedTests) > 0 || namesAny(result.Output, changed)
		return result.NotFound || result.Stopped || namesCode && !v.namesRalphsFile(result.Output)
	})
}

func (v *Verifier) namesRalphsFile(output string) bool {
	return namesAny(output, v.Plans.Files().InGit())
}

// namesAny looks for the files' own names. One without an extension could be any word.
func namesAny(output string, paths []string) bool {
	return slices.ContainsFunc(paths, func(file string) bool { return path.Ext(file) != "" && strings.Contains(output, path.Base(file)) })
}
