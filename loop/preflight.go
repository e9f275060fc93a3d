package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/check"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/task"
	"ralph/loop/verify"
	"ralph/plan"
)

// ErrDeclined says that the user answered no before the run started.
var ErrDeclined = errors.New("nothing was started")

// preflight finds what would keep a run from working, before a branch is made or a token is spent.
type preflight struct {
	options  Options
	branch   string
	checks   *verify.Checks
	messages checkpoint.Messages
}

// situation is how a run stands as it is about to start.
type situation struct {
	state *event.State
	// plan is nil if it is only on the run's branch.
	plan    *plan.Plan
	midMove bool
	model   string
	// isolated says that the agent will work apart from the checkout.
	isolated bool
}

// findings are what the preflight had to get anyway, and the run then needs.
type findings struct {
	status   gitops.Status
	briefing task.Briefing
	agent    agent.Agent
	setup    agent.Setup
	// unseen are the files whose uncommitted changes an agent in a workspace does not get.
	unseen []string
}

// run makes the cheap tests first, while the agent is still starting. confirm is nil if nobody can be asked.
func (p preflight) run(ctx context.Context, now situation, confirm Confirm) (findings, error) {
	o := p.options
	status, err := o.Repo.Status()
	if err != nil {
		return findings{}, err
	}
	briefing, err := task.ReadBriefing(o.Repo, o.Dir, &o.Settings)
	if err != nil {
		return findings{}, err
	}
	if err := p.checks.CanRun(); err != nil {
		return findings{}, err
	}
	unseen, err := p.confirmEdits(ctx, status, now, confirm)
	if err != nil {
		return findings{}, err
	}
	if err := confirmRepositoryCommands(ctx, o, confirm); err != nil {
		return findings{}, err
	}
	if err := agentCommands(o).confirm(ctx, o, confirm); err != nil {
		return findings{}, err
	}
	if err := p.canCommit(ctx); err != nil {
		return findings{}, err
	}
	connected, err := o.Agent(ctx, &o.Settings)
	if err != nil {
		return findings{}, err
	}
	setup, err := setUpAgent(ctx, o, connected, confirm)
	if err != nil {
		return findings{}, err
	}
	err = connected.Ready(ctx, agent.Needs{Models: o.Settings.Models(now.model), Sandbox: o.Settings.Sandbox, Settings: &o.Settings})
	if err == nil && !now.isolated {
		err = canWorkInPlace(ctx, o, now.model)
	}
	return findings{status: status, briefing: briefing, agent: connected, setup: setup, unseen: unseen}, err
}

// confirmEdits asks before work in place makes a commit of the user's uncommitted edits. Otherwise they stay as they are, and it returns their files.
func (p preflight) confirmEdits(ctx context.Context, status gitops.Status, now situation, confirm Confirm) (unseen []string, err error) {
	commits := p.options.Settings.AutoCommit
	if status.Branch == p.branch && p.editsAreTheRuns(now) || now.isolated && !commits {
		return nil, nil
	}
	planFiles, err := planstore.FindFiles(p.options.Repo, cmp.Or(now.plan, &plan.Plan{}), true)
	if err != nil {
		return nil, err
	}
	if now.isolated {
		// Ralph reads the plan and its settings from the checkout, but a check script runs as the workspace has it.
		return editedFiles(status, func(path string) bool { return planFiles.Owns(path) && !strings.HasPrefix(path, check.ScriptDir) })
	}
	edited, err := editedFiles(status, planFiles.Owns)
	if err != nil {
		return nil, err
	}
	if len(edited) == 0 || p.options.Yes {
		return nil, nil
	}
	fate := "a commit of their own on " + p.branch
	if !commits {
		fate = "the run's first checkpoint"
	}
	if confirm == nil {
		return nil, fmt.Errorf("there are uncommitted changes in %s: commit them, or pass --yes to make them %s", phrase.List(edited), fate)
	}
	detail := fmt.Sprintf("Your changes in %s become %s. Nothing is stashed or lost.", phrase.List(edited), fate)
	return nil, require(ctx, confirm, "Go on with uncommitted changes?", detail)
}

// editsAreTheRuns reports whether the run has left uncommitted changes of its own in the checkout.
func (p preflight) editsAreTheRuns(now situation) bool {
	unfinished, _ := now.state.Unfinished()
	neverCommits := now.state.Run.NoCommit && !p.options.Settings.AutoCommit
	crashedInPlace := slices.ContainsFunc(now.state.Tasks, func(t event.Task) bool { return t.Status == event.Running && t.Worktree == "" })
	return unfinished != "" || crashedInPlace || now.midMove || neverCommits
}

// editedFiles lists the tracked files that have uncommitted changes, but for those to skip.
func editedFiles(status gitops.Status, skip func(path string) bool) ([]string, error) {
	var edited []string
	for _, entry := range status.Entries {
		path := event.Printable(entry.Path)
		if entry.Conflict {
			return nil, fmt.Errorf("%s has an unresolved conflict: resolve it and `git add` it first", path)
		}
		if !entry.Untracked && !entry.Nested && !skip(entry.Path) {
			edited = append(edited, path)
		}
	}
	return edited, nil
}

// require returns ErrDeclined unless the user says yes.
func require(ctx context.Context, confirm Confirm, title, detail string) error {
	yes, err := confirm(ctx, title, detail)
	if err == nil && !yes {
		return ErrDeclined
	}
	return err
}

// canCommit finds what would make every task's commit fail: a lock, signing that does not work, or a commit-msg hook.
func (p preflight) canCommit(ctx context.Context) error {
	repo := p.options.Repo
	if err := repo.AwaitUnlocked(); err != nil || !p.options.Settings.AutoCommit {
		return err
	}
	if err := repo.TrySigning(); err != nil {
		return fmt.Errorf("git cannot sign commits here: unlock or mend your signing key, or turn commit.gpgSign off\n%w", err)
	}
	sample := event.Task{TaskSpec: event.TaskSpec{ID: "1", Title: "add a test"}, Number: 1, Iteration: 1}
	message := p.messages.ForTask(sample, 1)
	err := repo.TryMessage(ctx, message)
	if refusal, refused := errors.AsType[*gitops.Refusal](err); refused {
		subject, _, _ := strings.Cut(message, "\n")
		return fmt.Errorf("the commit-msg hook refuses a message like %q: set commitMessage to a form that it takes, as in "+
			"`ralph config set commitMessage 'chore: task {number} - {title}'`\n%s", subject, event.Printable(check.Trim(refusal.Output)))
	}
	return err
}
