package loop

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/plan"
)

func named(name string) func(check.Check) bool {
	return func(c check.Check) bool { return c.Named(name) }
}

// knownChecks looks for checks in a workspace. One that was found once stays, so that a task cannot do away with it.
func (r *Run) knownChecks(root string) []check.Check {
	found := check.Find(root, r.options.Dir, r.settings)
	r.mu.Lock()
	defer r.mu.Unlock()
	checks := slices.Clone(r.checks)
	for _, c := range found {
		if !slices.ContainsFunc(checks, named(c.Name)) {
			checks = append(checks, c)
		}
	}
	// What a parallel task has made holds for the others only once it has landed.
	if root == r.repo.Root {
		r.checks = checks
	}
	return checks
}

// forgetChecks is for when the work that brought a check in has left the work tree.
func (r *Run) forgetChecks() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.checks = nil
}

func (r *Run) runCheck(ctx context.Context, task string, c check.Check, w *gitops.WorkTree, tree string) (check.Result, error) {
	result, err := r.runner.Run(ctx, c, w.Root, tree, func(body event.Body) { r.emit(task, body) })
	// The agent works in that folder, so its name says nothing, and another worktree's would mislead.
	result.Output = strings.NewReplacer("file://"+w.Root+"/", "", w.Root+string(filepath.Separator), "").Replace(result.Output)
	return result, err
}

// baseline runs the checks on work that no task has made, so that no task is blamed for what was red already.
func (r *Run) baseline(ctx context.Context) error {
	if r.settings.Parallel == 1 {
		r.runtime.Prepare((&iteration{attempt: &attempt{worker: &worker{Run: r}, space: r.home}}).spec(r.started().Model))
	}
	checks := r.knownChecks(r.repo.Root)
	if len(checks) == 0 && !r.settings.Review && r.first("unverified") {
		r.warn("", "There is no check and no review, so finished tasks are unverified. Name a check with --check.")
	}
	if err := r.checkHome(ctx, checks, true); err != nil {
		return err
	}
	// A commit made meanwhile is no task's. Once only, since taking it in starts the checks again, and one of them may be its author.
	if r.headMoved() && r.first("moved") {
		return r.sync(true)
	}
	return nil
}

// finalChecks runs those that are for the run's end, and those that are not known to be green.
func (r *Run) finalChecks(ctx context.Context) error {
	results := r.State().Checks
	err := r.checkHome(ctx, slices.DeleteFunc(r.knownChecks(r.repo.Root), func(c check.Check) bool {
		return !c.AtEnd && slices.ContainsFunc(results, func(result event.CheckFinished) bool { return result.Name == c.Name && result.OK() })
	}), false)
	if err != nil {
		return err
	}
	// A task that was added since the last claim keeps the run from ending.
	b, err := r.read()
	known := map[string]bool{}
	for _, t := range r.book.Load().Tasks {
		known[t.ID] = true
	}
	if err != nil || !slices.ContainsFunc(b.Tasks, func(t plan.Task) bool { return t.Open() && !known[t.ID] }) {
		return err
	}
	return r.sync(true)
}

func (r *Run) checkHome(ctx context.Context, checks []check.Check, baseline bool) error {
	if len(checks) == 0 {
		return nil
	}
	before, err := r.home.Snapshot()
	if err != nil {
		return err
	}
	untouched := peek(r, func(s *event.State) bool { return s.Tokens.Counted() == 0 })
	for _, c := range checks {
		var result check.Result
		if result, err = r.runCheck(ctx, "", c, r.home, before.Tree); err != nil {
			break
		}
		result.Baseline = baseline
		r.emit("", result.CheckFinished)
		if result.NotFound && untouched {
			err = missing(c, strings.Join(strings.Fields(result.Output), " "))
			break
		}
	}
	if _, disowned := r.home.IgnoreByproducts(before); err == nil {
		err = disowned
	}
	return err
}
