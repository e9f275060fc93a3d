// Package loop is the run: it picks a task, iterates on it, verifies the claim and makes checkpoints.
// Commands go in, and one ordered stream of Events comes out.
//
// One goroutine, the scheduler, obeys the commands and decides what starts. Whatever takes long is a
// job with a goroutine of its own: a task, or the checks before and after the tasks. All of them change
// the run's state only by giving events to the recorder.
//
// It imports its own subpackages, plan, gitops, config and assets, and knows nothing of terminals.
package loop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/agent/copilot"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/proc"
	"ralph/loop/secret"
	"ralph/plan"
)

// Options say what to run, and how.
type Options struct {
	Repo       *gitops.Repo
	Dir        string // where the user is, from the root
	Settings   config.Settings
	Source     journal.Source
	Args       []string // the command line, to be stored with the run
	Iterations int      // the cap on the whole run; 0 is none
	Redo       bool     // finished tasks run again
	Yes        bool     // confirmations are answered with yes
	Scripted   bool     // the model is a script, which the user is told

	// Confirm asks the user before the run starts. It is nil when nobody is watching.
	Confirm func(ctx context.Context, title, detail string) (bool, error)
	// Copilot returns the runtime, which was started with proc.Tag.
	Copilot func(context.Context) (*copilot.Runtime, error)
}

// Run is a run that this process has the work tree for.
type Run struct {
	History
	*recorder
	scheduler

	options  Options
	settings *config.Settings
	store    journal.Store
	unlock   func()
	life     context.Context // ends at Stop
	stop     context.CancelCauseFunc
	initial  event.State

	home     *gitops.WorkTree // the user's own work tree
	turn     chan struct{}    // holds a token while a parallel task, or the scheduler beside one, uses home
	book     atomic.Pointer[book]
	issues   *plan.Plan
	briefing briefing
	runtime  *copilot.Runtime
	runner   check.Runner

	outside   outside
	questions questions
	worktrees worktrees

	mu      sync.Mutex
	checks  []check.Check
	trunks  map[string]string // where the protected branches stand
	granted map[string]bool   // what the user has allowed for this run
	warned  map[string]bool
}

// halt is a reason for the whole run to end.
type halt struct {
	exit   event.Exit
	reason string
	gentle bool // running tasks may finish first
}

func (h *halt) Error() string { return h.reason }

var errStopped = &halt{exit: event.ExitInterrupted, reason: "interrupted"}

// haltFor takes any other error for a fault that the run cannot work around.
func haltFor(err error) *halt {
	if h, ok := errors.AsType[*halt](err); ok {
		return h
	}
	return &halt{exit: event.ExitUnfinished, reason: err.Error()}
}

// Store is where a work tree's runs are kept.
func Store(repo *gitops.Repo) journal.Store { return journal.At(repo.GitDir, repo.CommonDir) }

// lock takes the work tree, and ends what a Ralph that crashed in it left running.
func lock(o Options) (*Run, error) {
	r := &Run{options: o, store: Store(o.Repo), recorder: newRecorder(), scheduler: newScheduler(), turn: make(chan struct{}, 1)}
	r.granted, r.warned = map[string]bool{}, map[string]bool{}
	r.settings, r.repo, r.state = &r.options.Settings, o.Repo, r.snapshot
	var err error
	if r.unlock, err = r.store.Lock(); err != nil {
		return nil, err
	}
	if old, err := os.ReadFile(r.store.File("tag")); err == nil && len(old) == len(proc.Tag) && string(old) != proc.Tag {
		proc.Reap(string(old))
	}
	if err := errors.Join(os.WriteFile(r.store.File("tag"), []byte(proc.Tag), 0o600), proc.Contain()); err != nil {
		r.unlock()
		return nil, err
	}
	r.life, r.stop = context.WithCancelCause(context.Background())
	r.secrets.Set = Secrets(o.Repo)
	r.runner.Env, r.runner.Timeout = append(proc.Environ(copilot.Credentials), proc.Tag), r.settings.CheckTimeout
	r.repo.Hidden = copilot.Credentials
	return r, nil
}

