package cli

import (
	"context"
	"slices"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
)

// isText is true of the plans that --force runs again.
func isText(p *plan.Plan) bool { return p.Format == plan.Prose || p.Format == plan.Specs }

// forcedText is what --force runs again when no plan is named and none that is found is open. It is nil if there is none.
func (f *planFinder) forcedText() *journal.Source {
	if !f.force {
		return nil
	}
	s := f.session
	plans, _ := s.project.discoverPlans(s.options.Settings.LocalPlanFile) // The search for a plan that follows reports the error.
	mayBeOpen := func(found plan.Found) bool { return found.Err != nil || found.Plan.OpenTasks() > 0 }
	if slices.ContainsFunc(plans, mayBeOpen) {
		return nil
	}
	for _, found := range plans {
		if isText(found.Plan) {
			s.options.Redo = true
			return new(s.sourceOf(found.Source))
		}
	}
	return nil
}

// load reads a plan. If that is one which --force runs again, it turns --redo on.
func (f *planFinder) load(source journal.Source) (*plan.Plan, error) {
	loaded, err := loop.LoadPlan(f.session.options, source)
	if err != nil {
		return nil, err
	}
	if f.force && isText(loaded) {
		f.session.options.Redo = true
	}
	return loaded, nil
}

// isSplittable is true of a prose file, unless --no-sdd is set.
func (f *planFinder) isSplittable(p *plan.Plan) bool {
	return p.Format == plan.Prose && p.Path != "" && f.session.options.Settings.SDD
}

// specsOf finds the specs that a prose file was split into.
func (f *planFinder) specsOf(p *plan.Plan) (plan.Source, bool) {
	if !f.isSplittable(p) {
		return plan.Source{}, false
	}
	return plan.SpecsOf(f.session.project.repo.Root, p.Tasks[0].Body)
}

// wantsSplit is true of an open prose file that is not a spec already.
func (f *planFinder) wantsSplit(p *plan.Plan) bool {
	if !f.isSplittable(p) {
		return false
	}
	text := p.Tasks[0]
	return len(text.Criteria) == 0 && (!text.Done || f.session.options.Redo)
}

// runnableSource is what runs for a plan: itself, or the specs that it was split into. It is false if the plan has to be split first.
func (f *planFinder) runnableSource(source journal.Source, p *plan.Plan) (journal.Source, bool) {
	if specs, ok := f.specsOf(p); ok {
		return f.specsSource(specs), true
	}
	if !f.wantsSplit(p) {
		return source, true
	}
	if f.session.options.Redo {
		return source, false
	}
	return loop.EarlierSource(f.session.options, source, p.Tasks[0])
}

// specsSource leaves out the format that the user gave, which was that of the prose.
func (f *planFinder) specsSource(specs plan.Source) journal.Source {
	return journal.Source{Paths: f.session.sourceOf(specs).Paths}
}

func splitNotice(source journal.Source) string {
	return source.Paths[0] + " has no task markup, so it is read as prose and split into specs first (--no-sdd runs it as one task)."
}

// prepare settles any doubts about a plan, and splits a prose file into specs, which then are the plan.
func (f *planFinder) prepare(ctx context.Context, source journal.Source) (journal.Source, error) {
	loaded, err := f.load(source)
	if err != nil {
		return source, nil //nolint:nilerr // The plan may be on the run's branch. If it is not, the run reports this.
	}
	runnable, isRunnable := f.runnableSource(source, loaded)
	// Prose that has been split before was agreed to then.
	if runnable.Same(source) {
		if err := f.settleDoubts(ctx, runnable, loaded); err != nil {
			return journal.Source{}, err
		}
	}
	if isRunnable {
		return runnable, nil
	}
	f.session.display.emit(event.Notice{Text: splitNotice(source)})
	writer := planWriter{session: f.session}
	specs, err := writer.split(ctx, loaded.Tasks[0].Body)
	if err != nil {
		return journal.Source{}, err
	}
	return f.specsSource(specs), nil
}

// previewSplit is the split of prepare, for a dry run. It returns the plan to show, and whether a run would split it first.
func (f *planFinder) previewSplit(source journal.Source) (shown journal.Source, splits bool) {
	loaded, err := f.load(source)
	if err != nil {
		return source, false
	}
	runnable, ok := f.runnableSource(source, loaded)
	// Specs from an earlier run may be on its branch alone.
	if _, err := loop.LoadPlan(f.session.options, runnable); err != nil {
		return source, !ok
	}
	return runnable, !ok
}
