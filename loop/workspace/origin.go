package workspace

import (
	"cmp"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

// origin says where on the timeline a workspace's work lies.
type origin struct {
	base   string // the commit that it builds on
	tip    string // the run's last verified commit at that time
	latest string // its latest checkpoint's commit, or the base
	// after is the task whose work the base has although that had not landed, or "". Such a base is no checkpoint.
	after string
}

func originAt(c event.Checkpoint) origin { return origin{base: c.Commit, tip: c.Tip, latest: c.Commit} }

// originOn is the origin of work that starts on an expected tree.
func originOn(timeline *checkpoint.Timeline, expected ExpectedTree) (origin, error) {
	current := timeline.Recorder.Current()
	if expected.Tree == "" {
		return originAt(current), nil
	}
	saved, err := timeline.Keep(expected.Tree, "work that is about to land", current.Tip)
	return origin{base: saved.Commit(), tip: current.Tip, latest: saved.Commit(), after: expected.Task}, err
}

// agentsHead is where the agent finds its branch. Another task's work must not look uncommitted to it, or a `git stash` would take that back.
func (o origin) agentsHead(rec *recorder.Recorder) string {
	if o.after != "" {
		return o.base
	}
	return rec.Head()
}

// originOf is where an attempt starts: at its last checkpoint if it has one, and otherwise on the request's StartsOn.
func (p *Provider) originOf(request Request) (origin, error) {
	from := recorder.Read(p.Recorder, func(s *event.State) origin {
		t := s.Task(request.Task)
		last := cmp.Or(earlierWork(s, t.ID), s.Checkpoint(t.Latest))
		// A task's attempt is 0 once its budgets have been renewed.
		if last == nil || !last.HoldsUnfinishedWork() || t.Attempt != request.Attempt && t.Attempt != 0 {
			return origin{}
		}
		return origin{base: s.WorkBase(last.N), tip: s.BaseOf(last.N).Tip, latest: last.Commit, after: last.After}
	})
	if from.base == "" {
		return originOn(p.Timeline, request.StartsOn)
	}
	isStranded, err := p.needsWorkThatIsGone(from)
	if err != nil || !isStranded {
		return from, err
	}
	p.Recorder.Notice(request.Task, "Its earlier work builds on a task that has not landed, so it starts afresh. That work stays on the timeline.")
	return originAt(p.Recorder.Current()), nil
}

// needsWorkThatIsGone reports whether work has changed a file of the task that it was made after, which has not landed.
// To move it would bring a part of that task along.
func (p *Provider) needsWorkThatIsGone(from origin) (bool, error) {
	if from.after == "" || p.Recorder.Task(from.after).Status == event.Done {
		return false, nil
	}
	gone, err := changedBesideThePlan(p.Timeline, from.base, p.Recorder.Current().Commit)
	if err != nil {
		return false, err
	}
	changes, err := p.Timeline.Repo.Changes(from.base, from.latest)
	return overlaps(changes, gone), err
}
