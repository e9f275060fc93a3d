package check

import (
	"io/fs"
	"path"
	"regexp"
	"slices"

	"ralph/gitops"
)

// Detection runs at every claim, so these limits keep it quick in a tree of any size.
const (
	maxDepth   = 3
	maxFolders = 2000
)

var (
	// notOwnCode names the folders whose projects are samples, other people's code, or output.
	notOwnCode = regexp.MustCompile(`(?i)^[._]|^(.*[-_])?(examples?|samples?|demos?|fixtures?|templates?|playgrounds?|benchmarks?|e2e)$|^cmake-build-|` +
		`^(testdata|test[-_]data|tests?|spec|bench|benches|fuzz|fuzzing|docs?|documentation|website|` +
		`vendor|vendored|third[-_]?party|3rdparty|external|extern|deps|node_modules|bower_components|pods|venv|site-packages|` +
		`build|buildsrc|build-logic|dist|out|target|obj|tmp)$`)
	// platformFolders are the shells of a Flutter or React Native app, which are built through the app.
	platformFolders = []string{"android", "ios", "linux", "macos", "windows"}
	// appFiles make a folder such an app.
	appFiles = []string{"pubspec.yaml", "metro.config.js", "app.json"}
)

// markersByEnding are the globs of the files that make a subfolder a project. One with a slash matches no name, so it counts only at the top.
var markersByEnding = groupMarkers()

func groupMarkers() map[string][]string {
	markers := map[string][]string{}
	for _, kind := range ecosystems {
		for _, marker := range kind.markers {
			markers[path.Ext(marker)] = append(markers[path.Ext(marker)], marker)
		}
	}
	return markers
}

// subfolderProjects lists the folders below start that have a marker, each after those above it.
func subfolderProjects(start project, listings *Listings) []project {
	var markerFiles []string
	level := []project{start}
	budget := maxFolders
	for depth := 0; depth <= maxDepth; depth++ {
		level = level[:min(len(level), budget)]
		budget -= len(level)
		var next []project
		for _, folder := range level {
			entries := listings.of(folder.path(""))
			// A submodule or a clone has checks of its own, for work that is not done here.
			if depth > 0 && hasEntry(entries, ".git") {
				continue
			}
			if i := slices.IndexFunc(entries, isMarker); i >= 0 && depth > 0 {
				markerFiles = append(markerFiles, path.Join(folder.dir, entries[i].Name()))
			}
			next = append(next, foldersToSearch(folder, entries)...)
		}
		level = next
	}
	var projects []project
	for _, file := range withoutIgnored(start.root, markerFiles) {
		projects = append(projects, project{start.root, path.Dir(file)})
	}
	return projects
}

func hasEntry(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(names, entry.Name()) })
}

// isMarker is asked of each file that is listed, so it tries the few globs only on a name with their ending.
func isMarker(entry fs.DirEntry) bool {
	name := entry.Name()
	return !entry.IsDir() && slices.ContainsFunc(markersByEnding[path.Ext(name)], func(marker string) bool {
		matches, _ := path.Match(marker, name) // The globs are Ralph's own.
		return matches
	})
}

func foldersToSearch(parent project, entries []fs.DirEntry) []project {
	isApp := hasEntry(entries, appFiles...)
	var folders []project
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() || notOwnCode.MatchString(name) || isApp && slices.Contains(platformFolders, name) {
			continue
		}
		folders = append(folders, parent.at(name))
	}
	return folders
}

// withoutIgnored leaves out the files that git ignores. Where git cannot tell, it leaves out none.
func withoutIgnored(root string, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	repo, err := gitops.Open(root)
	if err != nil {
		return files
	}
	defer repo.Close()
	ignored, err := repo.Ignored(files)
	if err != nil {
		return files
	}
	return slices.DeleteFunc(files, func(file string) bool { return slices.Contains(ignored, file) })
}
