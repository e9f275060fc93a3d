package guard

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/phrase"
)

// Delete judges the deletion of files and folders.
func (g *Guard) Delete(paths ...string) *Refusal {
	var lost []string
	for _, path := range paths {
		rel, where := g.locate(path, false)
		if refusal := g.checkBounds(rel, where); refusal != nil {
			return refusal
		}
		if where == inside && !g.Isolated {
			lost = append(lost, g.protectedUnder(rel)...)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return &Refusal{Deletes: lost, Reason: fmt.Sprintf("Deleting %s is not allowed: it was there before the run. "+
		"Renaming it, or writing over it, is fine. If the task cannot be done without deleting it, call give_up and say so.", phrase.List(lost))}
}

// lockFiles are files that tools delete and make again. One that stays away is put back afterwards.
var lockFiles = []string{"package-lock.json", "yarn.lock", "pnpm-lock.yaml", "go.sum", "Cargo.lock", "poetry.lock", "uv.lock"}

// protectedUnder lists the files at or below a path that the agent may not delete.
func (g *Guard) protectedUnder(rel string) (paths []string) {
	_ = filepath.WalkDir(g.Work.Abs(rel), func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // What is not there cannot be lost.
		}
		path, _ := g.Work.Rel(name)
		if entry.IsDir() {
			if path == ".git" || g.isDisposableFolder(path) {
				return fs.SkipDir
			}
			return nil
		}
		if !slices.Contains(lockFiles, entry.Name()) && g.existedBeforeRun(path, entry) && !g.MayDelete(path) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// isDisposableFolder reports whether a folder holds only what a build or an install makes again.
func (g *Guard) isDisposableFolder(dir string) bool {
	if gitops.Regenerated(dir+"/", true) {
		return true
	}
	// A name such as build leaves a doubt, so the folder must hold nothing of the user's.
	return gitops.Regenerated(dir+"/", false) && !g.Work.Has(g.Start, dir) && g.hasNoUserFiles(dir)
}

// hasNoUserFiles reports whether no file of the user's is known below the folder.
func (g *Guard) hasNoUserFiles(dir string) bool {
	for path, file := range g.Work.Untracked() {
		if !file.Output && strings.HasPrefix(path, dir+"/") {
			return false
		}
	}
	return true
}

// existedBeforeRun reports whether the file is from before the run, and no build's output.
func (g *Guard) existedBeforeRun(path string, entry fs.DirEntry) bool {
	if file, ok := g.Work.Untracked()[path]; ok {
		return !file.Output && !file.Gone
	}
	if g.isUsers(path) {
		return !gitops.Regenerated(path, true)
	}
	// A crowded ignored folder, or another repository, is recorded as a whole, so the age of its files has to tell.
	if !g.Work.InUntrackedFolder(path) {
		return false
	}
	info, err := entry.Info()
	return err == nil && info.ModTime().Before(g.Since)
}

// move is Rename for a command, whose target may be the folder to move into.
func (g *Guard) move(from, to string) *Refusal {
	if isDir(to) {
		to = filepath.Join(to, filepath.Base(from))
	}
	return g.Rename(from, to)
}

// Rename judges a rename, and remembers it: a file that is then rewritten would not look renamed to git.
func (g *Guard) Rename(from, to string) *Refusal {
	if refusal := g.Write(to); refusal != nil {
		return refusal
	}
	source, sourcePlace := g.locate(from, false)
	target, targetPlace := g.locate(to, false)
	if sourcePlace != inside || targetPlace != inside {
		return g.Delete(from)
	}
	if g.renamed == nil {
		g.renamed = map[string]string{}
	}
	// A file that is renamed twice lives on under its last name.
	for first, latest := range g.renamed {
		if latest == source {
			g.renamed[first] = target
		}
	}
	g.renamed[source] = target
	return g.checkBounds(source, sourcePlace)
}

// isUsers reports whether git had a file before the run, or has it from the user since.
func (g *Guard) isUsers(path string) bool { return g.Work.Has(g.Start, path) || g.AddedByUser(path) }
