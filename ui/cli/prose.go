package cli

import (
	"context"
	"slices"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/planner"
	"ralph/plan"
)

// isText is true of the plans that --force runs again.
func isText(p *plan.Plan) bool { return p.Format == plan.Prose || p.Format == plan.Specs }

// finishedText is what --force runs when no plan is named and none that is found is open.
func (s *session) finishedText(force bool) (source journal.Source, ok bool) {
	if !force {
		return source, false
	}
	found, _ := plan.Discover(s.repo.Root, s.repo.Abs(s.dir), s.options.Settings.LocalPlanFile) // discover reports it
	for _, f := range slices.Backward(found) {
		if f.Err != nil || f.Plan.OpenTasks() > 0 {
			return journal.Source{}, false
		} else if isText(f.Plan) {
			source, ok = s.sourceOf(f.Source), true
		}
	}
	s.options.Redo = s.options.Redo || ok
	return source, ok
}

// specsOf finds the specs that a prose file was split into.
func (s *session) specsOf(p *plan.Plan) (plan.Source, bool) {
	if p.Format != plan.Prose || p.Path == "" || !s.options.Settings.SDD {
		return plan.Source{}, false
	}
	return plan.SpecsOf(s.repo.Root, p.Tasks[0].Body)
}

// wantsSplit is true of an open prose file that is not a spec already.
func (s *session) wantsSplit(p *plan.Plan) bool {
	return p.Format == plan.Prose && p.Path != "" && s.options.Settings.SDD && len(p.Tasks[0].Criteria) == 0 && (!p.Tasks[0].Done || s.options.Redo)
}

func splitNotice(source journal.Source) string {
	return source.Paths[0] + " has no task markup, so it is read as prose and split into specs first (--no-sdd runs it as one task)."
}

// refine splits a prose file into specs, which then are the plan.
func (s *session) refine(ctx context.Context, source journal.Source, force bool) (journal.Source, error) {
	s.copilot.start()
	p, err := s.load(source)
	if err != nil {
		return source, nil //nolint:nilerr // the plan may be on the run's branch; if not, the run reports this
	}
	s.options.Redo = s.options.Redo || force && isText(p)
	if known, ok := s.knownAs(source, p); ok {
		return known, nil
	}
	s.emit(event.Notice{Text: splitNotice(source)})
	src, err := s.draft(ctx, planner.Brief{Goal: p.Tasks[0].Body, Split: true}, plan.Specs, nil)
	return journal.Source{Paths: s.sourceOf(src).Paths}, err
}

// knownAs is what runs for a plan, unless it has to be split first.
func (s *session) knownAs(source journal.Source, p *plan.Plan) (journal.Source, bool) {
	if src, ok := s.specsOf(p); ok {
		return journal.Source{Paths: s.sourceOf(src).Paths}, true
	} else if !s.wantsSplit(p) {
		return source, true
	} else if s.options.Redo {
		return source, false
	}
	return loop.EarlierSource(s.options, source, p.Tasks[0])
}

// holds reports whether a plan is at that place in the work tree.
func (s *session) holds(source journal.Source) bool {
	_, err := s.load(source)
	return err == nil
}
