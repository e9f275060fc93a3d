package publish

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"ralph/loop/event"
	"ralph/loop/tracker"
)

// tellTracker tells the tracker how its tasks stand. It also settles what earlier runs
// left: a label after a crash, a message that an outage held up, or an issue whose work has since been pushed.
func (p *Publisher) tellTracker(ctx context.Context, s *event.State, b *branch) error {
	if p.tracker == nil {
		return nil
	}
	records := p.memory.Tasks[p.tracker.Name()]
	p.recordPushes(records, s, b)
	busy := busyTasks(s)
	var errs []error
	for _, id := range inOrderOfWork(records) {
		r := records[id]
		isAnotherRuns := r.Run != s.Run.Run && p.options.IsLive != nil && p.options.IsLive(r.Run)
		if r.Gone || isAnotherRuns {
			continue
		}
		before := r.Told
		r.Save = p.memory.save
		err := p.tracker.Tell(ctx, p.newsOf(id, r, busy[id], b.ByPull), &r.Told)
		if err == nil && r.Closed == tracker.Yes {
			r.Note, r.Details = "", ""
		}
		// A crash during the next task's message must not have this one sent again.
		if r.Closed != before.Closed || r.Digest != before.Digest {
			errs = append(errs, p.memory.save())
		}
		errs = append(errs, err)
		// After an outage or a rate limit, the other tasks would fail too.
		if err != nil && !tracker.IsRefusal(err) {
			break
		}
	}
	return errors.Join(errs...)
}

// recordPushes notes which finished tasks have their work on the remote. Asking git
// what the user has pushed is slow, so that is done only at the start and the end.
func (p *Publisher) recordPushes(records map[string]*record, s *event.State, b *branch) {
	asksGit := !p.lookedForUserPushes || s.End != nil
	p.lookedForUserPushes = true
	for _, r := range records {
		if r.Gone || r.Outcome != tracker.Done || r.Pushed || r.Commit == "" {
			continue
		}
		if r.Run == s.Run.Run && b.Pushed == verifiedCommit(s) {
			r.Pushed = true
		} else if asksGit {
			r.Pushed = p.onRemote(r.Commit)
		}
	}
}

// newsOf is what a tracker gets of a record. byPull says that the run which is telling has --pr.
func (p *Publisher) newsOf(id string, r *record, busy, byPull bool) tracker.News {
	b := p.memory.Runs[r.Run]
	return tracker.News{
		ID: id, Title: r.Title, Outcome: r.Outcome, Busy: busy, Note: r.Note, Details: r.Details,
		Run: r.Run, Branch: b.Name, Commit: r.Commit, Pushed: r.Pushed,
		PullURL: b.Pull.URL, PullCloses: (byPull || b.ByPull) && !b.OffDefault,
	}
}

// inOrderOfWork puts a task after those that it depends on, since a tracker may refuse to close it before them.
func inOrderOfWork(records map[string]*record) []string {
	return slices.SortedFunc(maps.Keys(records), func(a, b string) int {
		return cmp.Or(records[a].Finished.Compare(records[b].Finished), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
}
