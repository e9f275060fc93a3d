package loop

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"ralph/assets"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/plan"
)

// briefing is what the roles are told all through a run. It is read once, so that no task can change it.
type briefing struct {
	executor, reviewer string
	files              []string // from --context
}

func newBriefing(o Options) (b briefing, err error) {
	root := o.Repo.Root
	if b.executor, err = assets.Role(root, string(event.Executor)); err != nil {
		return b, err
	}
	if b.reviewer, err = assets.Role(root, string(event.Reviewer)); err != nil {
		return b, err
	}
	dir := o.Dir
	if o.Settings.Origin("context").InRepo {
		dir = ""
	}
	files, err := plan.ContextFiles(o.Repo.Abs(dir), o.Settings.Context)
	for _, f := range files {
		if !filepath.IsAbs(f.Path) {
			f.Path = filepath.Join(dir, f.Path)
		}
		b.files = append(b.files, filepath.ToSlash(f.Path))
	}
	if err == nil {
		_, err = plan.Instructions(plan.Source{Root: root}, o.Settings.PromptTemplate)
	}
	return b, err
}

type standing struct {
	Role, Dir, Context, Instructions string
	Checks, Documents, ContextFiles  []string
}

var executorPrompt = assets.NewPrompt[standing]("executor")

// instructions is the part of the executor's prompt that is the same for every task.
func (r *Run) instructions() string {
	b := r.book.Load()
	s := standing{Role: r.briefing.executor, Dir: r.options.Dir, Context: b.Context, ContextFiles: r.briefing.files, Documents: b.Siblings}
	if rel, ok := r.repo.Rel(b.Path); ok && len(b.Tasks) > 1 {
		s.Documents = append([]string{rel}, b.Siblings...)
	}
	for _, c := range r.knownChecks(r.repo.Root) {
		s.Checks = append(s.Checks, c.Name)
	}
	var err error
	if s.Instructions, err = plan.Instructions(b.src, r.settings.PromptTemplate); err != nil && r.first(err.Error()) {
		r.warn("", "The agent goes without your instructions: "+err.Error())
	}
	return executorPrompt(s)
}

type assignment struct {
	Title, Body, Changed            string
	Optional, Review                bool
	Notes, Learnings, Failed, Tries []string
	Red                             map[string]string
}

var taskPrompt = assets.NewPrompt[assignment]("task")

// failedNamed bounds the list of failed tasks in a prompt.
const failedNamed = 5

// assignment is the part of the prompt that is this iteration's own.
func (a *attempt) assignment() (string, error) {
	t := a.task(a.id)
	s := assignment{Optional: t.Optional, Review: a.settings.Review, Notes: t.Notes, Tries: t.Tries}
	s.Title, s.Body = a.book.Load().wording(t)
	s.Red = peek(a.Run, func(state *event.State) map[string]string {
		for i := range state.Tasks {
			if other := &state.Tasks[i]; other.Status == event.Failed {
				s.Failed = append(s.Failed, other.Title)
			}
		}
		return maps.Clone(state.Red)
	})
	s.Failed = s.Failed[max(len(s.Failed)-failedNamed, 0):]
	if len(s.Red) > 0 {
		checks := a.checksFor(t, nil)
		maps.DeleteFunc(s.Red, func(name, _ string) bool { return !slices.ContainsFunc(checks, named(name)) })
	}
	changed, err := a.edited(a.base, cmp.Or(a.last, a.base))
	if err != nil {
		return "", err
	}
	s.Changed = phrase.List(changed)
	s.Learnings, err = plan.Learnings(a.repo.Root)
	return taskPrompt(s), err
}
