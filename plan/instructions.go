package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/config/textfile"
)

const (
	instructionsBudget = 16 << 10
	patternsBudget     = 4 << 10
)

var looksLikePath = regexp.MustCompile(`^\S+\.(?:md|txt|tmpl|prompt)$`)

// Instructions returns what the user adds to every prompt: promptTemplate, which
// is a file or the text itself, a prompt.md beside the plan, and the Codebase
// Patterns of progress.txt.
func Instructions(src Source, promptTemplate string) (string, error) {
	prompts, err := userPrompts(src, promptTemplate)
	if err != nil {
		return "", err
	}
	txt, err := readProgressTxt(src)
	if err != nil {
		return "", err
	}
	patterns, err := txt.codebasePatterns()
	if err != nil {
		return "", err
	}
	return paragraphs(clip(prompts, instructionsBudget), clip(patterns, patternsBudget)), nil
}

// userPrompts joins promptTemplate and the prompt.md files.
func userPrompts(src Source, promptTemplate string) (string, error) {
	var texts, paths []string
	info, err := os.Stat(src.resolve(promptTemplate))
	switch {
	case err == nil && !info.IsDir():
		paths = append(paths, src.resolve(promptTemplate))
	case looksLikePath.MatchString(promptTemplate):
		return "", fmt.Errorf("the promptTemplate setting names %s, which is not a file: correct it, starting from the repository's root", promptTemplate)
	default:
		texts = append(texts, normalizeText(promptTemplate))
	}
	planPath := src.file()
	if planPath != "" {
		// A folder of specs may have its prompt.md inside it, or beside it.
		paths = append(paths, matchAnyCase(planPath, "prompt.md")...)
		paths = append(paths, matchAnyCase(filepath.Dir(planPath), "prompt.md")...)
	}
	for _, path := range slices.Compact(paths) {
		if strings.EqualFold(path, planPath) {
			continue
		}
		file, err := textfile.Read(path)
		if err != nil {
			return "", err
		}
		texts = append(texts, normalizeText(file.Body))
	}
	return paragraphs(texts...), nil
}
