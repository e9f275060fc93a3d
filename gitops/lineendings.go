package gitops

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CheckedOutOtherwise finds the files, among those changed from one tree to another, to which a fresh checkout would
// give other line endings than they have on disk. It returns the text that each would have, by its path.
func CheckedOutOtherwise(repo *Repo, from, to string) (map[string][]byte, error) {
	changed, err := repo.ChangedPaths(from, to)
	if err != nil {
		return nil, err
	}
	// Asking git takes three processes, so it is spared the usual project, in which nothing is converted.
	attributes, _ := repo.File(to, ".gitattributes")
	addsReturns := strings.Contains(attributes, "crlf")
	suspects := slices.DeleteFunc(changed, func(path string) bool { return !mayBeConverted(repo, to, path, addsReturns) })
	if len(suspects) == 0 {
		return nil, nil
	}
	scratch, err := os.MkdirTemp("", "ralph-checkout-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for a fresh checkout: %w", err)
	}
	defer os.RemoveAll(scratch)
	_, err = repo.editTree(to, func(index string) error {
		args := []string{"checkout-index", "-z", "--stdin", "--prefix=" + filepath.ToSlash(scratch) + "/"}
		_, err := repo.run(call{args: args, stdin: joinNUL(suspects), index: index})
		return err
	})
	if err != nil {
		return nil, err
	}
	differing := map[string][]byte{}
	for _, path := range suspects {
		fresh, err := os.ReadFile(filepath.Join(scratch, path))
		if err != nil {
			return nil, err
		}
		if onDisk, _ := os.ReadFile(repo.Abs(path)); !bytes.Equal(fresh, onDisk) {
			differing[path] = fresh
		}
	}
	return differing, nil
}

// mayBeConverted reports whether git has taken carriage returns out of a file as it stored it, or may add some.
func mayBeConverted(repo *Repo, tree, path string, addsReturns bool) bool {
	info, err := os.Lstat(repo.Abs(path))
	if err != nil || !info.Mode().IsRegular() || info.Size() > largeFile {
		return false
	}
	if repo.hasSameBytes(tree, path) {
		return addsReturns
	}
	onDisk, _ := os.ReadFile(repo.Abs(path)) // A file that cannot be read is like no stored one.
	stored, _ := repo.File(tree, path)
	return stored != "" && strings.ReplaceAll(string(onDisk), "\r\n", "\n") == stored
}
