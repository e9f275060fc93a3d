package gitops

// Reapply makes the changes between two trees in the work tree, which is saved as it is now. HEAD stays, and the index
// is the caller's to put right. Conflicts are left marked in the files, which it returns.
func (w *WorkTree) Reapply(saved Saved, base, tree string) (conflicts []string, err error) {
	if err := saved.check(); err != nil {
		return nil, err
	}
	work, err := w.CommitTree(tree, "earlier work\n", base)
	if err != nil {
		return nil, err
	}
	// Git merges into the index, and refuses to if a file differs from that.
	if _, err := w.git("read-tree", "--reset", saved.tree); err != nil {
		return nil, err
	}
	if _, err := w.git("update-index", "-q", "--refresh"); err != nil {
		return nil, err
	}
	return w.cherryPick(work, false)
}
