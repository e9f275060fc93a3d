package loop

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/notify"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/loop/task"
	"ralph/plan"
)

// startup takes a run from rest to where its first task can start. A new run, a resumed one and
// one that is started again from the screen all go through begin, each of whose steps can be repeated after a crash.
type startup struct {
	options Options
	// typed are the settings of this command line alone, and kept the flags that come from an earlier one.
	typed  config.Settings
	kept   []string
	stored journal.Run
	claim  *checkoutClaim
	// base is what a new run builds on, if that is not what is checked out.
	base      base
	listeners recorder.Listeners
	preflight preflight
	newRunner func(agent.Agent, task.Briefing) *task.Runner

	recorder *recorder.Recorder
	plans    *planstore.Store
	secrets  *secret.Set
	notifier *notify.Notifier
	checkout *checkpoint.Checkout
	importer *checkpoint.Importer
	recovery *checkpoint.Recovery
	follower *checkpoint.Follower

	journalIsOpen bool
	connected     bool
	// runner is nil until the run has been started in this process.
	runner *task.Runner
}

// first starts the run that was chosen for a command line.
func (s *startup) first(ctx context.Context, chosen choice) error {
	publishes, err := s.connect()
	if err != nil {
		return err
	}
	// A finished run that publishes goes on all the same, since a crash or an outage may have left something unpublished.
	if chosen.finished != nil && (!publishes || !chosen.resumes) {
		// With no run to go on with, a crash may still have left a label, or the user may have pushed finished work.
		if err := s.notifier.PublishNow(ctx, &event.State{}); err != nil {
			return err
		}
		return chosen.finished
	}
	s.base = chosen.base
	if err := s.begin(ctx, chosen.plan, s.options.Confirm, true); err != nil {
		return err
	}
	noteDrift(s.options.Repo, s.recorder)
	for _, notice := range chosen.notices {
		s.recorder.Warn("", notice)
	}
	return nil
}

// again starts a run that has ended, from the screen that is still open.
func (s *startup) again(ctx context.Context, confirm Confirm, renews bool) error {
	if err := s.options.Repo.Ready(); err != nil {
		return err
	}
	if err := confirmTrackerCommands(ctx, s.options, confirm); err != nil {
		return err
	}
	if _, err := s.connect(); err != nil {
		return err
	}
	current, err := loadPlan(ctx, s.options, s.plans.Source())
	// A file that cannot be read here may be on the run's branch. If not, begin reports it.
	if err != nil && s.stored.Source.IsTracked() {
		return err
	}
	return s.begin(ctx, current, confirm, renews)
}

// connect finds the remote, GitHub and the tracker, if the run needs them, and reports whether it publishes anything.
func (s *startup) connect() (publishes bool, err error) {
	needsGitHub := s.stored.Source.IsOnGitHub() || s.options.Settings.PR
	options, err := publishOptions(s.options, s.stored.Source, needsGitHub)
	if err != nil {
		return false, err
	}
	if options.GitHub != nil {
		s.secrets.Add(options.GitHub.Token())
	}
	s.connected = true
	return s.notifier.Connect(options)
}

// begin finds all that is wrong before it changes anything. current is nil if the plan is only on the run's branch.
// Unless it renews, failed tasks stay failed.
func (s *startup) begin(ctx context.Context, current *plan.Plan, confirm Confirm, renews bool) error {
	before := s.recorder.State()
	model, limits := s.modelAndLimits(before.Chosen)
	isolated := !s.options.Settings.InPlace && !before.NeedsCheckout
	if err := s.claim.settle(isolated); err != nil {
		return err
	}
	s.recovery.RemoveStaleLocks()
	found, err := s.preflight.run(ctx, situation{state: &before, plan: current, midMove: s.checkout.IsMidMove(), model: model, isolated: isolated}, confirm)
	if err != nil {
		return err
	}
	s.runner = s.newRunner(found.agent, found.briefing)
	if err := s.store(); err != nil {
		return err
	}
	if s.stored.Source.IsTracked() {
		s.plans.SetTracked(current)
	}
	if err := s.claim.enter(); err != nil {
		return err
	}
	if err := s.recovery.Recover(); err != nil {
		return err
	}
	if err := s.catchUpForWorkInPlace(&before, isolated); err != nil {
		return err
	}
	started, err := s.opening(&before, found.status, current)
	if err != nil {
		return err
	}
	started.Agent = agentUnlessCopilot(&s.options.Settings)
	started.Model = model
	started.Limits = limits
	started.Isolated = isolated
	started.Renewed = started.Renewed && renews
	s.recorder.Emit("", started)
	if err := s.catchUpTimeline(started); err != nil {
		s.recorder.Emit("", event.RunEnded{Exit: event.ExitSetup, Reason: err.Error()})
		return err
	}
	s.introduce(started, found.unseen)
	s.introduceSetup(found.setup)
	s.showQuota(ctx, found.agent)
	return nil
}

