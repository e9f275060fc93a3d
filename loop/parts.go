package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/journal"
	"ralph/loop/notify"
	"ralph/loop/permit"
	"ralph/loop/planstore"
	"ralph/loop/proc"
	"ralph/loop/question"
	"ralph/loop/recorder"
	"ralph/loop/schedule"
	"ralph/loop/secret"
	"ralph/loop/task"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

// parts are those of a run's parts that Run itself uses. assemble, below, shows them all.
type parts struct {
	policy       schedule.Policy
	recorder     *recorder.Recorder
	plans        *planstore.Store
	startup      *startup
	jobs         *jobs
	connectAgent func(context.Context) (agent.Agent, error)
}

// Secrets are those that are known before a run: the agent's credentials, and the files of secrets at the root.
func Secrets(repo *gitops.Repo, credentials []string) *secret.Set {
	secrets := &secret.Set{}
	secrets.AddEnvironment(credentials)
	secrets.AddFiles(repo.Root, nil)
	return secrets
}

func vaultOf(stored journal.Run) gitops.Vault { return gitops.Vault(stored.Path("vault")) }

// assemble makes the parts of a run, and hands each what it uses. It writes nothing.
func assemble(typed Options, stored journal.Run, state event.State, hold *journal.Hold, onFault func(error)) (*parts, error) {
	o, kept, err := typed.resuming(stored)
	if err != nil {
		return nil, err
	}
	stored.Args = o.Args
	o.Repo.Hidden = o.Credentials
	settings := &o.Settings
	secrets := Secrets(o.Repo, o.Credentials)
	rec := recorder.New(state, secrets)
	plans := planstore.New(o.Repo, stored, rec, secrets, settings.CommitProgress)
	hookEnv := append(proc.Environ(o.Credentials), "RALPH_RUN="+stored.ID)
	checks := verify.NewChecks(o.checkSearch(), append(proc.Environ(o.Credentials), o.ProcessTag), rec)
	spaces, err := assembleWorkspaces(o, stored, rec, plans, checks, secrets)
	if err != nil {
		return nil, err
	}
	user := question.NewDesk(rec, o.isAttended(), settings.AnswerTimeout)
	notifier := notify.New(settings.Hooks, o.Repo.Root, hookEnv, rec)
	start := &startup{
		options:   o,
		typed:     typed.Settings,
		kept:      kept,
		stored:    stored,
		claim:     &checkoutClaim{repo: o.Repo, branch: stored.Branch, hold: hold, checkout: spaces.Checkout, recorder: rec, isUnwanted: o.Detached || o.opened},
		listeners: recorder.Listeners{OnEvent: notifier.OnEvent, OnError: onFault},
		preflight: preflight{options: o, branch: stored.Branch, checks: checks, messages: spaces.Timeline.Messages},
		recorder:  rec,
		plans:     plans,
		secrets:   secrets,
		notifier:  notifier,
		checkout:  spaces.Checkout,
		importer:  spaces.Importer,
		recovery:  checkpoint.NewRecovery(spaces.Lander, spaces),
		follower:  spaces.Follower,
		newRunner: func(connected agent.Agent, briefing task.Briefing) *task.Runner {
			return assembleRunner(o, connected, briefing, spaces, user, secrets)
		},
	}
	return &parts{
		policy:       policyOf(o),
		recorder:     rec,
		plans:        plans,
		startup:      start,
		jobs:         &jobs{startup: start, spaces: spaces, checks: checks, user: user, notifier: notifier, recorder: rec, plans: plans, tag: o.ProcessTag},
		connectAgent: func(ctx context.Context) (agent.Agent, error) { return connectUnasked(ctx, o) },
	}, nil
}

func policyOf(o Options) schedule.Policy {
	return schedule.Policy{
		Parallel:          o.Settings.Parallel,
		PauseBetweenTasks: o.Settings.PauseBetweenTasks,
		FailFast:          o.Settings.FailFast,
		LookAhead:         o.Settings.LookAhead,
		Attended:          o.isAttended(),
		Yes:               o.Yes,
	}
}

