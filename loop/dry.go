package loop

import (
	"context"

	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/plan"
)

// Outlook is what a run would do.
type Outlook struct {
	Format   string       `json:"format"`
	Branch   string       `json:"branch,omitempty"`
	Resumes  bool         `json:"resumes,omitempty"`
	Tasks    []Foreseen   `json:"tasks"` // in the order they would run
	Checks   []string     `json:"checks"`
	Commands []string     `json:"commands,omitempty"` // from the repository's settings
	Context  []string     `json:"context,omitempty"`
	Limits   event.Limits `json:"limits"`
	Notices  []string     `json:"notices,omitempty"`
}

// Foreseen is a task of an Outlook. Wave counts the groups of open tasks that could run side by side, from 1.
type Foreseen struct {
	ID        string       `json:"id"`
	Title     string       `json:"title"`
	Status    event.Status `json:"status"`
	Body      string       `json:"body"`
	Criteria  []string     `json:"criteria,omitempty"`
	DependsOn []string     `json:"dependsOn,omitempty"`
	Wave      int          `json:"wave,omitempty"`
}

// DryRun works out what Start would do. It needs no Copilot and writes nothing.
func DryRun(ctx context.Context, o Options) (Outlook, error) {
	publishing, err := publishing(o, o.Source, o.Source.GitHub != nil)
	if err != nil {
		return Outlook{}, err
	}
	p, err := fetch(ctx, publishing, o.Source, Secrets(o.Repo))
	if err != nil {
		return Outlook{}, err
	}
	b, err := newBriefing(o)
	if err != nil {
		return Outlook{}, err
	}
	look := Outlook{Format: string(p.Format), Checks: []string{}, Commands: RepositoryCommands(&o.Settings), Context: b.files, Limits: limitsOf(o), Notices: p.Notices}
	for _, c := range check.Find(o.Repo.Root, o.Dir, &o.Settings) {
		look.Checks = append(look.Checks, event.Printable(c.Command))
	}
	if err := look.findBranch(o, p); err != nil {
		return Outlook{}, err
	}
	look.Tasks = foresee(p, o.Redo)
	return look, nil
}

func (look *Outlook) findBranch(o Options, p *plan.Plan) error {
	at, err := o.Repo.Status()
	if err != nil || len(p.Tasks) == 0 {
		return err
	}
	var notice string
	if e, err := toResume(o, at, p); err != nil {
		notice = err.Error()
	} else if e != nil {
		look.Branch, look.Resumes = e.Branch, true
	} else if look.Branch, notice, err = chooseBranch(o, p); err != nil {
		return err
	}
	if notice != "" {
		look.Notices = append(look.Notices, notice)
	}
	return nil
}

func foresee(p *plan.Plan, redo bool) []Foreseen {
	for i := range p.Tasks {
		p.Tasks[i].Done = p.Tasks[i].Done && !redo
	}
	waves := map[string]int{}
	for i, wave := range p.Waves() {
		for _, t := range wave {
			waves[t.ID] = i + 1
		}
	}
	tasks := make([]Foreseen, len(p.Tasks))
	for i, t := range p.Tasks {
		status := event.Pending
		if t.Done {
			status = event.Done
		} else if t.Dropped {
			status = event.Skipped
		}
		tasks[i] = Foreseen{t.ID, event.Printable(t.Title), status, event.Printable(t.Body), t.Criteria, t.DependsOn, waves[t.ID]}
	}
	return tasks
}