// catchUpForWorkInPlace has the checkout follow one last time, if the run had workspaces and now works in place.
func (s *startup) catchUpForWorkInPlace(before *event.State, isolated bool) error {
	if isolated || !before.Run.Isolated || len(before.Checkpoints) == 0 || before.WorksInPlace() {
		return nil
	}
	if err := s.follower.Sync(); err != nil {
		return err
	}
	return s.checkout.RequireCaughtUp()
}

// modelAndLimits are what the run goes on with. What the user has chosen with a key
// outranks the settings, and gives way only to a flag that was typed after it.
func (s *startup) modelAndLimits(chosen event.Chosen) (string, event.Limits) {
	isNewFlag := func(key string) bool { return s.runner == nil && s.typed.Origin(key).IsFlag() }
	model := s.options.Settings.DefaultModel
	if chosen.Model != "" && !isNewFlag("defaultModel") {
		model = chosen.Model
	}
	limits := limitsOf(s.options)
	if chosen.Iterations > 0 && !isNewFlag("maxIterations") {
		limits.Iterations = chosen.Iterations
	}
	return model, limits
}

// store writes the run's description and opens its journal, unless that is open already.
func (s *startup) store() error {
	if s.journalIsOpen {
		return nil
	}
	if err := s.stored.Save(); err != nil {
		return fmt.Errorf("store the run: %w", err)
	}
	return s.openJournal()
}

func (s *startup) openJournal() error {
	opened, err := s.stored.Open()
	if err != nil {
		return err
	}
	s.recorder.Attach(opened, s.listeners)
	s.journalIsOpen = true
	return nil
}

// opening is the event that starts the run from where it stood.
func (s *startup) opening(before *event.State, status gitops.Status, current *plan.Plan) (event.RunStarted, error) {
	started := before.Run
	if started.Run == "" {
		base, err := s.baseCommit(status)
		if err != nil {
			return started, err
		}
		started = event.RunStarted{Run: s.stored.ID, Branch: s.stored.Branch, Base: base, Plan: planName(s.options.Repo, current), Format: string(current.Format)}
		if status.Branch != s.stored.Branch {
			started.BaseBranch = cmp.Or(s.base.branch, status.Branch)
		}
	}
	started.Resumed = len(before.Checkpoints) > 0
	started.Renewed = before.End != nil && before.End.Exit != event.ExitInterrupted
	started.Scripted = s.options.Scripted
	started.Review = s.options.Settings.Review
	started.NoCommit = !s.options.Settings.AutoCommit
	started.Parallel = s.options.Settings.Parallel
	return started, nil
}

// baseCommit is the commit that a new run builds on. A repository that has none gets an empty one.
func (s *startup) baseCommit(status gitops.Status) (string, error) {
	repo := s.options.Repo
	if base := cmp.Or(repo.Tip(s.stored.Branch), s.base.commit, status.Head); base != "" {
		return base, nil
	}
	return repo.CommitForBranch("", s.preflight.messages.Subject("start")+"\n")
}

// catchUpTimeline gives a new run its branch and its first checkpoint, and a resumed one what the user has done meanwhile.
func (s *startup) catchUpTimeline(started event.RunStarted) error {
	inPlace := recorder.Read(s.recorder, (*event.State).WorksInPlace)
	if !started.Resumed {
		if err := s.createBranch(started.Base); err != nil {
			return err
		}
	}
	switch {
	case started.Resumed && inPlace:
		return s.importer.Import(checkpoint.NewFilesStayUntracked)
	case started.Resumed:
		return s.follower.Sync()
	case inPlace:
		return s.importer.Start()
	}
	return s.follower.Start()
}

