package gitops

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files map[string]string

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// write makes a file that starts with #! executable.
func write(tb testing.TB, root string, texts files) {
	tb.Helper()
	for name, text := range texts {
		path := filepath.Join(root, name)
		mode := os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		must(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		must(tb, os.WriteFile(path, []byte(text), mode))
	}
}

// workspace is a new repository that has none of the developer's git settings.
func workspace(t *testing.T, committed files) *WorkTree {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	root := t.TempDir()
	write(t, root, committed)
	repo, err := Create(root, "Tester")
	must(t, err)
	t.Cleanup(repo.Close)
	return NewWorkTree(repo, "main", Vault(filepath.Join(repo.GitDir, "vault")))
}

func (w *WorkTree) text(path string) string {
	data, err := os.ReadFile(w.Abs(path))
	if err != nil {
		return "(no such file)"
	}
	return string(data)
}
