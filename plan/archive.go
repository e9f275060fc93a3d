package plan

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
)

// Archive puts the last run's PRD and progress.txt into archive/<date>-<branch>/
// beside the plan, and starts progress.txt again with its Codebase Patterns.
func Archive(src Source, lastBranch string, lastPRD []byte, now time.Time) (dir string, err error) {
	txt, err := readProgressTxt(src)
	if err != nil {
		return "", err
	}
	patterns, err := txt.codebasePatterns()
	if err != nil {
		return "", err
	}
	files := map[string]string{filepath.Base(src.file()): string(lastPRD)}
	if txt.path != "" {
		files[filepath.Base(txt.path)] = txt.file.Body
	}
	branch, _ := shortSlug(strings.TrimPrefix(lastBranch, "ralph/"))
	name := now.Format(time.DateOnly) + "-" + cmp.Or(branch, "plan")
	dir, err = createFolder(filepath.Join(filepath.Dir(src.file()), "archive", name), files)
	if err != nil || txt.path == "" {
		return dir, err
	}
	heading := "# Progress log\nStarted: " + now.Format(time.DateTime)
	return dir, txt.save("", paragraphs(heading, patterns, "---\n"))
}
