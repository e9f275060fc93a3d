package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
)

// Follower keeps the user's checkout and the run in step while tasks work elsewhere. It takes in the user's commits and their
// edits to the plan, and moves the checkout after the run where that loses nothing. Their other edits are none of its business.
// The run never waits for the checkout: if that cannot follow, the run goes on under refs/ralph, and it is tried again later.
// One goroutine uses it at a time.
type Follower struct {
	repo     *gitops.Repo
	branch   string
	timeline *Timeline
	recorder *recorder.Recorder
	plans    *planstore.Store
	// commits is false with --no-commit. Then finished work is carried into the checkout as uncommitted changes.
	commits bool
}

// NewFollower returns the follower of a run's branch.
func NewFollower(timeline *Timeline, branch string, commits bool) *Follower {
	return &Follower{repo: timeline.Repo, branch: branch, timeline: timeline, recorder: timeline.Recorder, plans: timeline.Plans, commits: commits}
}

func (f *Follower) checkout() event.Checkout {
	return recorder.Read(f.recorder, func(s *event.State) event.Checkout { return s.Checkout })
}

// record notes where the checkout stands. Its files are given as a tree or a commit.
func (f *Follower) record(at event.Checkout) error {
	if _, err := f.repo.ReadCommit(at.Files); err != nil {
		saved, err := f.timeline.Keep(at.Files, "the plan in your checkout", at.Head)
		if err != nil {
			return err
		}
		at.Files = saved.Commit()
	}
	if at != f.checkout() {
		f.recorder.Emit("", event.Followed{Checkout: at})
	}
	return nil
}

// Start makes a run's first checkpoint: the branch as it is, with the plan as the user has it.
func (f *Follower) Start() error {
	head := f.repo.Tip(f.branch)
	tree, err := f.observe(head, f.plans.Files().InGit())
	if err != nil {
		return err
	}
	start := event.Checkpoint{Kind: event.AtStart, Subject: f.timeline.Messages.Subject("start"), Head: head, Tip: head}
	if _, _, err := f.timeline.save(start, tree, head); err != nil {
		return err
	}
	return f.plans.Reload()
}

// observe is a tree with the user's edits to the plan. With --no-commit it has their edits to all its files, since
// Ralph's own work is among those, and nothing that they contain can reach a commit on the branch.
func (f *Follower) observe(tree string, planPaths []string) (string, error) {
	if f.commits {
		return f.repo.Observe(tree, planPaths)
	}
	status, err := f.repo.Status()
	if err != nil {
		return "", err
	}
	// A file that git finds unchanged may be one whose uncommitted change has been taken back.
	paths, err := f.repo.ChangedPaths(status.Head, tree)
	if err != nil {
		return "", err
	}
	for _, entry := range status.Entries {
		if !entry.New && !entry.Nested {
			paths = append(paths, entry.Path)
		}
	}
	return f.repo.Observe(tree, slices.Concat(paths, planPaths))
}

// UnreadablePlan is the error of a Sync that has done all else. The run can go on with the plan as it last read it.
type UnreadablePlan struct{ Cause error }

func (e *UnreadablePlan) Error() string { return e.Cause.Error() }

func (e *UnreadablePlan) Unwrap() error { return e.Cause }

// Sync takes in what the user has done, has the checkout follow, and makes the plan as it then stands the run's.
func (f *Follower) Sync() error {
	if err := f.plans.Locate(); err != nil {
		return err
	}
	// In the middle of a merge or a rebase, neither the branch nor the files are as the user means them.
	settled := f.repo.OperationInProgress() == ""
	if settled {
		if err := f.importCommits(); err != nil {
			return err
		}
	}
	if err := f.leaveEditsOut(); err != nil {
		return err
	}
	onBranch := settled && f.repo.CurrentBranch() == f.branch
	var read *planstore.Plan
	if onBranch {
		read, _ = f.plans.Read() // adoptPlan tries again, and says why that fails.
		if err := f.importEdits(read); err != nil {
			return err
		}
	}
	if f.planDiffers() {
		read = nil
	}
	if err := f.follow(onBranch, nil); err != nil {
		return err
	}
	return f.adoptPlan(read, onBranch)
}

// SyncAnyway is Sync for a run that goes on whether the plan can be read or not.
func (f *Follower) SyncAnyway() error {
	err := f.Sync()
	if _, unreadable := errors.AsType[*UnreadablePlan](err); !unreadable {
		return err
	}
	// A stored run that is only rolled back has no issues to read.
	if f.plans.Source().GitHub == nil && f.recorder.FirstTime(err.Error()) {
		f.recorder.Warn("", "Your plan cannot be read just now, so the run goes on with it as it was: "+err.Error())
	}
	return nil
}

// planDiffers reports whether the plan's files in the checkout are other than the run's.
func (f *Follower) planDiffers() bool {
	changed, err := f.repo.ChangedPaths(f.checkout().Files, f.recorder.Current().Commit)
	return err != nil || slices.ContainsFunc(changed, f.plans.Files().Has)
}