func limitsOf(o Options) event.Limits {
	return event.Limits{
		Iterations:       o.Settings.MaxIterations,
		Tokens:           o.Settings.MaxTokens,
		RunIterations:    o.Iterations,
		RunTokens:        o.Settings.MaxRunTokens,
		Credits:          o.Settings.MaxCredits,
		Timeout:          o.Settings.Timeout,
		IterationTimeout: o.Settings.IterationTimeout,
		StallTimeout:     o.Settings.StallTimeout,
		CheckTimeout:     o.Settings.CheckTimeout,
	}
}

// assembleWorkspaces makes the parts that work with git.
func assembleWorkspaces(o Options, stored journal.Run, rec *recorder.Recorder, plans *planstore.Store, checks *verify.Checks, secrets *secret.Set) (*workspace.Provider, error) {
	settings := o.Settings
	if settings.Verbose {
		o.Repo.Intercept = func(args []string) error {
			rec.Emit("", event.Trace{Kind: "git", Text: "git " + strings.Join(args, " ")})
			return nil
		}
	}
	files := gitops.NewWorkTree(o.Repo, stored.Branch, vaultOf(stored))
	files.IsSecret = secrets.In
	files.IsPlanFile = func(path string) bool { return plans.Files().Has(path) }
	// In place, PROGRESS.md lies among the agent's files even when it is to stay off the branch.
	files.StaysOut = func(path string) bool { return slices.Contains(plans.Files().Outside, o.Repo.Abs(path)) }
	if err := files.LoadUntracked(); err != nil {
		return nil, fmt.Errorf("read the run's list of untracked files: %w", err)
	}
	secrets.AddFiles(o.Repo.Root, files.UntrackedPaths())
	timeline := &checkpoint.Timeline{
		Repo:      o.Repo,
		Refs:      o.Repo.Refs(stored.ID),
		Vault:     files.Vault,
		Messages:  checkpoint.Messages{Run: stored.ID, BranchPrefix: settings.BranchPrefix, Template: settings.CommitMessage},
		Recorder:  rec,
		Plans:     plans,
		Verbosity: settings.ProgressVerbosity,
	}
	checkout := checkpoint.NewCheckout(files, stored, timeline, settings.AutoCommit)
	importer := checkpoint.NewImporter(checkout, secrets)
	follower := checkpoint.NewFollower(timeline, stored.Branch, settings.AutoCommit)
	return &workspace.Provider{
		Checkout: checkout,
		Timeline: timeline,
		Importer: importer,
		Lander:   checkpoint.NewLander(checkout),
		Rewinder: checkpoint.NewRewinder(importer, checks.Forget),
		Follower: follower,
		Mainline: checkpoint.NewMainline(follower),
		Pool:     workspace.NewPool(files, timeline, settings.Shared),
		Trunks:   &guard.Trunks{},
		Grants:   permit.NewGrants(settings.AllowDelete),
		Checks:   checks,
		Recorder: rec,
		Plans:    plans,
		Secrets:  secrets,
		Dir:      o.Dir,
		Setup:    settings.Setup,
	}, nil
}

// assembleRunner makes the parts that work with the agent. A run gets them anew at each start.
func assembleRunner(o Options, connected agent.Agent, briefing task.Briefing, spaces *workspace.Provider, user *question.Desk, secrets *secret.Set) *task.Runner {
	rec := spaces.Recorder
	plans := spaces.Plans
	client := agent.NewClient(connected, func(wait event.Waiting) { rec.Emit("", wait) })
	pictures := pictureFinder(o, plans, rec)
	verifier := &verify.Verifier{Checks: spaces.Checks, OpenTrial: spaces.OpenTrial, User: user, Recorder: rec, Plans: plans, Secrets: secrets}
	if o.Settings.Review {
		verifier.Reviewer = &verify.Reviewer{Agent: client, Role: briefing.Reviewer, Settings: &o.Settings, Recorder: rec, Plans: plans, Secrets: secrets, Pictures: pictures}
	}
	return &task.Runner{
		Settings: &o.Settings,
		Yes:      o.Yes,
		Agent:    client,
		Prompts:  task.NewPrompts(briefing, o.Repo, &o.Settings, spaces.Checks, rec, plans, pictures),
		Verifier: verifier,
		User:     user,
		Grants:   spaces.Grants,
		Messages: spaces.Timeline.Messages,
		Recorder: rec,
		Plans:    plans,
		Secrets:  secrets,
	}
}
