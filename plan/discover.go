package plan

import (
	"errors"
	"fmt"
	"os"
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

// These are patterns for matchAnyCase.
const (
	specFolders    = ".ralph/specs|specs-[0-9]*"
	backlogFolders = "backlog|.backlog/tasks"
	chiefPlans     = ".chief/prds/*/prd.json|prd.md"
	tasksFile      = ".ralph/tasks"
	planNames      = "prd.md|prd-[0-9]*.md|plan.md|plan-[0-9]*.md|todo.md|implementation_plan.md|fix_plan.md|@fix_plan.md|tasks.md"
	prdNames       = "prd.json|prd.yaml|prd.yml"
)

// places are where plans are looked for, in order.
var places = []string{
	specFolders,
	".ralph/*.json|prd.yaml|prd.yml",
	prdNames + "|tasks.yaml|tasks.yml",
	"scripts/ralph/" + prdNames,
	"plans/" + prdNames,
	planNames,
	".ralph/" + planNames,
	"specs/*/tasks.md",
	".kiro/specs/*/tasks.md",
	"openspec/changes/*/tasks.md",
	"feature_list.json",
	chiefPlans,
	".taskmaster/tasks/tasks.json",
	"tasks/tasks.json",
	backlogFolders,
	".cursor/plans/*.md",
	".planning/phases|quick/*/*plan.md",
	"_bmad-output|docs/sprint-status.yaml",
	"_bmad-output|docs/implementation-artifacts|sprint-artifacts|stories/sprint-status.yaml",
	"docs/plans/*.md",
	"docs/superpowers/plans/*.md",
	tasksFile,
}

// Discover returns the plans in dir, which is the current folder, and in root.
// The configured plan comes first, and alone unless it is finished.
func Discover(root, dir, configured string) ([]Found, error) {
	if _, err := os.ReadDir(root); err != nil {
		return nil, fmt.Errorf("cannot look for plans: %w", err)
	}
	search := planSearch{root: root}
	if configured != "" {
		chosen := search.addConfigured(configured)
		if chosen.Err != nil || chosen.Plan.OpenTasks() > 0 {
			return search.found, nil
		}
	}
	for _, base := range slices.Compact([]string{dir, root}) {
		for _, place := range places {
			search.addPlace(base, place)
		}
	}
	return search.found, nil
}

// planSearch collects plans, each once however many names lead to it.
type planSearch struct {
	root  string
	found []Found
	seen  []os.FileInfo
}

func (s *planSearch) addConfigured(path string) Found {
	src := Source{Root: s.root}
	src.Path = src.resolve(path)
	p, err := Load(src)
	if err != nil {
		err = fmt.Errorf("the localPlanFile setting: %w", err)
	}
	found := Found{Source: src, Plan: p, Err: err}
	s.found = append(s.found, found)
	if info, err := os.Stat(src.Path); err == nil {
		s.seen = append(s.seen, info)
	}
	return found
}

func (s *planSearch) addPlace(base, place string) {
	wantsFolder := place == specFolders || place == backlogFolders
	for _, path := range matchAnyCase(base, place) {
		info, err := os.Stat(path)
		if err != nil || info.IsDir() != wantsFolder || strings.EqualFold(info.Name(), "config.json") {
			continue
		}
		if s.hasSeen(info) || isSuperseded(base, place, path) {
			continue
		}
		s.seen = append(s.seen, info)
		src := Source{Root: s.root, Path: path, Discovered: true}
		p, err := Load(src)
		if !errors.Is(err, ErrNoPlan) {
			s.found = append(s.found, Found{Source: src, Plan: p, Err: err})
		}
	}
}

func (s *planSearch) hasSeen(info os.FileInfo) bool {
	return slices.ContainsFunc(s.seen, func(other os.FileInfo) bool { return os.SameFile(info, other) })
}

// isSuperseded settles between .ralph/tasks and specs: those of its present text
// stand for it, and those of an earlier text are no longer offered. Chief makes its
// prd.json from the prd.md beside it, and then keeps the state there.
func isSuperseded(base, place, path string) bool {
	switch place {
	case tasksFile:
		_, split := SpecsOf(base, tasksText(base))
		return split
	case chiefPlans:
		return extension(path) == ".md" && len(matchAnyCase(filepath.Dir(path), "prd.json")) > 0
	case specFolders:
		made := readOrigin(path)
		text := tasksText(base)
		return made.FromTasks && text != "" && made.Digest != digest(text)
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
