package loop

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
)

// Start begins the run that the options describe, or goes on with it. All that can be
// found wrong is found before a branch is made. The error is a *Finished if nothing is left to do.
func Start(ctx context.Context, o Options) (*Run, error) {
	r, err := lock(o)
	if err != nil {
		return nil, err
	}
	if err := r.open(ctx); err != nil {
		r.seal(r.unlock)
		return nil, err
	}
	r.launch()
	return r, nil
}

func (r *Run) open(ctx context.Context) error {
	r.ended = true
	if err := r.repo.Ready(); err != nil {
		return err
	}
	at, err := r.repo.Status()
	if err != nil {
		return err
	}
	if err := r.connect(); err != nil {
		return err
	}
	p, unread := fetch(ctx, r.outside.options, r.options.Source, r.secrets.Set)
	e, err := toResume(r.options, at, p)
	if err != nil {
		return err
	}
	if e != nil && unread != nil && e.Source.GitHub == nil {
		_, p, _ = load(r.repo.Root, e.Source, r.secrets.Set) // a task may have moved it; if not, begin reports it
	}
	var notice string
	if e == nil {
		if unread != nil {
			return unread
		}
		e = &earlier{}
		if e.Run, notice, err = r.newRun(p); err != nil {
			if publisher := r.outside.publisher; publisher != nil {
				// A crash may have left a label, and the user may have pushed finished work.
				err = cmp.Or(publisher.Sync(ctx, &event.State{}), err)
			}
			return err
		}
	} else if p != nil && e.isOver(p) && r.outside.publisher == nil {
		return &Finished{"every task of this plan is done, on the branch " + e.Branch + ": add tasks to it, or pass --redo to run them again"}
	}
	r.stored, r.options.Source = e.Run, e.Source
	if err := r.preflight(ctx, at, &e.state, p, r.options.Confirm); err != nil {
		return err
	}
	e.Args = r.options.Args
	if err := e.Save(); err != nil {
		return err
	}
	if err := r.attach(e.Run); err != nil {
		return err
	}
	if err := r.begin(at, p); err != nil {
		return err
	}
	if r.ended = false; notice != "" {
		r.warn("", notice)
	}
	return nil
}

// isOver reports whether the run ended well, and the plan has gained nothing since.
func (e *earlier) isOver(p *plan.Plan) bool {
	return e.state.End != nil && e.state.End.Exit == event.ExitDone && !slices.ContainsFunc(p.Tasks, func(t plan.Task) bool {
		return t.Open() && (!e.has(t) || p.Format != plan.GitHub && e.state.Task(t.ID).Status == event.Done)
	})
}

func (r *Run) newRun(p *plan.Plan) (stored journal.Run, notice string, err error) {
	o := r.options
	switch {
	case p.Format == plan.GitHub && p.OpenTasks() == 0:
		return stored, "", &Finished{strings.Join(append(p.Notices, "no open issue is left to work on"), "\n")}
	case !o.Redo && p.OpenTasks() == 0:
		return stored, "", &Finished{"every task of this plan is done: add tasks to it, or pass --redo to run them again"}
	}
	branch, notice, err := chooseBranch(o, p)
	// What a task writes into the plan must not change how it is read.
	if o.Source.GitHub == nil {
		o.Source.Format = string(p.Format)
	}
	stored = r.store.New(branch, o.Dir, o.Source)
	stored.Named, stored.Redo = p.Branch, o.Redo
	return stored, notice, err
}

// restart goes on with a run that has ended, from the screen that is still open.
func (r *Run) restart(ctx context.Context) error {
	if err := cmp.Or(r.repo.Ready(), r.connect()); err != nil {
		return err
	}
	at, err := r.repo.Status()
	if err != nil {
		return err
	}
	p, _ := fetch(ctx, r.outside.options, r.options.Source, r.secrets.Set) // begin reports it, once on the run's branch
	s := r.State()
	confirm := func(ctx context.Context, title, detail string) (bool, error) {
		return r.confirm(ctx, "", title, detail), nil
	}
	if err := r.preflight(ctx, at, &s, p, confirm); err != nil {
		return err
	}
	return r.begin(at, p)
}
