package plan

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// matchAnyCase returns the paths under dir that match a lower-case pattern, in
// which each segment may have alternatives, as in "a|b".
func matchAnyCase(dir, pattern string) []string {
	segment, rest, goesDeeper := strings.Cut(pattern, "/")
	// What is not a readable folder holds no match.
	files, _ := os.ReadDir(dir)
	var paths []string
	for alternative := range strings.SplitSeq(segment, "|") {
		for _, file := range files {
			// The patterns are constants, and well-formed.
			if matches, _ := path.Match(alternative, strings.ToLower(file.Name())); !matches {
				continue
			}
			match := filepath.Join(dir, file.Name())
			if goesDeeper {
				paths = append(paths, matchAnyCase(match, rest)...)
			} else {
				paths = append(paths, match)
			}
		}
	}
	return paths
}

// inAnyCase returns the path of name in dir: as it is written, unless it exists only in another letter case.
func inAnyCase(dir, name string) string {
	exact := filepath.Join(dir, name)
	found := matchAnyCase(dir, strings.ToLower(name))
	if len(found) > 0 && !slices.Contains(found, exact) {
		return found[0]
	}
	return exact
}
