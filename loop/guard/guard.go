// Package guard decides what the agent may do, and afterwards puts right what it must not have done.
// Reading commands stops honest mistakes early and with a reason; only the tree is trusted.
// It is no sandbox. It imports gitops, loop/check and loop/event.
package guard

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/phrase"
)

// Guard watches over one workspace during one attempt at a task.
type Guard struct {
	Work  *gitops.WorkTree
	Home  string    // the root of the user's own work tree
	Start string    // the commit that holds the files from before the run
	Since time.Time // when the run started
	Base  string    // the commit that the attempt started from
	Head  string    // where HEAD belongs

	// Frozen are globs of the files that judge the agent. Those that Base has stay as they are there.
	Frozen []string
	// MayDelete reports whether the user allows a file from before the run to go.
	MayDelete func(path string) bool
	// Refs keeps what a repair would otherwise lose.
	Refs *gitops.Refs

	// Granted are the places outside the workspace that the user lets the agent write to.
	Granted []string

	renamed map[string]string
}

// Refusal is why the agent may not do something, in words for it to read.
type Refusal struct {
	Reason  string
	Deletes []string // the files, if it is a deletion that the user could allow
	Outside string   // the path, if it is a write outside the workspace, which the user could allow too
}

func refuse(reason string) *Refusal { return &Refusal{Reason: reason} }

func (g *Guard) bounds(path string, p place) *Refusal {
	switch {
	case p == inGit:
		return refuse(path + " is in the git directory, which is not yours to change.")
	case p == outside && !slices.Contains(g.Granted, path):
		return &Refusal{Outside: path, Reason: fmt.Sprintf("%s is outside the workspace. Work inside %s, and put temporary files in %s.", path, g.Work.Root, os.TempDir())}
	case p == inside && g.frozen(path):
		return refuse(path + " decides how your work is judged, so it stays as it is. Change the code instead.")
	}
	return nil
}

func (g *Guard) frozen(path string) bool {
	return check.Matches(settingsFiles, path) || check.Matches(g.Frozen, path) && (g.Work.Has(g.Base, path) || g.Work.Untracked()[path].Copy != "")
}

var settingsFiles = []string{".ralph/config.json", ".ghcralph/config.json"}

// Write judges the creation or change of a file.
func (g *Guard) Write(path string) *Refusal {
	path, p := g.locate(path, true)
	if p == inside && g.usersSecret(path) {
		return refuse(path + " holds the user's secrets, so it stays as it is. Put new settings in an example file, and say so in your summary.")
	}
	return g.bounds(path, p)
}

func (g *Guard) usersSecret(path string) bool {
	return g.Work.Untracked()[path].Copy != "" && gitops.SecretFile(path)
}

// Delete judges the deletion of files and folders.
func (g *Guard) Delete(paths ...string) *Refusal {
	var lost []string
	for _, path := range paths {
		rel, p := g.locate(path, false)
		if r := g.bounds(rel, p); r != nil {
			return r
		} else if p == inside {
			lost = append(lost, g.protectedUnder(rel)...)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return &Refusal{Deletes: lost, Reason: fmt.Sprintf("Deleting %s is not allowed: it was there before the run. "+
		"Renaming it, or writing over it, is fine. If the task cannot be done without deleting it, call give_up and say so.", phrase.List(lost))}
}

// regenerated are files that tools delete and make again. One that stays away is put back afterwards.
var regenerated = []string{"package-lock.json", "yarn.lock", "pnpm-lock.yaml", "go.sum", "Cargo.lock", "poetry.lock", "uv.lock"}

func (g *Guard) protectedUnder(rel string) (paths []string) {
	_ = filepath.WalkDir(g.Work.Abs(rel), func(name string, entry fs.DirEntry, err error) error {
		path, _ := g.Work.Rel(name)
		switch {
		case err != nil: // what is not there cannot be lost
		case entry.IsDir() && (entry.Name() == ".git" || gitops.Regenerated(path+"/", true) ||
			gitops.Regenerated(path+"/", false) && !g.Work.Has(g.Start, path) && g.ignoredOrNew(path)):
			return fs.SkipDir
		case !entry.IsDir() && !slices.Contains(regenerated, entry.Name()) && g.existed(path, entry) && !g.MayDelete(path):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// ignoredOrNew reports whether no file of the user's is known below the folder.
func (g *Guard) ignoredOrNew(dir string) bool {
	for path, l := range g.Work.Untracked() {
		if !l.Output && strings.HasPrefix(path, dir+"/") {
			return false
		}
	}
	return true
}

// existed reports whether the file is from before the run, and no build's output.
func (g *Guard) existed(path string, entry fs.DirEntry) bool {
	if l, ok := g.Work.Untracked()[path]; ok {
		return !l.Output && !l.Gone
	}
	if g.Work.Has(g.Start, path) {
		return !gitops.Regenerated(path, true)
	}
	for dir := path; strings.Contains(dir, "/"); {
		dir = dir[:strings.LastIndexByte(dir, '/')]
		if g.Work.Untracked()[dir].Mode.IsDir() {
			info, err := entry.Info()
			return err == nil && info.ModTime().Before(g.Since)
		}
	}
	return false
}

// move judges a rename, and remembers it: a file that is then rewritten would not look renamed to git.
func (g *Guard) move(from, to string) *Refusal {
	if isDir(to) {
		to = filepath.Join(to, filepath.Base(from))
	}
	if r := g.Write(to); r != nil {
		return r
	}
	source, sourcePlace := g.locate(from, false)
	target, targetPlace := g.locate(to, false)
	if sourcePlace != inside || targetPlace != inside {
		return g.Delete(from)
	}
	if g.renamed == nil {
		g.renamed = map[string]string{}
	}
	g.renamed[source] = target
	return g.bounds(source, sourcePlace)
}