func (s *startup) createBranch(base string) error {
	if err := s.claim.createBranch(base, s.base.commit == ""); err != nil {
		return fmt.Errorf("make the run's branch: %w", err)
	}
	read, err := s.plans.Read()
	if err != nil {
		return err
	}
	archive, err := archiveLastPRD(s.options.Repo, s.stored, read)
	if err != nil {
		return fmt.Errorf("archive the last run's PRD: %w", err)
	}
	if archive != "" {
		s.recorder.Notice("", "The last run's PRD and progress are archived in "+archive+".")
	}
	if s.stored.Redo {
		if err := read.UnmarkAll(); err != nil {
			return err
		}
	}
	// Each plan's branch adds to PROGRESS.md, so two of them would always conflict there.
	if err := gitops.KeepBothOnMerge(s.options.Repo, filepath.Base(plan.ProgressPath(s.options.Repo.Root))); err != nil {
		return fmt.Errorf("tell git how to merge PROGRESS.md: %w", err)
	}
	return s.plans.Locate()
}

// introduce tells the user what they should know before a token is spent.
func (s *startup) introduce(started event.RunStarted, unseen []string) {
	if len(unseen) > 0 {
		s.recorder.Warn("", "Your uncommitted changes in "+phrase.List(unseen)+" stay as they are. The agent and the checks do not see them: commit them if they should.")
	}
	// A tracker's tasks are others at each start, and so may their notices be.
	if !started.Resumed || s.stored.Source.IsTracked() {
		for _, notice := range s.plans.Current().Content.Notices {
			s.recorder.Warn("", notice)
		}
	}
	if len(s.kept) > 0 && s.recorder.FirstTime("the flags that are kept") {
		s.recorder.Notice("", "The run keeps its earlier flags: "+strings.Join(s.kept, " ")+". Pass --forget-flags to drop them.")
	}
	if commands := allRepositoryCommands(s.options); len(commands) > 0 && s.options.Confirm == nil {
		s.recorder.Notice("", "From the repository's settings, its workflows or the plan: "+strings.Join(commands, "; "))
	}
	if !s.options.Yes {
		return
	}
	for _, t := range s.recorder.State().Tasks {
		if t.Vanished && t.Status != event.Skipped && t.Status != event.Done {
			s.recorder.Emit(t.ID, event.TaskEnded{Status: event.Skipped, Reason: "taken out of the plan"})
		}
	}
}

// introduceSetup says what the agent could not load, and names the commands that nobody was asked about.
func (s *startup) introduceSetup(setup agent.Setup) {
	for _, warning := range setup.Warnings {
		s.recorder.Warn("", warning)
	}
	if len(setup.Commands) > 0 && s.options.Confirm == nil {
		s.recorder.Notice("", "From the repository's set-up of "+agentsInWords(&s.options.Settings)+": "+strings.Join(setup.Commands, "; "))
	}
}

// showQuota records what the account has left. A run can do without knowing that.
func (s *startup) showQuota(ctx context.Context, connected agent.Agent) {
	quota, err := connected.Quota(ctx)
	switch {
	case err != nil:
		s.recorder.Notice("", "The quota is not shown: "+err.Error())
	case quota.Unit != "":
		s.recorder.Emit("", event.QuotaRead{Quota: quota})
	case s.options.Settings.MaxCredits > 0:
		s.recorder.Warn("", "--max-credits caps only what Copilot bills, and it names no quota here. For a provider of your own, use --max-run-tokens.")
	}
}

// beforeRollback does as much of a start as a rollback needs, since it may be the first thing that happens to a stored run.
func (s *startup) beforeRollback() error {
	if !s.connected {
		if _, err := s.connect(); err != nil {
			s.recorder.Warn("", "The remote or the tracker is not told of this rollback: "+err.Error())
		}
	}
	if err := s.claim.takeIfInUse(); err != nil {
		return err
	}
	neverStarted := s.runner == nil
	if neverStarted {
		s.recovery.RemoveStaleLocks()
	}
	if err := s.recovery.Recover(); err != nil {
		return err
	}
	if crashed := recorder.Read(s.recorder, func(state *event.State) bool { return state.End == nil }); crashed && neverStarted {
		s.recorder.Emit("", event.Interrupted.Ending())
	}
	return nil
}
