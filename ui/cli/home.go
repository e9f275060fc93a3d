package cli

import (
	"context"
	"slices"

	"github.com/dustin/go-humanize"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/plan"
	"ralph/ui"
	"ralph/ui/look"
)

// home is what `ralph` alone offers on a terminal, once the project has runs.
type home struct {
	finder *planFinder
	// runs are those whose work is neither merged nor deleted.
	runs []listedRun
	// plans are open, and no run's.
	plans []plan.Found
}

// pastRunsAtHome is how many runs that need nothing are offered. `ralph runs` has them all.
const pastRunsAtHome = 5

func newHome(ctx context.Context, finder *planFinder) (*home, error) {
	s := finder.session
	all, err := lookAtRuns(s.project.repo)
	if err != nil {
		return nil, err
	}
	h := &home{finder: finder}
	past := 0
	for _, found := range all {
		if found.settled != "" {
			continue
		}
		if urgency(&found) == 0 {
			past++
		}
		if past <= pastRunsAtHome {
			h.runs = append(h.runs, found)
		}
	}
	if len(h.runs) == 0 {
		return h, nil
	}
	h.plans, err = finder.discover(ctx)
	h.plans = slices.DeleteFunc(h.plans, func(found plan.Found) bool { return finder.hasNothingToRun(found) || h.isARuns(found) })
	return h, err
}

// isARuns reports whether a plan is offered as a run already. One that has gained tasks on its finished run's branch is not.
func (h *home) isARuns(found plan.Found) bool {
	s := h.finder.session
	source := s.sourceOf(found.Source)
	return slices.ContainsFunc(h.runs, func(run listedRun) bool {
		hasGainedTasks := run.State.IsDone() && run.Holder == nil && run.Branch == s.project.repo.CurrentBranch()
		return run.Source.Same(source) && !hasGainedTasks
	})
}

// open goes straight to the only run that is unfinished, if there is nothing else. It spends nothing on one that needs the user.
func (h *home) open(ctx context.Context) error {
	s := h.finder.session
	if len(h.runs) > 1 || len(h.plans) > 0 || h.runs[0].State.IsDone() {
		return h.choose(ctx)
	}
	only := &h.runs[0].Found
	source, goesOnFromHere := loop.Unfinished(s.project.repo)
	wasOnlyCutShort := only.Holder == nil && !slices.ContainsFunc(only.State.Needs(), event.Need.HoldsUp)
	if wasOnlyCutShort && goesOnFromHere {
		return s.runToEnd(ctx, source)
	}
	return h.show(ctx, only)
}

func (h *home) show(ctx context.Context, found *loop.Found) error {
	s := h.finder.session
	if err := s.show(ctx, *found, ui.View{ShowsNeeds: found.State.End != nil && needsUser(found)}); err != nil {
		return err
	}
	return s.exitAsTheRunDid()
}

func (h *home) choose(ctx context.Context) error {
	s := h.finder.session
	var options []ui.Option
	for i := range h.runs {
		options = append(options, runOption(&h.runs[i]))
	}
	for _, found := range h.plans {
		option := h.finder.optionFor(found)
		option.Title = "Run " + option.Title
		options = append(options, option)
	}
	options = append(options, somethingNew)
	chosen, err := s.display.screen.Choose(ctx, "Runs and plans", options)
	if err != nil {
		return err
	}
	if chosen < len(h.runs) {
		// The list may have been on the screen for hours.
		found, err := loop.Look(s.project.repo, h.runs[chosen].Run)
		if err != nil {
			return err
		}
		return h.show(ctx, &found)
	}
	if chosen -= len(h.runs); chosen < len(h.plans) {
		return h.finder.run(ctx, new(s.sourceOf(h.plans[chosen].Source)))
	}
	written, err := h.finder.writeNew(ctx)
	if err != nil {
		return err
	}
	return h.finder.run(ctx, &written)
}

func runOption(found *listedRun) ui.Option {
	s := &found.State
	return ui.Option{
		Title:  s.Run.Plan + ": " + standingWord(found),
		Detail: look.Join(" · ", found.Branch, doingText(&found.Found), costOf(s.Tokens), humanize.Time(s.Updated)),
		Done:   s.Count(event.Done),
		Total:  len(s.Tasks),
	}
}
