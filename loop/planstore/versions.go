package planstore

import (
	"slices"

	"ralph/gitops"
	"ralph/plan"
)

// ReadFrom is Read for the plan as a tree has it, for when the user's checkout has another version. Its files have to be known.
func (s *Store) ReadFrom(tree string) (*Plan, error) {
	if s.Source().IsTracked() {
		return s.Read()
	}
	current := s.Current()
	if plan.Format(s.Source().Format).IsFolder() {
		widened, err := s.withSpecsOf(current, tree)
		if err != nil {
			return nil, err
		}
		current = widened
	}
	content, err := s.contentIn(current, tree)
	if err != nil {
		return nil, err
	}
	content.StandFor(current.Content)
	return &Plan{Content: content, Source: current.Source, Files: current.Files}, nil
}

// withSpecsOf is a folder of specs that also has the files of those which are in a tree, and not in the checkout.
func (s *Store) withSpecsOf(known *Plan, tree string) (*Plan, error) {
	folder, inside := s.repo.Rel(known.Content.Path)
	if !inside {
		return known, nil
	}
	paths, err := gitops.FilesIn(s.repo, tree, folder)
	if err != nil {
		return nil, err
	}
	var added []string
	for _, path := range paths {
		if !known.Files.Has(path) {
			added = append(added, plan.FilesOfSpec(s.repo.Abs(path))...)
		}
	}
	if len(added) == 0 {
		return known, nil
	}
	widened := *known
	widened.Files, err = sortFiles(s.repo, known.Content.Path, slices.Concat(added, known.Files.all), s.commitProgress)
	return &widened, err
}

func (s *Store) contentIn(of *Plan, tree string) (*plan.Plan, error) {
	copied, err := newMirror(s.repo, of, tree)
	if err != nil {
		return nil, err
	}
	defer copied.remove()
	return plan.Load(copied.source)
}

// Edit works out what a change would do to the plan as a tree has it. change gets a plan whose files are copies.
func (s *Store) Edit(tree string, change func(*Plan) error) (Edit, error) {
	return s.edit(s.Current(), tree, change)
}

func (s *Store) edit(of *Plan, tree string, change func(*Plan) error) (Edit, error) {
	copied, err := newMirror(s.repo, of, tree)
	if err != nil {
		return Edit{}, err
	}
	defer copied.remove()
	mirrored := *of
	mirrored.Source = copied.source
	if err := change(&mirrored); err != nil {
		return Edit{}, err
	}
	return copied.changes()
}

// Versions are three trees with the plan's files: the run and the user have each changed them since Common.
type Versions struct{ Common, Runs, Users string }

// Merge returns the run's tree with the user's edits to some of a plan's files. Their text is taken as it is, and the marks that
// only the run has are made in it again, so the two cannot conflict. A log keeps the lines of both.
func (s *Store) Merge(of *Plan, versions Versions, edited []string) (string, error) {
	tree, err := s.repo.Overlay(versions.Runs, versions.Users, edited)
	if err != nil {
		return "", err
	}
	changedByRun, err := s.repo.ChangedPaths(versions.Common, versions.Runs)
	if err != nil {
		return "", err
	}
	contested := slices.DeleteFunc(changedByRun, func(path string) bool { return !slices.Contains(edited, path) })
	logs := map[string][]byte{}
	for _, path := range contested {
		if !IsLog(path) || of.Content.Path == s.repo.Abs(path) {
			continue
		}
		logs[path], err = s.mergeLog(versions, path)
		if err != nil {
			return "", err
		}
	}
	tree, err = s.repo.WithTexts(tree, logs)
	if err != nil || len(logs) == len(contested) {
		return tree, err
	}
	marks, err := s.edit(of, tree, func(merged *Plan) error { return s.repeatMarks(of, versions, merged) })
	if err != nil {
		return "", err
	}
	return s.repo.WithTexts(tree, marks.InGit)
}

func (s *Store) mergeLog(versions Versions, path string) ([]byte, error) {
	texts, err := s.textsOf(versions, path)
	if err != nil {
		return nil, err
	}
	return gitops.MergeKeepingBoth(s.repo, texts[0], texts[1], texts[2])
}

// textsOf reads a file in each of the versions, in their order.
func (s *Store) textsOf(versions Versions, path string) ([]string, error) {
	var texts []string
	for _, tree := range []string{versions.Common, versions.Runs, versions.Users} {
		text, err := s.repo.File(tree, path)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

// repeatMarks makes each change of a mark that only the run has in the user's version of the plan, as far as that still has the task.
func (s *Store) repeatMarks(of *Plan, versions Versions, merged *Plan) error {
	runs, err := s.contentIn(of, versions.Runs)
	if err != nil {
		return err
	}
	wasDone := map[string]bool{}
	// The user may have had no plan at that time.
	if common, err := s.contentIn(of, versions.Common); err == nil {
		for _, entry := range common.Tasks {
			wasDone[entry.ID] = entry.Done
		}
	}
	for _, entry := range runs.Tasks {
		stillThere := func(users plan.Task) bool { return users.ID == entry.ID && users.Title == entry.Title }
		if entry.Done == wasDone[entry.ID] || !slices.ContainsFunc(merged.Content.Tasks, stillThere) {
			continue
		}
		if err := plan.Mark(merged.Source, entry.ID, entry.Done); err != nil {
			return err
		}
	}
	return nil
}