// adoptPlan goes by the checkout's plan if that is the run's, and otherwise by the run's own tree. read is the former, if it has been read.
func (f *Follower) adoptPlan(read *planstore.Plan, onBranch bool) error {
	var err error
	switch {
	case read != nil:
	case onBranch && !f.planDiffers():
		read, err = f.plans.Read()
	default:
		read, err = f.plans.ReadFrom(f.recorder.Current().Commit)
	}
	if err != nil {
		return &UnreadablePlan{Cause: err}
	}
	f.plans.Adopt(read, "")
	return nil
}

// importCommits builds on whatever the user has made of the branch: commits of their own, a pull, even a reset.
func (f *Follower) importCommits() error {
	at := f.checkout()
	tip := f.repo.Tip(f.branch)
	if tip == at.Head || tip == "" {
		return nil
	}
	runsTree := f.recorder.Current().Commit
	if head := f.recorder.Head(); at.Head != head && !f.hasFollowed(at.Head, head, tip) {
		f.recorder.Emit("", event.Diverged{})
		f.recorder.Notice("", "You have moved the branch while it was behind the run. Your commits stay, and the tasks since then land on top of them.")
		runsTree = at.Files
		if f.commits {
			var err error
			runsTree, err = f.repo.Overlay(at.Head, at.Files, f.plans.Files().InGit())
			if err != nil {
				return err
			}
		}
	}
	committed, err := f.repo.ChangedPaths(f.recorder.Head(), tip)
	if err != nil {
		return err
	}
	if tip != f.recorder.Head() {
		if err := f.addCommits(tip, runsTree, committed); err != nil {
			return err
		}
	}
	known, err := f.repo.Overlay(at.Files, tip, committed)
	if err != nil {
		return err
	}
	return f.record(event.Checkout{Checkpoint: f.recorder.Current().N, Head: tip, Files: known})
}

// hasFollowed reports whether the branch did go from one commit to another, just before a crash kept that from being recorded.
func (f *Follower) hasFollowed(from, to, tip string) bool {
	if !f.repo.IsAncestor(to, tip) {
		return false
	}
	// After a rollback, every commit of the user's has the new head in its history, whether the branch had gone back or not.
	wentBack := f.repo.IsAncestor(to, from)
	return !wentBack || !f.repo.IsAncestor(from, tip)
}

func (f *Follower) addCommits(tip, runsTree string, committed []string) error {
	tree, err := f.repo.Overlay(runsTree, tip, committed)
	if err != nil {
		return err
	}
	commits := event.Checkpoint{Kind: event.AtEdits, Head: tip, Tip: tip, Ahead: true, Subject: f.timeline.Messages.Subject("your commits")}
	if tipTree, _ := f.repo.TreeOf(tip); tree != tipTree {
		_, _, err = f.timeline.saveAhead(commits, tree)
		return err
	}
	commits.Commit = tip
	_, _, err = f.timeline.add(commits, f.recorder.Current().Commit)
	return err
}

// leaveEditsOut takes uncommitted edits of the user's out of the run's tree, where a time of work in place may have left them.
// The next task's commit would take them in.
func (f *Follower) leaveEditsOut() error {
	if !f.commits {
		return nil
	}
	head := f.recorder.Head()
	current := f.recorder.Current().Commit
	uncommitted, err := f.repo.ChangedPaths(head, current)
	uncommitted = slices.DeleteFunc(uncommitted, f.plans.Files().Has)
	if err != nil || len(uncommitted) == 0 {
		return err
	}
	tree, err := f.repo.Overlay(current, head, uncommitted)
	if err != nil {
		return err
	}
	_, _, err = f.timeline.saveAhead(event.Checkpoint{Kind: event.AtSave, Subject: f.timeline.Messages.Subject("without uncommitted edits")}, tree)
	return err
}

// importEdits takes the user's edits to the plan into the run's tree. read is nil if the plan cannot be read, and then only its logs count.
func (f *Follower) importEdits(read *planstore.Plan) error {
	at := f.checkout()
	current := f.recorder.Current().Commit
	planPaths := f.plans.Files().InGit()
	isSound := func(path string) bool { return planstore.IsLog(path) || !f.plans.Files().Has(path) }
	if read != nil {
		planPaths = append(planPaths, read.Files.InGit()...)
		isSound = func(string) bool { return true }
	}
	seen, err := f.observe(at.Files, planPaths)
	if err != nil {
		return err
	}
	edited, err := f.repo.ChangedPaths(at.Files, seen)
	if err != nil || len(edited) == 0 {
		return err
	}
	onTheirWay, err := f.repo.ChangedPaths(at.Files, current)
	if err != nil {
		return err
	}
	// An edit to the code that meets a change of the run's stays in the way.
	edited = slices.DeleteFunc(edited, func(path string) bool {
		return !isSound(path) || slices.Contains(onTheirWay, path) && !slices.Contains(planPaths, path)
	})
	tree, err := f.plans.Merge(cmp.Or(read, f.plans.Current()), planstore.Versions{Common: at.Files, Runs: current, Users: seen}, edited)
	if err != nil {
		return fmt.Errorf("take in your edits to the plan: %w", err)
	}
	if before, _ := f.repo.TreeOf(current); tree != before {
		if _, _, err := f.timeline.saveAhead(event.Checkpoint{Kind: event.AtEdits, Subject: f.timeline.Messages.Subject("your edits")}, tree); err != nil {
			return err
		}
	}
	at.Files, err = f.repo.Overlay(at.Files, seen, edited)
	if err != nil {
		return err
	}
	return f.record(at)
}

