package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"ralph/loop"
	"ralph/loop/journal"
	"ralph/plan"
	"ralph/ui"
)

// namedSource is the plan that the flags, the piped input or the settings name, if they do.
func (s *session) namedSource(ctx context.Context, fs *pflag.FlagSet, f *runFlags) (source journal.Source, named bool, err error) {
	settings := s.options.Settings
	source.Format = settings.Format
	switch {
	case fs.Changed("task"):
		source.Text, err = f.task, checkTask(f.task)
	case fs.Changed("file") && f.file == "", fs.Changed("specs") && f.specs == "":
		err = errors.New("the plan's name is empty: give a path")
	case f.file != "" && f.file != "-":
		source.Paths = []string{s.fromRoot(f.file)}
	case f.specs != "":
		source.Paths, source.Format = []string{s.fromRoot(f.specs)}, string(plan.Specs)
	case f.github || len(f.issues) > 0 || settings.Format == string(plan.GitHub):
		source = s.issues(f.issues)
	default:
		if source.Text, err = s.piped(ctx); source.Text == "" && err == nil {
			if f.file == "-" {
				return source, false, errors.New("standard input is empty: pipe a plan in, or name a file")
			}
			if settings.PlanSource == "github" {
				return s.issues(nil), true, nil
			}
			source, named = s.finishedText(f.force)
			return source, named, nil
		}
	}
	return source, true, err
}

func checkTask(text string) error {
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		return fmt.Errorf("-t is --task, and %s is no task: for a time limit pass --timeout %[1]sm, or in a run --iteration-timeout %[1]ss", text)
	} else if strings.TrimSpace(text) == "" {
		return errors.New("the task is empty: say what is to be done")
	}
	return nil
}

func (s *session) issues(numbers []int) journal.Source {
	o := s.options.Settings
	return journal.Source{GitHub: &journal.Issues{Repo: o.GithubRepo, Label: o.GithubLabel, Milestone: o.GithubMilestone, Assignee: o.GithubAssignee, Numbers: numbers}}
}

// piped is standard input, or "" if that is a terminal or holds nothing.
func (a *app) piped(ctx context.Context) (string, error) {
	if a.InIsTerminal {
		return "", nil
	}
	var text string
	read := make(chan error, 1)
	go func() {
		var err error
		text, err = plan.ReadText(a.In)
		read <- err
	}()
	select {
	case err := <-read:
		if strings.TrimSpace(text) == "" {
			return "", err
		}
		return text, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// fromRoot names a path as a run stores it.
func (a *app) fromRoot(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.repo.Abs(a.dir), path)
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	if rel, ok := a.repo.Rel(path); ok {
		return rel
	}
	return path
}

// fromHere names a plan as the user would type it in the current folder.
func (a *app) fromHere(src plan.Source) string {
	if rel, err := filepath.Rel(a.repo.Abs(a.dir), src.Path); err == nil {
		return filepath.ToSlash(rel)
	}
	return src.Path
}

func (s *session) sourceOf(src plan.Source) journal.Source {
	path := src.Path
	if filepath.IsAbs(path) {
		path = s.fromRoot(path)
	}
	return journal.Source{Paths: []string{filepath.ToSlash(path)}, Format: cmp.Or(s.options.Settings.Format, string(src.Format))}
}

// findSource is what runs when no plan is named: an unfinished run, a plan that is found, or one that is made now.
func (s *session) findSource(ctx context.Context) (journal.Source, error) {
	if source, ok := s.unfinished(); ok {
		return source, nil
	}
	s.copilot.start()
	source, err := s.discover(ctx)
	// Whoever types `run` again wants to hear that the plan is done, and not to be asked for another.
	_, done := errors.AsType[*loop.Finished](err)
	if s.screen == nil || !errors.Is(err, errNoPlan) && (!done || slices.Contains(s.args, "run")) {
		return source, err
	}
	src, err := s.makePlan(ctx, "", plan.Format(s.options.Settings.Format))
	return s.sourceOf(src), err
}

// unfinished is the plan of the run that goes on when none is named.
func (s *session) unfinished() (journal.Source, bool) {
	if s.options.Redo {
		return journal.Source{}, false
	}
	return loop.Unfinished(s.repo)
}

var errNoPlan = errors.New("no plan was found: name one with --file, give a task with --task, or have one written with `ralph plan GOAL`")

func (s *session) discover(ctx context.Context) (journal.Source, error) {
	all, err := plan.Discover(s.repo.Root, s.repo.Abs(s.dir), s.options.Settings.LocalPlanFile)
	if err != nil {
		return journal.Source{}, err
	}
	open := slices.DeleteFunc(slices.Clone(all), func(f plan.Found) bool {
		if f.Err != nil {
			return false
		}
		_, split := s.specsOf(f.Plan)
		return split || !s.options.Redo && f.Plan.OpenTasks() == 0
	})
	switch {
	case len(all) == 0:
		return journal.Source{}, errNoPlan
	case len(open) == 0:
		return journal.Source{}, &loop.Finished{Message: "every task of " + s.fromHere(all[0].Source) + " is done: add tasks to it, or pass --redo to run them again"}
	case len(open) == 1 && (s.screen == nil || len(s.args) > 0 || open[0].Err != nil):
		return s.sourceOf(open[0].Source), open[0].Err
	}
	return s.pick(ctx, open)
}

func (s *session) pick(ctx context.Context, found []plan.Found) (journal.Source, error) {
	var options []ui.Option
	var list strings.Builder
	for _, f := range found {
		o := ui.Option{Title: s.fromHere(f.Source)}
		if f.Err != nil {
			o.Problem = f.Err.Error()
		} else {
			o.Detail, o.Total = string(f.Plan.Format), len(f.Plan.Tasks)
			o.Done = o.Total - f.Plan.OpenTasks()
		}
		options = append(options, o)
		fmt.Fprintf(&list, "\n  %s  %s", o.Title, cmp.Or(o.Problem, fmt.Sprintf("%d of %d done", o.Done, o.Total)))
	}
	if s.screen == nil {
		return journal.Source{}, errors.New("there are several unfinished plans: name one with --file" + list.String())
	}
	i, err := s.screen.Choose(ctx, "Which plan?", append(options, ui.Option{Title: "Something new", Detail: "describe a goal, and have a plan written"}))
	if err != nil || i == len(found) {
		return journal.Source{}, cmp.Or(err, errNoPlan)
	}
	return s.sourceOf(found[i].Source), nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return plan.ReadText(file)
}

func (s *session) load(source journal.Source) (*plan.Plan, error) {
	return loop.LoadPlan(s.options, source)
}
