// Package planstore owns a live run's plan: where it is, which files hold it, and how it stood when it was last read.
// Each reading goes through plansync, and what is new in it becomes an event.
// It imports plan, gitops, config/textfile, loop/event, loop/plansync, loop/journal, loop/recorder and loop/secret.
package planstore

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/plansync"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/plan"
)

// Store is safe for concurrent use.
type Store struct {
	repo           *gitops.Repo
	recorder       *recorder.Recorder
	secrets        *secret.Set
	commitProgress bool

	mu      sync.Mutex
	stored  journal.Run
	tracked *plan.Plan
	current *Plan
}

// New returns the store for a run's plan, which it has not read yet.
func New(repo *gitops.Repo, stored journal.Run, rec *recorder.Recorder, secrets *secret.Set, commitProgress bool) *Store {
	return &Store{repo: repo, recorder: rec, secrets: secrets, stored: stored, commitProgress: commitProgress}
}

// Source says where the plan is.
func (s *Store) Source() journal.Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored.Source
}

// Current is the plan as it was last read, or nil before the first reading.
func (s *Store) Current() *Plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// Files are the current plan's files. There are none before the first reading.
func (s *Store) Files() Files {
	if current := s.Current(); current != nil {
		return current.Files
	}
	return Files{}
}

// Edited lists the project's files that differ between two trees, or commits. The plan's and Ralph's own are left out.
func (s *Store) Edited(from, to string) ([]string, error) {
	paths, err := s.repo.ChangedPaths(from, to)
	return slices.DeleteFunc(paths, s.Files().Owns), err
}

// SetTracked gives a run on a tracker its plan. A tracker is asked only when the run starts.
func (s *Store) SetTracked(listed *plan.Plan) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tracked = listed
}

// Read reads the plan again. The run does not go by it until it is adopted.
func (s *Store) Read() (*Plan, error) {
	located, content, err := s.readContent()
	if err != nil {
		return nil, err
	}
	// Asking git which files it ignores takes a process, so that is done only when they are others.
	files := s.Files()
	if !slices.Equal(files.all, fullNames(s.repo.Root, content)) {
		files, err = FindFiles(s.repo, content, s.commitProgress)
	}
	return &Plan{Content: content, Source: located, Files: files}, err
}

func (s *Store) readContent() (plan.Source, *plan.Plan, error) {
	source := s.Source()
	if !source.IsTracked() {
		return Load(s.repo.Root, source, s.secrets)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tracked == nil {
		return plan.Source{}, nil, errors.New("the tracker's tasks have not been read")
	}
	return plan.Source{Root: s.repo.Root}, s.tracked, nil
}

// Adopt makes a reading the run's plan. during is the task whose agent could have edited it, or "".
func (s *Store) Adopt(read *Plan, during string) plansync.Result {
	reading := plansync.Reading{Plan: read.Content, During: during, Mask: s.secrets.Clean}
	// A tracker is asked once for each start, so all readings until the next have the same listing.
	if last := s.Current(); last != nil && last.entries != nil {
		reading.IsRepeated = last.Content == read.Content && s.Source().IsTracked()
	}
	return s.adopt(read, reading)
}

// DropUnlistedTasksAhead drops each running task that has left the plan. It is for a time when all that run have started ahead of their turn.
func (s *Store) DropUnlistedTasksAhead() {
	current := s.Current()
	s.adopt(current, plansync.Reading{Plan: current.Content, AllAreAhead: true, IsRepeated: s.Source().IsTracked(), Mask: s.secrets.Clean})
}

func (s *Store) adopt(read *Plan, reading plansync.Reading) plansync.Result {
	var result plansync.Result
	s.recorder.Amend("", func(state *event.State) event.Body {
		result = plansync.Reconcile(state, reading)
		if !result.Changed {
			return nil
		}
		return event.PlanLoaded{Tasks: result.Tasks}
	})
	adopted := *read
	adopted.entries = result.Entries
	s.setCurrent(&adopted)
	return result
}

func (s *Store) setCurrent(current *Plan) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = current
}

// Reload reads the plan and adopts it as the user's.
func (s *Store) Reload() error {
	read, err := s.Read()
	if err != nil {
		return err
	}
	s.Adopt(read, "")
	return nil
}

// Locate finds the plan's files without adopting what they say, unless they are known already.
// After a crash the files are needed first, while the plan may be the agent's or may not be readable.
func (s *Store) Locate() error {
	if s.Current() != nil {
		return nil
	}
	if read, err := s.Read(); err == nil {
		s.setCurrent(read)
		return nil
	}
	unread := &plan.Plan{Format: plan.Format(s.Source().Format)}
	if paths := s.Source().Paths; len(paths) > 0 {
		unread.Path = s.repo.Abs(paths[len(paths)-1])
	}
	files, err := FindFiles(s.repo, unread, s.commitProgress)
	if err != nil {
		return err
	}
	s.setCurrent(&Plan{Content: unread, Source: plan.Source{Root: s.repo.Root, Path: unread.Path, Text: s.Source().Text, Format: plan.Format(s.Source().Format), Mask: s.secrets}, Files: files})
	return nil
}

// HasNewTasks reports whether the plan has gained an open task since it was last adopted.
func (s *Store) HasNewTasks() (bool, error) {
	read, err := s.Read()
	if err != nil {
		return false, err
	}
	type identity struct{ id, title string }
	known := map[identity]bool{}
	for _, t := range s.Current().Content.Tasks {
		known[identity{t.ID, t.Title}] = true
	}
	isNew := func(t plan.Task) bool { return t.Open() && !known[identity{t.ID, t.Title}] }
	return slices.ContainsFunc(read.Content.Tasks, isNew), nil
}

// FollowMove looks among a task's changes for a new place of the plan, and reports whether it found one.
func (s *Store) FollowMove(changes []gitops.Change) (bool, error) {
	old, _ := s.repo.Rel(s.Current().Content.Path) // one outside the repository is in no change
	for _, change := range changes {
		switch {
		case change.From == "":
		case change.From == old:
			return true, s.addPlace(change.Path)
		case strings.HasPrefix(change.From, old+"/"):
			return true, s.addPlace(path.Dir(change.Path))
		}
	}
	return false, nil
}

func (s *Store) addPlace(place string) error {
	s.recorder.Notice("", "The plan has moved to "+place+".")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored.Source.Paths = append(slices.Clone(s.stored.Source.Paths), place)
	return s.stored.Save()
}
