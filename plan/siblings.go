package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// siblings returns the documents beside a plan that are likely to explain it.
func siblings(src Source, format Format) []string {
	const maxSiblings = 20
	pattern := "spec.md|specs.md|prd.md|plan.md|requirements.md|design.md|architecture.md|roadmap.md|agent.md|@agent.md"
	dir := filepath.Dir(src.file())
	var found []string
	switch {
	case format == GSD:
		pattern = "*context.md|*research.md|*spec.md"
	case format == BMAD:
		pattern = "epic*|prd*|architecture*"
		found = slices.Concat(matchAnyCase(filepath.Dir(dir), "planning-artifacts/"+pattern), matchAnyCase(filepath.Dir(dir), pattern))
	case strings.EqualFold(filepath.Base(src.Path), "tasks.md") && dir != src.resolve("."):
		// Spec Kit, Kiro and OpenSpec give each feature a folder, in which everything is about the tasks.
		pattern = "*.md|contracts|specs"
	}
	var paths []string
	for _, path := range append(found, matchAnyCase(dir, pattern)...) {
		if !strings.EqualFold(path, src.file()) && len(paths) < maxSiblings {
			paths = append(paths, src.relative(path))
		}
	}
	return paths
}

// openSpecBackground is the proposal and the design of an OpenSpec change. Its tasks are
// a line each, and make little sense without them. It is "" for any other plan.
func openSpecBackground(src Source) string {
	if !strings.EqualFold(filepath.Base(src.Path), "tasks.md") {
		return ""
	}
	dir := filepath.Dir(src.file())
	if len(matchAnyCase(dir, "proposal.md|.openspec.yaml")) == 0 {
		return ""
	}
	var documents []string
	for _, path := range matchAnyCase(dir, "proposal.md|design.md") {
		// One that cannot be read is still among the siblings, where the agent finds it.
		if file, err := textfile.Read(path); err == nil {
			documents = append(documents, "From "+src.relative(path)+":\n\n"+clip(normalizeText(file.Body), sectionBudget))
		}
	}
	return paragraphs(documents...)
}
