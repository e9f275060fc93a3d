package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"ralph/loop/event"
	"ralph/plan"
	"ralph/plan/github"
)

// landings numbers, for each task, the latest checkpoint that finished it and still stands.
func landings(s *event.State) map[string]int {
	latest := map[string]int{}
	for _, c := range s.Checkpoints {
		if isTaskCommit(c) {
			latest[c.Task] = c.N
		}
	}
	return latest
}

// working lists the issues that an agent is at, itself or through one of its steps.
func working(s *event.State) map[string]bool {
	ids := map[string]bool{}
	for i := range s.Tasks {
		if t := &s.Tasks[i]; t.Status == event.Running && s.End == nil && s.Run.Format == string(plan.GitHub) {
			ids[t.ID], ids[t.StepOf] = true, true
		}
	}
	return ids
}

// noteIssues records how each issue that this run has worked on stands.
func (p *Publisher) noteIssues(s *event.State) {
	name, key := p.o.GitHub.Name(), p.o.GitHub.Key(p.o.Filter())
	if p.memory.Issues[name] == nil {
		p.memory.Issues[name] = map[int]*issue{}
	}
	issues, landed, busy := p.memory.Issues[name], landings(s), working(s)
	for i := range s.Tasks {
		t := &s.Tasks[i]
		n, err := strconv.Atoi(t.ID)
		if err != nil || t.Iteration == 0 && !busy[t.ID] && landed[t.ID] == 0 {
			continue
		}
		switch is := issues[n]; {
		case is == nil:
			issues[n] = &issue{Run: s.Run.Run, Plan: key}
		case is.Run == s.Run.Run:
		// Of two runs that worked on an issue, the later speaks for it.
		case busy[t.ID], landed[t.ID] > 0 && s.Checkpoint(landed[t.ID]).Time.After(is.Finished):
			issues[n] = &issue{Run: s.Run.Run, Plan: key, Label: is.Label, Comment: is.Comment}
		default:
			continue
		}
		issues[n].note(s, t, landed[t.ID])
	}
	// This goes by the checkpoints, since a resumed run need not list the issues that it has closed.
	for n, is := range issues {
		if is.Run == s.Run.Run && is.Outcome == finished && landed[strconv.Itoa(n)] <= is.Outdated {
			is.Outcome, is.Details = undone, ""
		}
	}
}

func (is *issue) note(s *event.State, t *event.Task, landing int) {
	gaveUp := t.Status == event.Failed || t.Status == event.Blocked
	if last := s.Checkpoint(is.Landing); is.Outcome == finished && last != nil && !last.Undone && (landing > is.Landing || gaveUp) {
		// It was worked on again although the first work stands, so a person has reopened it.
		is.Outdated, is.Closed = is.Landing, no
	}
	switch stands := landing > is.Outdated; {
	case stands && (is.Outcome != finished || landing != is.Landing):
		is.Outcome, is.Landing, is.Details, is.Pushed = finished, landing, details(t), false
		is.Finished = s.Checkpoint(landing).Time
		if !s.Run.NoCommit {
			is.Commit = verified(s)
		}
	case !stands && gaveUp:
		is.Outcome, is.Details = failed, details(t)
	}
}

// syncIssues also settles what earlier runs left: a label after a crash, or an issue whose work has since been pushed.
func (p *Publisher) syncIssues(ctx context.Context, s *event.State, b *branch) error {
	issues, busy := p.memory.Issues[p.o.GitHub.Name()], working(s)
	look := !p.looked || s.End != nil
	p.looked = true
	var errs []error
	for _, n := range slices.Sorted(maps.Keys(issues)) {
		is := issues[n]
		if is.Gone {
			continue
		}
		if is.Outcome == finished && !is.Pushed && is.Commit != "" {
			is.Pushed = is.Run == s.Run.Run && b.Pushed == verified(s) || look && p.onRemote(is.Commit)
		}
		switch err := p.syncIssue(ctx, n, is, busy[strconv.Itoa(n)], b.ByPull); {
		case github.Gone(err):
			is.Gone = true
			p.o.notice("Issue #%d was deleted or transferred, so Ralph no longer reports on it.", n)
		case err != nil:
			if errs = append(errs, fmt.Errorf("issue #%d is not up to date: %w", n, err)); !github.Refused(err) {
				return errors.Join(errs...)
			}
		}
	}
	return errors.Join(errs...)
}

func (p *Publisher) syncIssue(ctx context.Context, n int, is *issue, busy, byPull bool) error {
	client, b := p.o.GitHub, p.memory.Runs[is.Run]
	closed := is.Outcome == finished && is.Pushed && (is.Closed != no || !byPull && !b.ByPull)
	steps := []func() error{
		func() error {
			return p.memory.set(&is.Label, busy, func(on bool) error { return client.SetInProgress(ctx, n, on) })
		},
		func() error { return p.comment(ctx, n, is, b) },
		func() error {
			return p.memory.set(&is.Closed, closed, func(closed bool) error {
				err := client.SetClosed(ctx, n, closed)
				if err == nil {
					p.o.notice("%s issue #%d.", map[bool]string{true: "Closed", false: "Reopened"}[closed], n)
				}
				return err
			})
		},
	}
	// A locked conversation refuses the comment, which must not keep the issue open.
	var refusal error
	for _, step := range steps {
		if err := step(); github.Refused(err) {
			refusal = err
		} else if err != nil {
			return err
		}
	}
	if refusal == nil && is.Closed == yes {
		is.Details = ""
	}
	return refusal
}

func (p *Publisher) comment(ctx context.Context, n int, is *issue, b *branch) error {
	if is.Outcome == "" || is.Outcome == finished && is.Details == "" {
		return nil
	}
	text := headline(is, b) + "\n\n" + is.Details
	if digest(text) == is.Digest {
		return nil
	}
	id, err := p.o.GitHub.Report(ctx, n, is.Comment, text)
	if err == nil {
		is.Comment, is.Digest = id, digest(text)
	}
	return err
}

func headline(is *issue, b *branch) string {
	const done = "✅ Ralph finished this issue"
	switch {
	case is.Outcome == failed:
		return "❌ Ralph could not finish this issue."
	case is.Outcome == undone:
		return "↩️ Ralph's work on this issue was rolled back."
	case is.Commit == "":
		return done + ". The work is not committed yet."
	case !is.Pushed:
		return fmt.Sprintf("%s on %s, which is not pushed yet.", done, code(b.Name))
	case b.Pull.URL != "":
		return fmt.Sprintf("%s. The work is in %s.", done, b.Pull.URL)
	}
	return fmt.Sprintf("%s. The work is on %s, at %s.", done, code(b.Name), is.Commit)
}
