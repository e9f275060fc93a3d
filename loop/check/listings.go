package check

import (
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"
)

// Listings remembers what folders hold, so that each claim in a large project need not list them all again.
// Its zero value is ready, a nil one remembers nothing, and any goroutine may use it.
type Listings struct {
	mu       sync.Mutex
	byFolder map[string]listing // by the folder's full name
}

// listing is the entries of a folder that matter to the search for projects, as of the time at which the folder last changed.
type listing struct {
	changed time.Time
	entries []fs.DirEntry
}

// coarsestClock is the longest time within which a file system may give two changes the same time.
const coarsestClock = 2 * time.Second

// of returns nothing for a folder that cannot be read, which holds no project.
func (l *Listings) of(folder string) []fs.DirEntry {
	info, err := os.Stat(folder)
	if err != nil {
		return nil
	}
	if l == nil || time.Since(info.ModTime()) < coarsestClock {
		return list(folder)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byFolder == nil {
		l.byFolder = map[string]listing{}
	}
	if !l.byFolder[folder].changed.Equal(info.ModTime()) {
		l.byFolder[folder] = listing{changed: info.ModTime(), entries: list(folder)}
	}
	return l.byFolder[folder].entries
}

func list(folder string) []fs.DirEntry {
	entries, _ := os.ReadDir(folder)
	return slices.Clone(slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && !isMarker(entry) && entry.Name() != ".git" && !slices.Contains(appFiles, entry.Name())
	}))
}
