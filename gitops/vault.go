package gitops

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Vault is a private folder of copies of files that git does not have, named by their content.
// They are kept out of git's objects because they may be secrets.
type Vault string

// Path is where a copy lies.
func (v Vault) Path(name string) string { return filepath.Join(string(v), name) }

// create makes the vault's folder, which only the user may read.
func (v Vault) create() error {
	if err := os.MkdirAll(string(v), 0o700); err != nil {
		return fmt.Errorf("make the folder for copies of untracked files: %w", err)
	}
	return nil
}

// readAndName returns a file's bytes, or a link's target, and the name that its copy has in a vault.
func readAndName(path string) (data []byte, name string, err error) {
	data, err = readFileOrLink(path)
	if err != nil {
		return nil, "", err
	}
	sum := sha256.Sum256(data)
	return data, hex.EncodeToString(sum[:16]), nil
}

func readFileOrLink(path string) ([]byte, error) {
	target, err := os.Readlink(path)
	if err == nil {
		return []byte(target), nil
	}
	return os.ReadFile(path)
}

// Put copies a file in, and returns the copy's name.
func (v Vault) Put(path string) (string, error) {
	data, name, err := readAndName(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(v.Path(name)); err == nil && info.Size() == int64(len(data)) {
		return name, nil
	}
	if err := v.create(); err != nil {
		return "", err
	}
	return name, os.WriteFile(v.Path(name), data, 0o600)
}

// putIfThere copies a file in unless there is none at the path.
func (v Vault) putIfThere(path string) error {
	_, err := v.Put(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Take moves a file into the vault, if there is one at the path.
func (v Vault) Take(path string) error {
	if err := v.putIfThere(path); err != nil {
		return err
	}
	if !exists(path) {
		return nil
	}
	return os.Remove(path)
}

// Get writes a copy out again. What was at the path is copied in first, so that it is not lost.
func (v Vault) Get(name, path string, mode fs.FileMode) error {
	data, err := os.ReadFile(v.Path(name))
	if err != nil {
		return err
	}
	if err := v.putIfThere(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return writeFileOrLink(path, data, mode)
}

func writeFileOrLink(path string, data []byte, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		_ = os.Remove(path) // If the file stays, Symlink reports it.
		return os.Symlink(string(data), path)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return os.Chmod(path, mode.Perm())
}
