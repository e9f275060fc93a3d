package loop

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
)

// begin puts the work tree on the run's branch and the timeline up to date. Each step can be repeated after a crash.
func (r *Run) begin(at gitops.Status, p *plan.Plan) error {
	if r.options.Source.GitHub != nil {
		r.issues = p
	}
	before := r.State()
	if r.repo.Tip(r.stored.Branch) != "" && at.Branch != r.stored.Branch {
		if err := r.repo.Switch(r.stored.Branch); err != nil {
			return fmt.Errorf("cannot go to the run's branch: %w", err)
		}
	}
	if err := r.recover(); err != nil {
		return err
	}
	started, err := r.opening(&before, at, p)
	if err != nil {
		return err
	}
	r.emit("", started)
	if len(before.Checkpoints) == 0 {
		err = r.lay(started.Base)
	} else {
		err = r.sync(true)
	}
	if err = cmp.Or(err, r.watchTrunks()); err != nil {
		r.emit("", event.RunEnded{Exit: event.ExitSetup, Reason: err.Error()})
		return err
	}
	r.introduce(!started.Resumed)
	return nil
}

// opening is the event that starts the run from where it stood.
func (r *Run) opening(before *event.State, at gitops.Status, p *plan.Plan) (e event.RunStarted, err error) {
	s := r.settings
	if e = before.Run; e.Run == "" {
		e = event.RunStarted{Run: r.stored.ID, Branch: r.stored.Branch, Plan: r.planName(p), Format: string(p.Format)}
		if e.Base = cmp.Or(r.repo.Tip(e.Branch), at.Head); e.Base == "" {
			e.Base, err = r.repo.CommitForBranch("", r.subject("start")+"\n")
		}
		if at.Branch != e.Branch {
			e.BaseBranch = at.Branch
		}
	}
	e.Resumed, e.Renewed = len(before.Checkpoints) > 0, before.End != nil && before.End.Exit != event.ExitInterrupted
	e.Model, e.Scripted, e.Review, e.NoCommit, e.Parallel = s.DefaultModel, r.options.Scripted, s.Review, !s.AutoCommit, s.Parallel
	e.Limits = limitsOf(r.options)
	return e, err
}

func (r *Run) planName(p *plan.Plan) string {
	if rel, ok := r.repo.Rel(p.Path); ok {
		return rel
	}
	if p.Format == plan.GitHub {
		return p.Name
	}
	return cmp.Or(p.Path, clip(p.Tasks[0].Title, 40))
}

// lay makes the run's branch and its first checkpoint.
func (r *Run) lay(base string) error {
	if err := r.repo.SetHead(r.stored.Branch, cmp.Or(r.repo.Tip(r.stored.Branch), base)); err != nil {
		return err
	}
	b, err := r.read()
	if err != nil {
		return err
	}
	r.book.Store(b)
	r.home.Always = b.inside
	if err := r.archive(b); err != nil {
		return err
	}
	for _, t := range b.Tasks {
		if r.stored.Redo && t.Done && b.keepsMarks() {
			if err := plan.Mark(b.src, t.ID, false); err != nil {
				return err
			}
		}
	}
	now, err := r.survey(true)
	if err != nil {
		return err
	}
	if _, err := r.save(event.Checkpoint{Kind: event.AtStart, Subject: r.subject("start")}, now); err != nil {
		return err
	}
	return r.takeIn(now)
}

// archive puts the last run's PRD and progress.txt away when the file names another branch now.
func (r *Run) archive(b *book) error {
	runs, err := r.store.Runs()
	i := slices.IndexFunc(runs, func(run journal.Run) bool { return run.ID != r.stored.ID && run.Source.Same(r.options.Source) })
	if i < 0 || b.Format != plan.PRD || runs[i].Named == "" || runs[i].Named == b.Branch {
		return err
	}
	s, err := runs[i].State()
	last := s.Checkpoint(s.Current)
	if last == nil {
		return err
	}
	var prd []byte
	if name := last.Outside[b.Path]; name != "" {
		prd, err = os.ReadFile(vault(runs[i]).Path(name))
	} else {
		rel, _ := r.repo.Rel(b.Path)
		text, _ := r.repo.File(last.Commit, rel) // a run that was cleaned away has no PRD to keep
		prd = []byte(text)
	}
	if err != nil || len(prd) == 0 {
		return err
	}
	dir, err := plan.Archive(b.src, runs[i].Named, prd, time.Now())
	if dir != "" {
		r.say("", "The last run's PRD and progress are archived in "+dir+".")
	}
	return err
}

// introduce tells the user what they should know before a token is spent.
func (r *Run) introduce(fresh bool) {
	for _, notice := range r.book.Load().Notices {
		if fresh || r.issues != nil {
			r.warn("", notice)
		}
	}
	if commands := RepositoryCommands(r.settings); len(commands) > 0 && !r.attended() {
		r.say("", "From the repository's settings: "+strings.Join(commands, "; "))
	}
	for _, t := range r.State().Tasks {
		if t.Vanished && r.options.Yes && t.Status != event.Skipped && t.Status != event.Done {
			r.emit(t.ID, event.TaskEnded{Status: event.Skipped, Reason: "taken out of the plan"})
		}
	}
}
