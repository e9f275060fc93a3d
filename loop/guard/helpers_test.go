package guard

import (
	"os"
	"path/filepath"
	"testing"

	"ralph/gitops"
)

// files are texts by their paths. In a change, gone deletes one.
type files map[string]string

const gone = "(gone)"

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func write(tb testing.TB, root string, texts files) {
	tb.Helper()
	for name, text := range texts {
		path := filepath.Join(root, name)
		if text == gone {
			must(tb, os.Remove(path))
			continue
		}
		must(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		must(tb, os.WriteFile(path, []byte(text), 0o644))
	}
}

// newGuard guards a new repository, in a home folder of its own, with committed and untracked files.
func newGuard(t *testing.T, committed, untracked files) *Guard {
	t.Helper()
	home := resolve(t.TempDir())
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	root := filepath.Join(home, "project")
	write(t, root, committed)
	repo, err := gitops.Create(root, "Tester")
	must(t, err)
	t.Cleanup(repo.Close)
	write(t, root, untracked)
	work := gitops.NewWorkTree(repo, "main", gitops.Vault(filepath.Join(repo.GitDir, "vault")))
	head := repo.Tip("main")
	_, err = work.CopyUntracked("", true)
	must(t, err)
	return &Guard{Work: work, Home: root, Start: head, Base: head, Head: head, AddedByUser: func(string) bool { return false }, MayDelete: func(path string) bool { return path == "allowed" }}
}
