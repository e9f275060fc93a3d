package gitops

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// lockFile finds the lock that git names when it cannot take it. The quotation marks vary with git's language.
var lockFile = regexp.MustCompile(`((?:[A-Za-z]:)?/[^\n]*?\.lock)\b`)

// lockIsHeld tells a lock that another git has taken from one that cannot be made, as on a full disk.
func lockIsHeld(problems string) bool {
	lock := lockFile.FindString(problems)
	// The other git may have finished since, which only the English message can tell.
	return lock != "" && (exists(lock) || strings.Contains(problems, "File exists"))
}

// RemoveStaleLocks removes the locks that a git which died with Ralph, at about that time, left behind.
// A git that outlived Ralph is first given a moment to finish.
func (r *Repo) RemoveStaleLocks(branch string, died time.Time) {
	const (
		timeToFinish = 3 * time.Second
		sameMoment   = 30 * time.Second
	)
	locks := []string{
		filepath.Join(r.GitDir, "index.lock"),
		filepath.Join(r.GitDir, "HEAD.lock"),
		filepath.Join(r.CommonDir, "refs", "heads", branch+".lock"),
	}
	for _, lock := range locks {
		if awaitRemoval(lock, timeToFinish) {
			continue
		}
		info, err := os.Stat(lock)
		if err == nil && info.ModTime().Sub(died).Abs() < sameMoment {
			_ = os.Remove(lock) // If the lock stays, git's own message tells the user what to do.
		}
	}
}

// AwaitUnlocked waits a few seconds for the index's lock to go, and otherwise says what to do about it.
func (r *Repo) AwaitUnlocked() error {
	lock := filepath.Join(r.GitDir, "index.lock")
	if !awaitRemoval(lock, 10*time.Second) {
		return fmt.Errorf("git's index is locked: let the git command that is running finish, or if there is none, delete %s", lock)
	}
	return nil
}

// awaitRemoval reports whether a lock file went away in time.
func awaitRemoval(lock string, patience time.Duration) bool {
	deadline := time.Now().Add(patience)
	for exists(lock) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(lockPause)
	}
	return true
}
