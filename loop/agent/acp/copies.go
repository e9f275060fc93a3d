package acp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// copies are the folders in which sessions work that must change nothing. They are used again, so that
// only changed files are copied, and the agent need not load a new project for each review.
type copies struct {
	mu        sync.Mutex
	all, free []*fileCopy
}

func (c *copies) take() (*fileCopy, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.free) - 1; last >= 0 {
		taken := c.free[last]
		c.free = c.free[:last]
		_ = os.Chtimes(taken.dir, time.Now(), time.Now()) // That marks it as in use. If it is gone, filling it fails.
		return taken, nil
	}
	removeAbandoned(copiesDir())
	dir, err := os.MkdirTemp(copiesDir(), copyPrefix)
	if err == nil {
		// Agents report paths without links.
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("make a folder for a copy of the files: %w", err)
	}
	made := &fileCopy{dir: dir, copied: map[string]copiedFile{}}
	c.all = append(c.all, made)
	return made, nil
}

func (c *copies) giveBack(used *fileCopy) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.free = append(c.free, used)
}

func (c *copies) removeAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, made := range c.all {
		_ = os.RemoveAll(made.dir) // What is left counts as abandoned in time.
	}
	c.all = nil
	c.free = nil
}

const copyPrefix = "ralph-copy-"

// copiesDir is the user's own if it can be, since agents read settings from the folders above their own, and anyone can write to the temporary one.
func copiesDir() string {
	cache, err := os.UserCacheDir()
	dir := filepath.Join(cache, "ralph", "copies")
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return os.TempDir()
	}
	return dir
}

// removeAbandoned removes the copies that a Ralph which was killed has left.
func removeAbandoned(dir string) {
	const abandonedAfter = 7 * 24 * time.Hour
	entries, _ := os.ReadDir(dir) // A folder that cannot be read has nothing to remove.
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), copyPrefix) && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // The next run tries again.
		}
	}
}
