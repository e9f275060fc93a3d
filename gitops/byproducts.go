package gitops

// IgnoreByproducts takes the untracked files that are new or changed since a snapshot for a check's by-products.
// They stay in the work tree, and out of commits until the agent changes them.
// It reports whether the check has also changed the snapshot's own files. The plan's do not count, since Ralph writes those for each check.
func (w *WorkTree) IgnoreByproducts(since Snapshot) (changed bool, err error) {
	status, err := w.Status()
	if err != nil {
		return false, err
	}
	foundByproduct := false
	stillChanged := 0
	for _, entry := range status.Entries {
		was, inSnapshot := since.taken[entry.Path]
		now, _ := w.describe(entry.Path)
		switch {
		case inSnapshot && w.IsPlanFile(entry.Path):
			stillChanged++
		case inSnapshot:
			stillChanged++
			changed = changed || !was.same(now)
		case entry.Nested || !entry.Unstaged || w.IsPlanFile(entry.Path):
		case !entry.Untracked:
			changed = true
		case w.installedFolder(status.Head, entry.Path) == "" && !w.Untouched(entry.Path) && w.untracked[entry.Path].Copy == "":
			now.Output = true
			w.untracked[entry.Path] = now
			foundByproduct = true
		}
	}
	if stillChanged < len(since.taken) {
		changed = true // The check has put a file of the snapshot back as HEAD has it.
	}
	if foundByproduct {
		return changed, w.storeUntracked()
	}
	return changed, nil
}
