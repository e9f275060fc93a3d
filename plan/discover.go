package plan

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// Found is a plan that Discover came across. A broken one has Err instead of Plan.
type Found struct {
	Source Source
	Plan   *Plan
	Err    error
}

const (
	specFolders = ".ralph/specs|specs-[0-9]*"
	tasksFile   = ".ralph/tasks"
	planNames   = "prd.md|prd-[0-9]*.md|plan.md|plan-[0-9]*.md|todo.md|implementation_plan.md|fix_plan.md|@fix_plan.md|tasks.md"
	prdNames    = "prd.json|prd.yaml|prd.yml"
)

// places are where plans are looked for, in order.
var places = []string{
	specFolders, ".ralph/*.json|prd.yaml|prd.yml", prdNames + "|tasks.yaml|tasks.yml", "scripts/ralph/" + prdNames, "plans/" + prdNames,
	planNames, ".ralph/" + planNames, "specs/*/tasks.md", ".kiro/specs/*/tasks.md", tasksFile,
}

// matchAnyCase returns the paths under dir that match a lower-case pattern, in
// which each segment may have alternatives, as in "a|b".
func matchAnyCase(dir, pattern string) []string {
	segment, rest, deeper := strings.Cut(pattern, "/")
	files, _ := os.ReadDir(dir) // what is not a readable folder holds nothing
	var paths []string
	for want := range strings.SplitSeq(segment, "|") {
		for _, f := range files {
			if ok, _ := path.Match(want, strings.ToLower(f.Name())); ok && deeper {
				paths = append(paths, matchAnyCase(filepath.Join(dir, f.Name()), rest)...)
			} else if ok {
				paths = append(paths, filepath.Join(dir, f.Name()))
			}
		}
	}
	return paths
}

// Discover returns the plans in dir, which is the current folder, and in root.
// The configured plan comes first, and alone unless it is finished.
func Discover(root, dir, configured string) ([]Found, error) {
	if _, err := os.ReadDir(root); err != nil {
		return nil, fmt.Errorf("cannot look for plans: %w", err)
	}
	var found []Found
	var seen []os.FileInfo
	if configured != "" {
		src := Source{Root: root}
		src.Path = src.resolve(configured)
		p, err := Load(src)
		if err != nil {
			return []Found{{src, nil, fmt.Errorf("the localPlanFile setting: %w", err)}}, nil
		}
		if found = []Found{{src, p, nil}}; p.OpenTasks() > 0 {
			return found, nil
		}
		if info, err := os.Stat(src.Path); err == nil {
			seen = append(seen, info)
		}
	}
	for _, base := range slices.Compact([]string{dir, root}) {
		for _, place := range places {
			for _, path := range matchAnyCase(base, place) {
				info, err := os.Stat(path)
				if err != nil || info.IsDir() != (place == specFolders) || strings.EqualFold(info.Name(), "config.json") ||
					slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) || superseded(base, place, path) {
					continue
				}
				seen = append(seen, info)
				src := Source{Root: root, Path: path, Discovered: true}
				if p, err := Load(src); !errors.Is(err, ErrNoPlan) {
					found = append(found, Found{src, p, err})
				}
			}
		}
	}
	return found, nil
}

// superseded settles between .ralph/tasks and specs: those of its present text
// stand for it, and those of an earlier text are no longer offered.
func superseded(base, place, path string) bool {
	switch place {
	case tasksFile:
		_, split := SpecsOf(base, tasksText(base))
		return split
	case specFolders:
		o, text := readOrigin(path), tasksText(base)
		return o.FromTasks && text != "" && o.Digest != digest(text)
	}
	return false
}

// tasksText is the text of .ralph/tasks, or "".
func tasksText(base string) string {
	for _, path := range matchAnyCase(base, tasksFile) {
		if file, err := textfile.Read(path); err == nil {
			return normalizeText(file.Body)
		}
	}
	return ""
}

// siblings returns the documents beside a plan that are likely to explain it.
func siblings(src Source) []string {
	const most = 20
	pattern := "spec.md|specs.md|prd.md|plan.md|requirements.md|design.md|architecture.md|roadmap.md|agent.md|@agent.md"
	dir := filepath.Dir(src.file())
	if strings.EqualFold(filepath.Base(src.Path), "tasks.md") && dir != src.resolve(".") {
		pattern = "*.md|contracts"
	}
	var paths []string
	for _, path := range matchAnyCase(dir, pattern) {
		if !strings.EqualFold(path, src.file()) && len(paths) < most {
			paths = append(paths, src.relative(path))
		}
	}
	return paths
}
