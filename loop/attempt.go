package loop

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"ralph/assets"
	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
)

// attempt is one go at a task, from a fresh start, in one workspace.
type attempt struct {
	*worker
	number   int
	space    *gitops.WorkTree
	worktree worktree // unless it is at home
	guard    *guard.Guard
	base     string // the commit that it builds on
	tip      string // the run's last verified commit at that time
	last     string // its latest checkpoint's commit, or ""
	saved    bool   // all its work is in a checkpoint

	learnings  []string
	files      []string // that it has changed
	conflicted []string // files that a merge left markers in
}

// An attempt ends early after so many iterations in a row that change nothing, or that fail alike.
const (
	idleIterations = 2
	sameFailures   = 3
)

// begin gives the attempt its workspace, with the task's unfinished work in it if there is any.
// With an attempt, the error is that attempt's end.
func (w *worker) begin(ctx context.Context, number int) (*attempt, error) {
	a := &attempt{worker: w, number: number, space: w.home, saved: true}
	if w.atHome {
		task, base := w.leftover()
		if a.base = base.Commit; task != "" {
			a.last = w.current().Commit
		}
	} else if err := a.enterWorktree(); err != nil {
		return nil, err
	}
	a.watch(a.base)
	a.buildOn(a.base)
	if w.atHome {
		return a, nil
	}
	return a, a.setUp(ctx)
}

func (a *attempt) watch(base string) {
	start := a.checkpoint(1)
	a.guard = &guard.Guard{
		Work: a.space, Home: a.repo.Root, Start: start.Commit, Since: start.Time, Base: base,
		Frozen: a.frozen(), MayDelete: a.mayDelete, Keep: a.keep,
	}
}

// buildOn announces the commit that the attempt's work is measured from.
func (a *attempt) buildOn(base string) {
	started := event.TaskStarted{Attempt: a.number, Base: base}
	a.base, a.guard.Base, a.guard.Head = base, base, a.head()
	if !a.atHome {
		a.guard.Head, started.Worktree = base, a.space.Root
	}
	a.emit(a.id, started)
}

// frozen lists the files that judge the agent. A script of the project's own may change if the task names it.
func (a *attempt) frozen() []string {
	globs, t := []string{check.ScriptDir, assets.AgentDir + "/reviewer.agent.md"}, a.task(a.id)
	for _, c := range a.knownChecks(a.repo.Root) {
		for _, file := range c.Files() {
			if !strings.Contains(t.Title+t.Body, path.Base(file)) {
				globs = append(globs, file)
			}
		}
	}
	return globs
}

var figures = regexp.MustCompile(`0x[0-9a-f]+|[\d.]+ ?(ms|µs|s)\b`)

// work iterates until the task is done, which is nil, or the attempt is over.
func (a *attempt) work(ctx context.Context) error {
	var idle, alike int
	var before string
	for {
		model := a.started().Model
		if a.number > 1 {
			model = cmp.Or(a.settings.EscalationModel, model)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := a.startIteration(ctx, model); err != nil {
			return err
		}
		it := &iteration{attempt: a}
		if err := it.run(ctx, model); it.done || err != nil {
			return err
		}
		if a.splits(ctx) {
			return errSplit
		}
		if idle++; it.changed || it.byUser {
			idle = 0
		}
		outcome := figures.ReplaceAllString(it.outcome, "")
		if alike++; outcome != before || !it.refuted {
			alike = 1
		}
		before = outcome
		switch {
		case it.gaveUp:
			return &stuck{it.outcome}
		case alike >= sameFailures:
			return &stuck{fmt.Sprintf("it failed the same way %d times", alike)}
		case idle >= idleIterations:
			return &stuck{fmt.Sprintf("%d iterations changed nothing", idle)}
		}
	}
}

func (r *Run) total() int { return peek(r, func(s *event.State) int { return len(s.Tasks) }) }

func (r *Run) iterationSubject(t event.Task, summary string) string {
	return r.subject(fmt.Sprintf("task %d/%d iter %d - %s", t.Number, r.total(), t.Iteration, clip(r.secrets.Clean(summary), titleLength)))
}

// mark saves the workspace as the work of the running iteration.
func (a *attempt) mark(now gitops.Snapshot, summary string, checks event.Outcome) (err error) {
	t := a.task(a.id)
	c := event.Checkpoint{Kind: event.AtIteration, Task: a.id, Iteration: t.Iteration, Subject: a.iterationSubject(t, summary), Checks: checks, Tokens: t.Tokens.Counted()}
	if a.atHome {
		c, err = a.save(c, now)
	} else {
		c, err = a.saveWorktree(c, now.Tree, a.base, a.tip, cmp.Or(a.last, a.base))
	}
	if err == nil {
		a.last, a.saved = c.Commit, true
	}
	return err
}

// abandon leaves the attempt's work on the timeline and takes it out of the way. then may write to the plan's files.
func (a *attempt) abandon(then func() error) error {
	if a.atHome {
		return a.setAside(a.id, then)
	}
	release, _ := a.takeTurn(context.Background())
	defer release()
	if err := a.keepUp(); err != nil {
		return err
	}
	return a.setAside(a.id, then)
}
