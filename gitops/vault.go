package gitops

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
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

// content is a file's bytes, or a link's target, and the name of its copy.
func content(path string) (data []byte, name string, err error) {
	if target, linkErr := os.Readlink(path); linkErr == nil {
		data = []byte(target)
	} else if data, err = os.ReadFile(path); err != nil {
		return nil, "", err
	}
	sum := sha256.Sum256(data)
	return data, hex.EncodeToString(sum[:16]), nil
}

// Put copies a file in, and returns the copy's name.
func (v Vault) Put(path string) (string, error) {
	data, name, err := content(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(v.Path(name)); err == nil && info.Size() == int64(len(data)) {
		return name, nil
	}
	if err := os.MkdirAll(string(v), 0o700); err != nil {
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
	if err := v.putIfThere(path); err != nil || !exists(path) {
		return err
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
	if mode&fs.ModeSymlink != 0 {
		_ = os.Remove(path) // Symlink reports what is still in the way
		return os.Symlink(string(data), path)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return os.Chmod(path, mode.Perm())
}
