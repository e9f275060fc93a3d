package planstore

import (
	"slices"

	"ralph/gitops"
)

// MergedPlan is the plan's files once another branch is merged into the run's.
type MergedPlan struct {
	// Tree has them, at Paths.
	Tree  string
	Paths []string
	// Overruled are the files in which both have changed the same text, and the other branch's has won.
	Overruled []string
}

// MergeBranch is Merge for a branch of the user's, whose plan may also lack text that the run's has. A file that they have deleted stays.
func (s *Store) MergeBranch(versions Versions) (MergedPlan, error) {
	merged := MergedPlan{Tree: versions.Runs, Paths: s.Files().InGit()}
	edited, err := s.repo.ChangedPaths(versions.Common, versions.Users)
	edited = slices.DeleteFunc(edited, func(path string) bool { return !s.Files().Has(path) || !s.repo.Has(versions.Users, path) })
	if err != nil || len(edited) == 0 {
		return merged, err
	}
	of := s.Current()
	if withTasks := slices.DeleteFunc(slices.Clone(edited), IsLog); len(withTasks) > 0 {
		versions.Users, merged.Overruled, err = s.withRunsText(versions, withTasks)
		if err != nil {
			return merged, err
		}
		of, err = s.readOverlaid(versions, withTasks)
		if err != nil {
			return merged, err
		}
	}
	merged.Tree, err = s.Merge(of, versions, edited)
	return merged, err
}

// readOverlaid reads the run's plan with the user's version of some files.
func (s *Store) readOverlaid(versions Versions, paths []string) (*Plan, error) {
	tree, err := s.repo.Overlay(versions.Runs, versions.Users, paths)
	if err != nil {
		return nil, err
	}
	return s.ReadFrom(tree)
}

// withRunsText is the user's tree with what the run's version of some files has gained besides marks.
func (s *Store) withRunsText(versions Versions, paths []string) (tree string, overruled []string, err error) {
	// A file that the user has only now committed was untracked when the run started, and both have come from that version.
	uncommitted := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return s.repo.Has(versions.Common, path) })
	versions.Common, err = s.repo.Overlay(versions.Common, s.recorder.Checkpoint(1).Commit, uncommitted)
	if err != nil {
		return "", nil, err
	}
	shared := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !s.repo.Has(versions.Common, path) || !s.repo.Has(versions.Runs, path) })
	if len(shared) == 0 {
		return versions.Users, nil, nil
	}
	// A mark would conflict with an edit to the line beside it. With the roles swapped, Merge gives the run's text the earlier marks.
	unmarked, err := s.Merge(s.Current(), Versions{Common: versions.Runs, Runs: versions.Common, Users: versions.Runs}, shared)
	if err != nil {
		return "", nil, err
	}
	merged := map[string][]byte{}
	for _, path := range shared {
		texts, err := s.textsOf(Versions{Common: versions.Common, Runs: unmarked, Users: versions.Users}, path)
		if err != nil {
			return "", nil, err
		}
		text, clean, err := gitops.MergeText(s.repo, texts[0], texts[1], texts[2])
		if err != nil {
			return "", nil, err
		}
		merged[path] = text
		if !clean {
			overruled = append(overruled, path)
		}
	}
	tree, err = s.repo.WithTexts(versions.Users, merged)
	return tree, overruled, err
}
