package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/plan"
)

// Mainline changes the run's own tree while tasks work in workspaces: it lands a task, records a failed one, or rolls back.
// Each is first a checkpoint, and then the user's checkout follows. Whoever has reserved it, or runs alone, may use it.
type Mainline struct {
	repo     *gitops.Repo
	timeline *Timeline
	follower *Follower
	recorder *recorder.Recorder
	plans    *planstore.Store
	reserved chan struct{}
}

// NewMainline returns the mainline that a follower follows.
func NewMainline(follower *Follower) *Mainline {
	return &Mainline{
		repo:     follower.repo,
		timeline: follower.timeline,
		follower: follower,
		recorder: follower.recorder,
		plans:    follower.plans,
		reserved: make(chan struct{}, 1),
	}
}

// Reserve waits until no other task uses the mainline.
func (m *Mainline) Reserve(ctx context.Context) (release func(), err error) {
	select {
	case m.reserved <- struct{}{}:
		return func() { <-m.reserved }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Site is the workspace that a task lands from.
type Site struct {
	Clone    *gitops.Clone
	Template *gitops.CloneTemplate
	// Adopted is as for Follower.Follow.
	Adopted []string
	// Changes are the task's. They may move the plan.
	Changes []gitops.Change
	// PlanAt is the commit whose plan the task will be marked in.
	PlanAt string
}

// planPaths are those of the plan's files in a site's commit, at their old places and their new ones.
func (m *Mainline) planPaths(site Site) []string {
	files := m.plans.Files()
	return slices.AppendSeq(files.InGit(), maps.Values(files.Moves(site.Changes)))
}

// Land commits verified work that builds on the current checkpoint, and the task is done. If a git hook objects,
// it returns that for the agent. Then, and after any error but an unsettled one, the workspace has the verified tree again.
func (m *Mainline) Land(ctx context.Context, site Site, landing Landing) (objection string, err error) {
	m.recorder.SetPhase(landing.Task, event.PhaseLanding)
	var commit gitops.Commit
	unmark, err := m.mark(site, landing.Tree, landing.Completion)
	if err == nil {
		commit, objection, err = m.commit(ctx, site, landing)
	}
	if err != nil || objection != "" {
		if undoErr := unmark(); undoErr != nil {
			return "", Unsettled(errors.Join(err, undoErr))
		}
		return objection, err
	}
	if err := m.editOutsideFiles(completing(landing.Completion)); err != nil {
		return "", Unsettled(err)
	}
	if _, err := m.plans.FollowMove(site.Changes); err != nil {
		return "", Unsettled(err)
	}
	if err := m.timeline.addTask(landing.Task, commit, m.follower.commits, true); err != nil {
		return "", Unsettled(err)
	}
	// The task is done whatever becomes of the checkout. It follows first, so that a hook for the task finds the files there.
	err = m.follower.Follow(site.Adopted)
	return "", errors.Join(err, m.timeline.declareDone(landing.Task))
}

func completing(completion planstore.Completion) func(*planstore.Plan) error {
	return func(p *planstore.Plan) error { return p.Complete(completion) }
}

func (m *Mainline) commit(ctx context.Context, site Site, landing Landing) (commit gitops.Commit, objection string, err error) {
	files := site.Clone.Files
	if !m.follower.commits {
		commit, err = m.timeline.commitOffBranch(files, landing, m.planPaths(site))
		return commit, "", err
	}
	try := func(message string) (gitops.Commit, error) {
		return site.Clone.Commit(ctx, gitops.CloneCommit{
			Template: site.Template,
			Branch:   m.follower.branch,
			Parent:   m.recorder.Head(),
			Tree:     landing.Tree,
			Paths:    m.planPaths(site),
			Message:  message,
		})
	}
	return committer{timeline: m.timeline, landing: landing, files: files, try: try}.commit(ctx)
}

// Preview gives a workspace, which holds a tree, the files that it would land with, and returns their tree.
// undo takes that back, also after an error.
func (m *Mainline) Preview(site Site, held string, completion planstore.Completion) (tree string, undo func() error, err error) {
	undo, err = m.mark(site, held, completion)
	if err != nil {
		return "", undo, err
	}
	tree, err = site.Clone.Files.Observe(held, m.planPaths(site))
	return tree, undo, err
}

// mark gives a workspace, which holds a tree, the site's plan with a completion. undo takes that back, also after an error.
func (m *Mainline) mark(site Site, held string, completion planstore.Completion) (undo func() error, err error) {
	files := site.Clone.Files
	var names []string
	for _, path := range m.planPaths(site) {
		names = append(names, files.Abs(path))
	}
	before, err := planstore.ReadTexts(names)
	if err != nil {
		return before.Restore, err
	}
	return before.Restore, m.writePlan(site, held, completion)
}

func (m *Mainline) writePlan(site Site, held string, completion planstore.Completion) error {
	files := site.Clone.Files
	edit, err := m.plans.Edit(site.PlanAt, completing(completion))
	if err != nil {
		return err
	}
	if err := m.checkOutPlan(files, held, site.PlanAt); err != nil {
		return err
	}
	if err := edit.WriteInto(files); err != nil {
		return err
	}
	for from, to := range m.plans.Files().Moves(site.Changes) {
		if err := os.Rename(files.Abs(from), files.Abs(to)); err != nil {
			return fmt.Errorf("move the plan: %w", err)
		}
	}
	return nil
}

// checkOutPlan makes the plan's files in a workspace, which holds one tree, those of another.
func (m *Mainline) checkOutPlan(files *gitops.WorkTree, held, wanted string) error {
	changed, err := m.repo.ChangedPaths(held, wanted)
	changed = slices.DeleteFunc(changed, func(path string) bool { return !m.plans.Files().Has(path) })
	if err != nil || len(changed) == 0 {
		return err
	}
	saved, err := m.timeline.Keep(held, "before the plan was updated", wanted)
	if err != nil {
		return err
	}
	return files.Checkout(saved, wanted, changed)
}

// editOutsideFiles makes a change to those of the plan's files that no commit holds. They are read
// only now, since the user may have edited them while a hook ran.
func (m *Mainline) editOutsideFiles(change func(*planstore.Plan) error) error {
	if len(m.plans.Files().Outside) == 0 {
		return nil
	}
	edit, err := m.plans.Edit(m.recorder.Current().Commit, change)
	if err != nil {
		return err
	}
	return edit.WriteOutside()
}

// SetAside ends a task's attempt on the timeline. If the task has failed, its entry goes into PROGRESS.md.
func (m *Mainline) SetAside(id string, failure *plan.Entry) error {
	if err := m.follower.SyncAnyway(); err != nil {
		return err
	}
	current := m.recorder.Current().Commit
	edit, err := m.plans.Edit(current, func(p *planstore.Plan) error {
		if failure == nil {
			return nil
		}
		return p.Record(*failure, m.timeline.Verbosity)
	})
	if err != nil {
		return err
	}
	tree, err := m.repo.WithTexts(current, edit.InGit)
	if err != nil {
		return err
	}
	if err := edit.WriteOutside(); err != nil {
		return err
	}
	if _, _, err := m.timeline.saveAhead(m.timeline.Messages.setAside(m.recorder.Task(id)), tree); err != nil {
		return err
	}
	return m.follower.Follow(nil)
}

// RollBack takes the run to the checkpoint with that number, and the checkout follows. undo says that this takes an earlier rollback back.
// A task's unfinished work never enters the checkout: the run goes to where that work started, and the task goes on from it.
func (m *Mainline) RollBack(to int, undo bool) error {
	if err := m.follower.SyncAnyway(); err != nil {
		return err
	}
	asked := m.recorder.Checkpoint(to)
	target := recorder.Read(m.recorder, func(s *event.State) event.Checkpoint { return s.BaseOf(to) })
	head, err := m.timeline.headFor(target, m.recorder.Head())
	if err != nil {
		return err
	}
	tree, err := m.repo.TreeOf(m.recorder.Current().Commit)
	if err != nil {
		return err
	}
	before, saved, err := m.timeline.saveAhead(event.Checkpoint{Kind: event.AtSave, Subject: m.timeline.Messages.Subject("before a rollback")}, tree)
	if err != nil {
		return err
	}
	if err := m.timeline.keepUsersEdits(target.N, saved); err != nil {
		return err
	}
	if err := m.timeline.rewindOutsideFiles(target); err != nil {
		return err
	}
	m.recorder.Emit("", event.RolledBack{To: target.N, Saved: before.N, Head: head, Undo: undo, Ahead: true})
	if asked.HoldsUnfinishedWork() {
		m.recorder.Emit(asked.Task, event.TaskReopened{From: to})
		m.recorder.Notice(asked.Task, "The task goes on from "+asked.Short()+", in its workspace. Your checkout gets its work when it lands.")
	}
	return m.follower.SyncAnyway()
}
