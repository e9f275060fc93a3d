package task

import (
	"slices"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/plan"
)

// progressLog gathers what PROGRESS.md is to say of a task, beyond what the run's state knows.
type progressLog struct {
	task     string
	recorder *recorder.Recorder
	plans    *planstore.Store
	secrets  *secret.Set

	files         []string // that the task had changed at its last claim
	failedReviews []string // the reviewer's notes
	landsAfter    []string // the tasks that are before it in the queue
}

func (p *progressLog) noteChanges(work guard.Work) {
	p.files = gitops.Paths(p.plans.Files().Without(work.Changes))
}

func (p *progressLog) noteFailedReview(notes string) {
	p.failedReviews = append(p.failedReviews, notes)
}

// doneEntry is the entry of a task that is about to land.
func (p *progressLog) doneEntry() plan.Entry {
	entry := p.entry(p.recorder.Task(p.task))
	entry.Done = true
	entry.DoneCount = 1 + recorder.Read(p.recorder, func(s *event.State) (doneByThen int) {
		for i := range s.Tasks {
			if t := &s.Tasks[i]; t.Status == event.Done || slices.Contains(p.landsAfter, t.ID) {
				doneByThen++
			}
		}
		return doneByThen
	})
	return entry
}

// failureEntry is the entry of a task that has failed.
func (p *progressLog) failureEntry(reason string) *plan.Entry {
	entry := p.entry(p.recorder.Task(p.task))
	entry.Reason = p.secrets.Clean(reason)
	return &entry
}

func (p *progressLog) entry(t event.Task) plan.Entry {
	entry := plan.Entry{
		Task:          p.plans.Current().Entry(t),
		Summary:       t.Summary,
		Learnings:     t.Learnings,
		ReviewNotes:   slices.Clone(p.failedReviews),
		ForPerson:     t.ForPerson(),
		Files:         p.files,
		Iterations:    t.Budget.Iterations,
		Tokens:        t.Tokens.Counted(),
		TokensUnknown: t.Tokens.Incomplete,
		Billed:        phrase.Billed(t.Tokens),
		Time:          time.Now(),
		DoneCount:     p.recorder.Count(event.Done),
		Total:         p.recorder.TaskCount(),
	}
	if t.Proof.WasTried() {
		entry.Proof = phrase.Proof(t.Proof)
	}
	if review := t.Verdict; review != nil && review.Pass && review.Notes != "" {
		entry.ReviewNotes = append(entry.ReviewNotes, review.Notes)
	}
	for _, result := range t.Checks {
		entry.Checks = append(entry.Checks, result.Name+": "+string(result.Shown()))
	}
	for _, finding := range t.Findings {
		entry.Findings = append(entry.Findings, string(finding.Kind)+": "+finding.Text)
	}
	return entry
}
