package loop

import (
	"slices"

	"ralph/config"
	"ralph/loop/event"
)

// saveCheckChoice writes a choice into the repository's settings, as its difference from what is detected, so
// that detection goes on. It returns the file's path from the root, or "" if there is no difference.
func saveCheckChoice(o Options, choice event.ChecksChosen) (file string, err error) {
	skipped := without(choice.Unticked, choice.Added)
	added := without(choice.Added, choice.Unticked)
	if len(skipped) == 0 && len(added) == 0 {
		return "", nil
	}
	path := config.Path(o.Repo.Root, false)
	if len(skipped) > 0 {
		// The repository's list takes the place of the user's own, so it has to have those names too. Flags are for one run.
		lasting, err := config.Load(o.Repo.Root, nil)
		if err != nil {
			return "", err
		}
		if err := config.SetList(path, "skipChecks", slices.Concat(without(lasting.SkipChecks, skipped), skipped)); err != nil {
			return "", err
		}
	}
	if len(added) > 0 {
		if err := config.SetList(path, "extraChecks", added); err != nil {
			return "", err
		}
		if err := trustExtraChecks(o, added); err != nil {
			return "", err
		}
	}
	file, _ = o.Repo.Rel(path)
	return file, nil
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}
