package gitops

// WorkTree is a work tree that a task is worked in: the user's own, on the run's branch,
// or a Clone's, with a detached HEAD. One goroutine uses it at a time.
type WorkTree struct {
	*Repo
	Branch     string
	Vault      Vault
	IsSecret   func(text string) bool // whether a new file's text holds a known secret
	IsPlanFile func(path string) bool // whether every snapshot takes the file in, even while it is untracked
	StaysOut   func(path string) bool // whether a new file stays out of every snapshot, because it is a copy of the user's

	untracked map[string]UntrackedFile
}

// NewWorkTree makes the work tree the workspace of a run's branch.
func NewWorkTree(repo *Repo, branch string, vault Vault) *WorkTree {
	never := func(string) bool { return false }
	return &WorkTree{
		Repo:       repo,
		Branch:     branch,
		Vault:      vault,
		IsSecret:   never,
		IsPlanFile: never,
		StaysOut:   never,
		untracked:  map[string]UntrackedFile{},
	}
}
