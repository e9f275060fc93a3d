package loop

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
)

// Finished is the error for a plan that has nothing left to run. It is no fault.
type Finished struct{ Message string }

func (f *Finished) Error() string { return f.Message }

// earlier is a stored run of the same plan.
type earlier struct {
	journal.Run
	state event.State
}

// toResume finds the run that the options go on with, or nil if they start a new one.
// p is the plan as it is here, or nil: an untracked plan leaves the work tree with its branch.
func toResume(o Options, at gitops.Status, p *plan.Plan) (*earlier, error) {
	runs, err := Store(o.Repo).Runs()
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if !run.Source.Same(o.Source) || o.Settings.Branch != "" && o.Settings.Branch != run.Branch {
			continue
		}
		s, err := run.State()
		if err != nil {
			return nil, err
		}
		var (
			e        = &earlier{run, s}
			tip      = o.Repo.Tip(run.Branch)
			here     = at.Branch == run.Branch
			fromBase = at.Branch == s.Run.BaseBranch && (at.Branch != "" || at.Head == s.Run.Base)
			finished = s.End != nil && s.End.Exit == event.ExitDone
			crashed  = s.Count(event.Running) > 0
		)
		switch {
		case len(s.Checkpoints) == 0 && (here || fromBase && (at.Head == s.Run.Base || at.Head == "")):
			return e, nil // it died as it began
		case tip == "", len(s.Checkpoints) == 0:
		case o.Redo && (finished || !run.Redo):
			return nil, nil
		case !crashed && p != nil && !e.isOf(p):
		case here:
			return e, nil
		case tip != s.Run.Base && o.Repo.IsAncestor(tip, at.Head): // it is merged
		case finished:
			if err := e.finishedElsewhere(p, lacksAll(o.Repo, at.Head, s.Run.Base, tip)); err != nil {
				return nil, err
			}
		case fromBase:
			return e, nil
		}
	}
	return nil, nil
}

// isOf is false when the file now holds another plan altogether.
func (e *earlier) isOf(p *plan.Plan) bool {
	if p.Path == "" || len(e.state.Tasks) == 0 {
		return true
	}
	if p.Branch != "" && e.Named != "" && p.Branch != e.Named {
		return false
	}
	return slices.ContainsFunc(p.Tasks, e.has) ||
		slices.ContainsFunc(e.state.Tasks, func(t event.Task) bool { return t.Edited != "" || t.Vanished })
}

func (e *earlier) has(t plan.Task) bool {
	known := e.state.Task(t.ID)
	return known != nil && (known.Title == t.Title || strings.Contains(known.Title, "***"))
}

// lacksAll reports whether head has none of the work between base and tip, not even squashed.
func lacksAll(repo *gitops.Repo, head, base, tip string) bool {
	work, _ := repo.ChangedPaths(base, tip)
	here, err := repo.ChangedPaths(base, head)
	return err == nil && len(work) > 0 && len(without(slices.Clone(work), here)) == len(work)
}

// finishedElsewhere keeps work that waits on an unmerged branch from being done twice, or built on.
// Where the work is absent, marks say nothing: those of an ignored plan do not leave with the branch.
func (e *earlier) finishedElsewhere(p *plan.Plan, absent bool) error {
	var repeated, added bool
	if p != nil {
		for _, t := range p.Tasks {
			repeated, added = repeated || (t.Open() || absent) && e.has(t), added || t.Open() && !e.has(t)
		}
	}
	message := fmt.Sprintf("this plan was finished on the branch %s, which is not merged here: merge it, or pass --redo to start again on a new branch", e.Branch)
	switch {
	case repeated && added:
		return fmt.Errorf("%s; the tasks added since can run once it is merged", message)
	case repeated || p == nil:
		return &Finished{message}
	}
	return nil
}

// chooseBranch names a new run's branch. The notice says why it is not the one that the plan asks for.
func chooseBranch(o Options, p *plan.Plan) (name, notice string, err error) {
	protected, err := o.Repo.Protected()
	if err != nil {
		return "", "", err
	}
	isProtected := func(name string) bool {
		return slices.ContainsFunc(protected, func(p string) bool { return strings.EqualFold(p, name) })
	}
	if name = o.Settings.Branch; isProtected(name) {
		return "", "", fmt.Errorf("a run is never on %s, the default branch: leave --branch out, or name another", name)
	} else if hasOlderPlan(o.Repo, name, p) {
		return "", "", fmt.Errorf("the branch %s lacks the plan as it is here: merge this branch into it, switch to it, or name another", name)
	} else if name != "" {
		return name, "", o.Repo.CheckBranchName(name)
	}
	if name = p.Branch; isProtected(name) {
		name, notice = "", fmt.Sprintf("The plan's branchName, %s, is the default branch, so the run gets a branch of its own.", name)
	}
	older := hasOlderPlan(o.Repo, name, p)
	if older {
		notice = fmt.Sprintf("The plan's branch, %s, lacks the plan as it is here, so the run gets a new one.", name)
	}
	if name == "" || o.Redo || older {
		base := cmp.Or(name, o.Settings.BranchPrefix+slug(topic(p)))
		name = base
		for n := 2; o.Repo.Tip(name) != "" || isProtected(name); n++ {
			name = fmt.Sprintf("%s-%d", base, n)
		}
	}
	return name, notice, o.Repo.CheckBranchName(name)
}

// hasOlderPlan reports whether a branch exists that lacks what was committed to the plan here. A run on it would miss tasks.
func hasOlderPlan(repo *gitops.Repo, branch string, p *plan.Plan) bool {
	rel, inside := repo.Rel(p.Path)
	if branch == "" || !inside || repo.Tip(branch) == "" {
		return false
	}
	tip := repo.Tip(branch)
	differs := func(commit string) bool {
		paths, _ := repo.ChangedPaths(commit, "HEAD") // with no history in common, the branch is taken as it is
		return slices.ContainsFunc(paths, func(path string) bool { return path == rel || strings.HasPrefix(path, rel+"/") })
	}
	return differs(tip) && differs(repo.MergeBase(tip, "HEAD"))
}

// topic is what a plan's branch is named after.
func topic(p *plan.Plan) string {
	switch {
	case p.Format == plan.GitHub && len(p.Tasks) == 1:
		return "issue " + p.Tasks[0].ID + " " + p.Tasks[0].Title
	case p.Format == plan.GitHub:
		return "issues"
	case p.Path == "":
		return p.Tasks[0].Title
	}
	file := path.Base(strings.ReplaceAll(p.Path, `\`, "/"))
	return strings.TrimSuffix(file, path.Ext(file))
}

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

func slug(text string) string {
	return cmp.Or(strings.Trim(notWord.ReplaceAllString(strings.ToLower(clip(norm.NFC.String(text), 40)), "-"), "-"), "task")
}

// clip makes text one line of at most so many characters.
func clip(text string, length int) string {
	line := []rune(strings.Join(strings.Fields(event.Printable(text)), " "))
	if len(line) <= length {
		return string(line)
	}
	cut := string(line[:length-1])
	if i := strings.LastIndexByte(cut, ' '); i > len(cut)/2 {
		cut = cut[:i]
	}
	return cut + "…"
}
