package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ralph/config/textfile"
)

// freePath returns path+ext, or else the first of path-2, path-3, ... that no name in its folder has in any letter case.
func freePath(path, ext string) string {
	// A folder that is missing has every name free.
	files, _ := os.ReadDir(filepath.Dir(path))
	taken := map[string]bool{}
	for _, file := range files {
		taken[strings.ToLower(file.Name())] = true
	}
	candidate := path + ext
	for n := 2; taken[strings.ToLower(filepath.Base(candidate))]; n++ {
		candidate = fmt.Sprintf("%s-%d%s", path, n, ext)
	}
	return candidate
}

// createFile writes a new file at path or at a free name like it.
func createFile(path, body string) (string, error) {
	ext := filepath.Ext(path)
	path = freePath(strings.TrimSuffix(path, ext), ext)
	file := textfile.Text{Body: body}
	if err := file.Write(path); err != nil {
		// The write may have left an empty file, and its own error says more.
		_ = os.Remove(path)
		return "", err
	}
	return path, nil
}

// createFolder writes a new folder, whole or not at all, at path or at a free name like it.
func createFolder(path string, files map[string]string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	for name, body := range files {
		if err := os.WriteFile(filepath.Join(staging, name), []byte(body), 0o666); err != nil {
			return "", err
		}
	}
	if err := os.Chmod(staging, 0o755); err != nil {
		return "", err
	}
	// An empty folder gives up its name. Remove fails on any other, which then keeps it.
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.Remove(path)
	}
	path = freePath(path, "")
	return path, os.Rename(staging, path)
}
