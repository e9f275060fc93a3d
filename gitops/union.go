package gitops

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// MergeKeepingBoth merges two versions of a text line by line. Where both have changed the same place, it keeps the lines of both.
func MergeKeepingBoth(repo *Repo, base, ours, theirs string) ([]byte, error) {
	return mergeFile(repo, "--union", base, ours, theirs)
}

// KeepBothOnMerge has git merge a file at the root that way, in this repository. It leaves an attribute that the user has set as it is.
func KeepBothOnMerge(repo *Repo, name string) error {
	current, err := repo.git("check-attr", "merge", "--", name)
	if err != nil || !strings.HasSuffix(current, ": unspecified") {
		return err
	}
	file := filepath.Join(repo.CommonDir, "info", "attributes")
	rules, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(file, strings.NewReader("/"+name+" merge=union\n"+string(rules)))
}
