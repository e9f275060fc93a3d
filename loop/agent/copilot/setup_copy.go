package copilot

import (
	"io/fs"
	"os"
	"path/filepath"
)

// copiedFile is a file of the set-up as it was read from the checkout.
type copiedFile struct {
	path    string
	content []byte
	mode    fs.FileMode
	// isLink says that the copy only links to what the workspace has at that path.
	isLink bool
}

// setupCopy is a folder with the hooks and the custom agents of one session. Copilot takes both only from files.
// Each session gets its own, so that nothing which an earlier one did can reach it.
type setupCopy struct {
	// dir is "" for a session that needs no copy.
	dir string
}

// create makes the folder outside the temporary one, where the guard would let the agent write.
func (c *setupCopy) create() error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	parent := filepath.Join(cache, "ralph", "sessions")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	c.dir, err = os.MkdirTemp(parent, "")
	return err
}

func (c *setupCopy) write(files []copiedFile, workspace string) error {
	for _, file := range files {
		target := filepath.Join(c.dir, file.path)
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		if file.isLink {
			_ = os.Symlink(filepath.Join(workspace, file.path), target) // Windows may refuse, and few hooks need packages.
			continue
		}
		if err := os.WriteFile(target, file.content, file.mode.Perm()|0o600); err != nil {
			return err
		}
	}
	return nil
}

func (c *setupCopy) remove() {
	if c.dir != "" {
		_ = os.RemoveAll(c.dir) // What stays is a few small files in a cache.
	}
}
