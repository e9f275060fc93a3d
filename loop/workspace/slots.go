package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ralph/gitops"
	"ralph/loop/workspace/equip"
)

// slot is a folder that holds one workspace, and outlasts runs so that build caches stay warm.
// Slots lie in the user's cache folder, where no tool that walks the project finds them.
type slot struct {
	dir      string
	checkout string // the root of the user's checkout
}

// These are the names of what a slot has beside the workspace's files.
const (
	gitDirName = "git"
	// readyFile exists once the slot has had all its files. Without it, a crash cut its creation short.
	readyFile = "ready"
	// busyFile names the run and the task whose work the slot may hold beyond its last checkpoint.
	busyFile = "busy"
	// unsavedFile lists files in the workspace that no commit may hold, such as a secret that an agent made.
	unsavedFile = "unsaved"
	// heldFile names the tree that the slot's last task left, whose lock files say what an install there was for.
	heldFile = "held"
	// setUpFile lists what a set-up command has made in the workspace.
	setUpFile = "set-up"
	// unlandedFile names a task that has worked in the slot and has not landed. Its time is when that work began.
	unlandedFile = "unlanded"
)

// slotsDir is the folder of a checkout's slots.
func slotsDir(checkout string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a place for the agent's workspace: %w; or pass --in-place", err)
	}
	// Tools compare paths with their working folder, which the system gives them without links.
	if resolved, err := filepath.EvalSymlinks(cache); err == nil {
		cache = resolved
	}
	return filepath.Join(cache, "ralph", "workspaces", fmt.Sprintf("%.6x", sha256.Sum256([]byte(checkout)))), nil
}

func numberedSlot(parent, checkout string, n int) slot {
	return slot{dir: filepath.Join(parent, strconv.Itoa(n)), checkout: checkout}
}

// lastLandedFile lies beside the slots, and has the number of the one in which a task has last landed.
const lastLandedFile = "last-landed"

// lastLandedSlot is the first slot if no task has landed yet.
func lastLandedSlot(parent, checkout string) slot {
	n, _ := strconv.Atoi(slot{dir: parent}.read(lastLandedFile))
	return numberedSlot(parent, checkout, max(n, 1))
}

func (s slot) noteLanding() {
	_ = slot{dir: filepath.Dir(s.dir)}.write(lastLandedFile, filepath.Base(s.dir)) // Without it the next task only has more to build.
}

// existingSlots lists a checkout's slots.
func existingSlots(checkout string) []slot {
	parent, _ := slotsDir(checkout) // Without a cache folder there are none.
	entries, _ := os.ReadDir(parent)
	var slots []slot
	for _, entry := range entries {
		if entry.IsDir() {
			slots = append(slots, slot{dir: filepath.Join(parent, entry.Name()), checkout: checkout})
		}
	}
	return slots
}

// slotAt finds the slot whose workspace has that root.
func slotAt(checkout, root string) (slot, bool) {
	for _, each := range existingSlots(checkout) {
		if each.root() == root && each.has(readyFile) {
			return each, true
		}
	}
	return slot{}, false
}

func (s slot) root() string { return equip.Place(s.dir, s.checkout) }

func (s slot) has(name string) bool {
	_, err := os.Stat(filepath.Join(s.dir, name))
	return err == nil
}

func (s slot) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(s.dir, name)) // A file that is not there says nothing.
	return string(text)
}

// write with no text removes the file.
func (s slot) write(name, text string) error {
	if text != "" {
		return os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600)
	}
	if err := os.Remove(filepath.Join(s.dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// open opens the slot's clone. The copies of the user's untracked files stay out of its snapshots.
func (s slot) open(home *gitops.Repo, vault gitops.Vault) *gitops.Clone {
	clone := gitops.OpenClone(home, s.root(), filepath.Join(s.dir, gitDirName), vault)
	clone.Files.StaysOut = isCopyIn(equip.Recorded(s.dir))
	return clone
}

// isCopyIn reports whether a path is a copy of the user's. Git lists a repository inside the project as one folder.
func isCopyIn(report equip.Report) func(path string) bool {
	return func(path string) bool {
		return report.Copied(path) || strings.HasSuffix(path, "/") && report.Copied(path+".git/HEAD")
	}
}

// LiveTree is the tree of the workspace at root as it is now. It is safe beside a live run.
func LiveTree(home *gitops.Repo, root string, vault gitops.Vault) (string, error) {
	found, exists := slotAt(home.Root, root)
	if !exists {
		return "", fmt.Errorf("the workspace %s is gone", root)
	}
	clone := found.open(home, vault)
	defer clone.Close()
	now, err := clone.Files.Snapshot()
	return now.Tree, err
}

// Stored is a workspace on disk.
type Stored struct {
	Dir   string
	Bytes int64
	// Holds says what it has that is nowhere else, or is "".
	Holds string
}

// List describes a checkout's workspaces.
func List(checkout string) []Stored {
	var stored []Stored
	for _, each := range existingSlots(checkout) {
		described := Stored{Dir: each.dir, Bytes: sizeOf(each.dir)}
		switch {
		case each.has(busyFile):
			described.Holds = "the work of a task that was cut short"
		case each.has(unsavedFile):
			described.Holds = each.read(unsavedFile) + ", which no commit may hold"
		case each.has(equip.AsideFolder):
			described.Holds = "files of the agent's that no commit holds, in " + equip.AsideFolder
		}
		stored = append(stored, described)
	}
	return stored
}

func sizeOf(dir string) int64 {
	var size int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil // It is only a figure to show.
	})
	return size
}

// Remove deletes a workspace. No run may be at work.
func (s Stored) Remove() error {
	if err := (slot{dir: s.Dir}).write(readyFile, ""); err != nil {
		return err
	}
	// Some tools, such as Go's for its modules, make their folders read-only.
	_ = filepath.WalkDir(s.Dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // The removal reports what stays in its way.
		}
		return nil
	})
	return os.RemoveAll(s.Dir)
}
