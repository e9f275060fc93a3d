package planstore

import (
	"errors"
	"slices"

	"ralph/gitops"
	"ralph/plan"
)

// Completion is what Ralph writes into the plan's files for a finished task. It is settled before the checks run,
// since they have to see the very files that the commit will hold. The zero value writes nothing.
type Completion struct {
	// Task is the one to mark, or "".
	Task string
	// Entry is what PROGRESS.md is to say of it, or nil.
	Entry     *plan.Entry
	Verbosity string
	// Progress, if set, is the text that PROGRESS.md goes back to first.
	Progress *Version
}

// Version is a file's text. It is nil for a file that does not exist.
type Version struct{ text []byte }

// EarlierProgress is PROGRESS.md as one commit has it, or nil if a later one has the same.
func (s *Store) EarlierProgress(earlier, later string) (*Version, error) {
	files := s.Files()
	if !files.HasProgress() {
		return nil, nil
	}
	path := files.paths[files.progress()]
	changed, err := s.repo.ChangedPaths(earlier, later)
	if err != nil || !slices.Contains(changed, path) {
		return nil, err
	}
	text, err := textIn(s.repo, earlier, path)
	return &Version{text: text}, err
}

// textIn returns nil for a file that a tree lacks, and never for one that it has.
func textIn(repo *gitops.Repo, tree, path string) ([]byte, error) {
	if !repo.Has(tree, path) {
		return nil, nil
	}
	text, err := repo.File(tree, path)
	return append([]byte{}, text...), err
}

// Complete writes a completion into the plan's files.
func (p *Plan) Complete(c Completion) error {
	if c.Progress != nil {
		if err := writeText(plan.ProgressPath(p.Source.Root), c.Progress.text); err != nil {
			return err
		}
	}
	if err := p.Mark(c.Task, true); err != nil || c.Entry == nil {
		return err
	}
	return p.Record(*c.Entry, c.Verbosity)
}

// CompleteUndoably is Complete. undo takes it back, also after an error, and keeps an edit that is made to the plan in between, as by a git hook.
func (p *Plan) CompleteUndoably(c Completion) (undo func() error, err error) {
	before, err := ReadTexts(p.Files.all)
	if err != nil {
		return func() error { return nil }, err
	}
	err = p.Complete(c)
	written, readErr := ReadTexts(p.Files.all)
	undo = func() error {
		now, err := ReadTexts(p.Files.all)
		failures := []error{err}
		for name, text := range now {
			switch {
			case before[name].equals(written[name]), before[name].equals(text):
			case name == p.Content.Path && !text.equals(written[name]):
				failures = append(failures, p.Mark(c.Task, false))
			default:
				failures = append(failures, writeText(name, before[name].text))
			}
		}
		return errors.Join(failures...)
	}
	return undo, errors.Join(err, readErr)
}

func (v Version) equals(other Version) bool {
	return (v.text == nil) == (other.text == nil) && slices.Equal(v.text, other.text)
}

// Texts are the versions of some files, by their full names.
type Texts map[string]Version

// ReadTexts reads files that need not exist.
func ReadTexts(names []string) (Texts, error) {
	texts := Texts{}
	for _, name := range names {
		text, err := readIfThere(name)
		if err != nil {
			return nil, err
		}
		texts[name] = Version{text: text}
	}
	return texts, nil
}

// Restore gives each file its version again.
func (t Texts) Restore() error {
	for name, wanted := range t {
		text, err := readIfThere(name)
		if err == nil && wanted.equals(Version{text: text}) {
			continue
		}
		if err := writeText(name, wanted.text); err != nil {
			return err
		}
	}
	return nil
}
