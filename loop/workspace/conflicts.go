package workspace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/gitops"
)

// movedAside matches the name that git's merge gives a file when the other side has a folder in its place.
var movedAside = regexp.MustCompile(`~(HEAD|[0-9a-f]{4,} \(this task\))$`)

// adviceOnConflicts tells an agent what to do about the conflicts of a merge, whose result is that commit.
func adviceOnConflicts(repo *gitops.Repo, merged string, conflicts []string) (string, error) {
	var marked, aside, unmarked []string
	for _, file := range conflicts {
		text, err := repo.File(merged, file)
		switch {
		case err != nil:
			return "", err
		case conflictMarker.MatchString(text):
			marked = append(marked, file)
		case movedAside.MatchString(file):
			aside = append(aside, file)
		default:
			unmarked = append(unmarked, file)
		}
	}
	var advice []string
	add := func(text string, files []string) {
		if len(files) > 0 {
			advice = append(advice, text+"\n"+strings.Join(files, "\n"))
		}
	}
	add("These files have conflict markers; resolve them, keeping what both sides meant:", marked)
	add("These files were moved aside, since the other side has a folder of their name; give each side a place, so that none of these names is left:", aside)
	add("These files conflict without markers, as when one side has deleted or renamed a file, or it is binary. "+
		"Each holds only one side, so your change may be gone from it; see that both sides get what they meant:", unmarked)
	return strings.Join(advice, "\n\n"), nil
}

// overlaps reports whether some changes are to one of the paths, or put a file and a folder in one place with them.
func overlaps(changes []gitops.Change, paths []string) bool {
	isFile := make(map[string]bool, len(paths))
	isFolder := map[string]bool{}
	for _, file := range paths {
		isFile[file] = true
		for _, folder := range foldersAbove(file) {
			isFolder[folder] = true
		}
	}
	collides := func(file string) bool {
		liesInAFile := slices.ContainsFunc(foldersAbove(file), func(folder string) bool { return isFile[folder] })
		return isFile[file] || isFolder[file] || liesInAFile
	}
	return slices.ContainsFunc(changes, func(change gitops.Change) bool { return collides(change.Path) || collides(change.From) })
}

// foldersAbove lists the folders that a path from the repository's root leads through.
func foldersAbove(file string) (folders []string) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}
