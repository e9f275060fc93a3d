package equip

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// goFolder matches the folder of a replace or a use directive, which is the last word of its line.
	goFolder = regexp.MustCompile(`(?m)(?:^|=>|\buse)[ \t]*(?:"(\.\.[^"\n]*)"|(\.\.\S*))[ \t\r]*(?://.*)?$`)
	// tomlPath matches path = "../x", as Cargo, Poetry and uv write it.
	tomlPath = regexp.MustCompile(`\b(?:path|workspace)\s*=\s*["'](\.\.[^"'\n]*)["']`)
	// jsonPath matches "file:../x", the other protocols of npm's family, and a bare "../x".
	jsonPath = regexp.MustCompile(`"(?:file:|link:|portal:)?(\.\./[^"\n]*)"`)
	// yamlPath matches path: ../x.
	yamlPath = regexp.MustCompile(`\bpath:\s*["']?(\.\.[^"'\s]*)`)
	// pipPath matches a line such as -e ../x.
	pipPath = regexp.MustCompile(`(?m)^(?:-e\s+|--editable[\s=]+)?(\.\.[^\s\[]*)`)
)

// manifestKind says how one kind of manifest names another project's folder.
type manifestKind struct {
	reference *regexp.Regexp
	// markers are the files of which such a folder has one. Without this test,
	// any path in a manifest would have a folder of the user's copied.
	markers []string
}

var manifestKinds = map[string]manifestKind{
	"go.mod":           {goFolder, []string{"go.mod"}},
	"go.work":          {goFolder, []string{"go.mod"}},
	"Cargo.toml":       {tomlPath, []string{"Cargo.toml"}},
	"pyproject.toml":   {tomlPath, []string{"pyproject.toml", "setup.py"}},
	"requirements.txt": {pipPath, []string{"pyproject.toml", "setup.py"}},
	"package.json":     {jsonPath, []string{"package.json"}},
	"composer.json":    {jsonPath, []string{"composer.json"}},
	"pubspec.yaml":     {yamlPath, []string{"pubspec.yaml"}},
}

// archiveExtensions are those of the packed projects that a manifest may name in place of a folder.
var archiveExtensions = []string{".tgz", ".gz", ".whl"}

func isManifest(name string) bool {
	_, ok := manifestKinds[path.Base(name)]
	return ok
}

// scanSiblings adds the folders outside the checkout that manifests name, and those that their manifests name in turn.
func (s *scanner) scanSiblings(ctx context.Context) {
	if slices.ContainsFunc(s.manifests, func(name string) bool { return path.Base(name) == "go.mod" }) {
		s.scanGoWorkAbove(ctx)
	}
	for len(s.manifests) > 0 {
		manifest := s.manifests[0]
		s.manifests = s.manifests[1:]
		for _, target := range s.referencedProjects(manifest, s.readManifest(manifest)) {
			s.scanSibling(ctx, target)
		}
	}
}

// scanGoWorkAbove adds the go.work that Go would find in a folder above the checkout.
func (s *scanner) scanGoWorkAbove(ctx context.Context) {
	for level := range levelsAbove + 1 {
		name := strings.Repeat("../", level) + "go.work"
		if !exists(s.checkout.Abs(name)) {
			continue
		}
		if level > 0 {
			s.scanSibling(ctx, s.checkout.Abs(name))
			s.scanSibling(ctx, s.checkout.Abs(name+".sum"))
		}
		return
	}
}

// readManifest reads a tracked manifest as the run's branch has it, since a task may have changed it.
// One that cannot be read names nothing.
func (s *scanner) readManifest(name string) []byte {
	if !s.space.isTracked(name) {
		text, _ := os.ReadFile(s.checkout.Abs(name))
		return text
	}
	text, _ := os.ReadFile(s.space.abs(name))
	if containsPath(text, filepath.ToSlash(s.checkout.Root)) {
		s.report.PointsBack = append(s.report.PointsBack, name)
	}
	return text
}

// referencedProjects lists the full names of the user's projects that a manifest names by a path with "..".
func (s *scanner) referencedProjects(manifest string, text []byte) []string {
	if !strings.Contains(string(text), "..") {
		return nil
	}
	kind := manifestKinds[path.Base(manifest)]
	var projects []string
	for _, match := range kind.reference.FindAllStringSubmatch(string(text), -1) {
		reference := strings.Join(match[1:], "") // Only one group has matched.
		target := s.checkout.Abs(path.Join(path.Dir(manifest), filepath.ToSlash(reference)))
		hasMarker := slices.ContainsFunc(kind.markers, func(marker string) bool { return exists(filepath.Join(target, marker)) })
		if hasMarker || slices.Contains(archiveExtensions, filepath.Ext(target)) {
			projects = append(projects, target)
		}
	}
	return projects
}

// scanSibling adds a file or folder outside the checkout, at the same place beside the workspace.
func (s *scanner) scanSibling(ctx context.Context, source string) {
	if _, copied := s.copies.find(source); copied || !exists(source) {
		return
	}
	source = s.enclosingRepository(source)
	name, _ := filepath.Rel(s.checkout.Root, source) // The source was reached by a relative path.
	name = filepath.ToSlash(name)
	if !within(mirroredFolder(s.checkout.Root), source) {
		s.report.leaveOut(name, fmt.Sprintf("it is more than %d folders above the project", levelsAbove))
		return
	}
	s.copies.add(source, s.space.abs(name))
	// The sibling itself may be a link, whose files are what has to be copied.
	if resolved, err := filepath.EvalSymlinks(source); err == nil && resolved != source {
		source = resolved
		s.copies.add(source, s.space.abs(name))
	}
	s.scanTree(ctx, item{path: name, source: source})
}

// enclosingRepository widens a sibling to the repository that it is a part of, since a member of a Cargo or npm
// workspace does not build without the rest. It never widens it to a folder that holds the checkout.
func (s *scanner) enclosingRepository(source string) string {
	for dir := source; !within(dir, s.checkout.Root); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return source
}
