package planstore

import (
	"errors"
	"io/fs"
	"slices"

	"ralph/loop/journal"
	"ralph/loop/secret"
	"ralph/plan"
)

// Load reads a run's plan from its files or its text. A plan that a task has moved is read at the last of its places
// that exists, since a rollback may have moved it back. A tracker is not read here.
func Load(root string, source journal.Source, secrets *secret.Set) (plan.Source, *plan.Plan, error) {
	located := plan.Source{Root: root, Text: source.Text, Format: plan.Format(source.Format), Mask: secrets}
	for i, path := range slices.Backward(source.Paths) {
		located.Path = path
		if i == 0 {
			break
		}
		loaded, err := plan.Load(located)
		if !errors.Is(err, fs.ErrNotExist) {
			return located, loaded, err
		}
	}
	loaded, err := plan.Load(located)
	return located, loaded, err
}