// attach opens the stored run for writing.
func (r *Run) attach(stored journal.Run) (err error) {
	if r.journal, err = stored.Open(); err != nil {
		return err
	}
	r.stored, r.initial = stored, r.snapshot()
	r.broke = func(err error) { r.abort(haltFor(err)) }
	r.observe = r.notice
	r.home = gitops.NewWorkTree(r.repo, stored.Branch, vault(stored))
	r.home.IsSecret = r.secrets.In
	if r.settings.Verbose {
		r.repo.Trace = func(command string) { r.emit("", event.Trace{Kind: "git", Text: command}) }
	}
	err = r.home.LoadUntracked()
	r.secrets.AddFiles(r.repo.Root, r.home.Untracked())
	return err
}

// Secrets are those that are known before a run: Ralph's own credentials, and the files of secrets at the root.
func Secrets(repo *gitops.Repo) *secret.Set {
	secrets := &secret.Set{}
	secrets.AddEnvironment(copilot.Credentials)
	secrets.AddFiles(repo.Root, nil)
	return secrets
}

func vault(stored journal.Run) gitops.Vault { return gitops.Vault(stored.Path("vault")) }

// Open takes up a stored run without working on it. It can be rolled back, and Approve starts it again.
func Open(o Options, stored journal.Run) (*Run, error) {
	o.Source, o.Dir = stored.Source, stored.Dir
	r, err := lock(o)
	if err != nil {
		return nil, err
	}
	if err := r.attach(stored); err != nil {
		r.unlock()
		return nil, err
	}
	r.initial, r.ended = AtRest(r.initial), true
	r.launch()
	return r, nil
}

// AtRest is the state of a run that no process has: one that crashed counts as interrupted.
func AtRest(s event.State) event.State {
	for _, t := range s.Tasks {
		if t.Status == event.Running {
			s.Apply(event.Event{Time: s.Updated, Task: t.ID, Body: event.TaskEnded{Status: event.Pending}})
		}
	}
	if s.End == nil {
		s.Apply(event.Event{Time: s.Updated, Body: event.RunEnded{Exit: errStopped.exit, Reason: errStopped.reason}})
	}
	return s
}

// Initial is the state that the events are to be folded onto.
func (r *Run) Initial() event.State { return r.initial.Clone() }

// State is where the run stands now.
func (r *Run) State() event.State { return r.snapshot() }

// Events delivers all that happens, in order. It stays open when the run ends, and is closed after Stop.
func (r *Run) Events() <-chan []event.Event { return r.out }

// Transcript reads a task's events, or with "" the run's own.
func (r *Run) Transcript(task string) ([]event.Event, error) {
	r.flush(task)
	return r.History.Transcript(task)
}

// PlanFile is the file for the user to edit, or "" if the plan is in no one file.
func (r *Run) PlanFile() string {
	if b := r.book.Load(); b != nil {
		return b.Path
	}
	if _, p, err := load(r.repo.Root, r.stored.Source, r.secrets.Set); err == nil {
		return p.Path
	}
	return ""
}

// Models lists the models that SetModel may name.
func (r *Run) Models(ctx context.Context) ([]string, error) {
	runtime, err := r.options.Copilot(ctx)
	if err != nil {
		return nil, err
	}
	return runtime.Models(ctx)
}

func (r *Run) attended() bool { return r.options.Confirm != nil }

func (r *Run) say(task, text string) { r.emit(task, event.Notice{Text: text}) }

func (r *Run) warn(task, text string) { r.emit(task, event.Notice{Warning: true, Text: text}) }

// takeTurn waits for the user's work tree.
func (r *Run) takeTurn(ctx context.Context) (release func(), err error) {
	select {
	case r.turn <- struct{}{}:
		return func() { <-r.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// count puts a number before a noun that takes an s.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