// Follow moves the checkout to where the run is, if it can. adopted are untracked files of the user's that the run has just committed
// with changes, and that the user has not touched since the task got its copies.
func (f *Follower) Follow(adopted []string) error {
	if len(adopted) > 0 {
		if err := f.keepAdopted(adopted); err != nil {
			return err
		}
	}
	return f.follow(f.repo.CurrentBranch() == f.branch, adopted)
}

// keepAdopted saves the user's versions of untracked files, which no commit has, before the run's take their place.
func (f *Follower) keepAdopted(adopted []string) error {
	at := f.checkout()
	known, err := f.repo.Observe(at.Files, adopted)
	if err != nil {
		return err
	}
	saved, err := f.timeline.Keep(known, "your untracked files", at.Head)
	if err != nil {
		return err
	}
	if err := f.timeline.KeepForGood(saved, "your untracked "+phrase.List(adopted)+", from before a task changed it"); err != nil {
		return err
	}
	at.Files = saved.Commit()
	return f.record(at)
}

func (f *Follower) follow(onBranch bool, adopted []string) error {
	at := f.checkout()
	current := f.recorder.Current()
	arrived := event.Checkout{Checkpoint: current.N, Head: f.recorder.Head(), Files: current.Commit}
	carried, err := f.carriedFiles(at, arrived)
	if err != nil {
		return err
	}
	switch operation := f.repo.OperationInProgress(); {
	case at.Head == arrived.Head && len(carried) == 0:
	case operation != "":
		err = &gitops.InTheWay{What: "a git " + operation + " is in progress"}
	case onBranch:
		err = f.moveCheckout(at, arrived, append(carried, adopted...))
	case !f.commits:
		err = &gitops.InTheWay{What: "your checkout is on another branch"}
	default:
		arrived.Files, err = f.moveBranchAlone(at, arrived.Head)
	}
	if inTheWay, blocked := errors.AsType[*gitops.InTheWay](err); blocked {
		return f.stayBehind(at, inTheWay.What)
	}
	if err != nil {
		return fmt.Errorf("bring your checkout up to date: %w", err)
	}
	if at.Obstacle != "" {
		f.recorder.Notice("", "The branch "+f.branch+" has caught up with the run.")
	}
	return f.record(arrived)
}

// carriedFiles are those that a move has to take care of beyond what the commits say.
func (f *Follower) carriedFiles(from, to event.Checkout) ([]string, error) {
	changed, err := f.repo.ChangedPaths(from.Files, to.Files)
	if err != nil || !f.commits {
		return changed, err
	}
	committed, err := f.repo.ChangedPaths(from.Head, to.Head)
	changed = slices.Compact(slices.Sorted(slices.Values(append(changed, committed...))))
	return slices.DeleteFunc(changed, func(path string) bool { return !f.plans.Files().Has(path) }), err
}

func (f *Follower) moveCheckout(from, to event.Checkout, carried []string) error {
	tree, err := f.repo.TreeOf(from.Files)
	if err != nil {
		return err
	}
	known, err := f.timeline.Keep(tree, "the plan in your checkout", from.Head)
	if err != nil {
		return err
	}
	return f.repo.Follow(gitops.Move{Branch: f.branch, From: from.Head, To: to.Head, Carried: carried, Known: known, Want: to.Files})
}

// moveBranchAlone moves the branch while the user is on another, and returns the files that they will find when they come back.
func (f *Follower) moveBranchAlone(from event.Checkout, head string) (string, error) {
	if tip := f.repo.Tip(f.branch); tip != head {
		expected := from.Head
		if tip == "" {
			expected = ""
		}
		if err := f.repo.MoveIdleBranch(f.branch, expected, head); err != nil {
			return "", err
		}
	}
	committed, err := f.repo.ChangedPaths(from.Head, head)
	if err != nil {
		return "", err
	}
	return f.repo.Overlay(from.Files, head, committed)
}

func (f *Follower) stayBehind(at event.Checkout, obstacle string) error {
	obstacle = phrase.Line(obstacle, 200)
	if obstacle != at.Obstacle {
		f.recorder.Warn("", "The branch "+f.branch+" stays behind, since "+obstacle+". The run goes on under refs/ralph, and the branch catches up when it can.")
	}
	at.Obstacle = obstacle
	return f.record(at)
}
