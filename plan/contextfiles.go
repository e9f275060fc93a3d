package plan

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MaxContextFiles is the most files that --context may name.
const MaxContextFiles = 200

// ContextFile is a file that the agent is pointed at.
type ContextFile struct {
	// Path is relative to the folder that was searched, unless its glob was absolute.
	Path string
	Size int64
}

var globSpecial = regexp.MustCompile(`[*?\[\]{}\\]`)

// ContextFiles returns the files that the globs match in dir. A folder stands for the files in it.
func ContextFiles(dir string, globs []string) ([]ContextFile, error) {
	search := contextSearch{from: Source{Root: dir}}
	for _, glob := range globs {
		matched, err := search.addMatches(glob)
		if err != nil {
			return nil, fmt.Errorf("--context %q: %w", glob, err)
		}
		if !matched {
			return nil, fmt.Errorf("--context %q matches no file in %s: check the pattern", glob, dir)
		}
	}
	return search.files, nil
}

// contextSearch collects the files of several globs, each once.
type contextSearch struct {
	from  Source
	files []ContextFile
}

func (s *contextSearch) addMatches(glob string) (matched bool, err error) {
	base, pattern := s.splitGlob(glob)
	visit := func(match string, _ fs.DirEntry) error {
		if inUnnamedToolFolder(match, pattern) {
			return nil
		}
		path := filepath.ToSlash(filepath.Join(base, match))
		info, err := os.Stat(s.from.resolve(path))
		if err != nil || !info.Mode().IsRegular() {
			return nil
		}
		matched = true
		return s.add(ContextFile{Path: path, Size: info.Size()})
	}
	err = doublestar.GlobWalk(os.DirFS(s.from.resolve(base)), pattern, visit, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return matched, err
}

// splitGlob returns the folder to search and the pattern for it. A name that
// exists is meant as it is, even with brackets in it.
func (s *contextSearch) splitGlob(glob string) (base, pattern string) {
	info, err := os.Stat(s.from.resolve(glob))
	switch {
	case err != nil:
		return doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(glob)))
	case info.IsDir():
		return glob, "**"
	default:
		return filepath.Dir(glob), globSpecial.ReplaceAllString(filepath.Base(glob), `\$0`)
	}
}

func (s *contextSearch) add(file ContextFile) error {
	if slices.Contains(s.files, file) {
		return nil
	}
	if len(s.files) == MaxContextFiles {
		return fmt.Errorf("that makes more than %d files: narrow it", MaxContextFiles)
	}
	s.files = append(s.files, file)
	return nil
}

// inUnnamedToolFolder says that a match lies in .git or node_modules, and the pattern did not ask for that.
func inUnnamedToolFolder(match, pattern string) bool {
	for part := range strings.SplitSeq(match, "/") {
		if (part == ".git" || part == "node_modules") && !strings.Contains(pattern, part) {
			return true
		}
	}
	return false
}
