package plan

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"ralph/config/textfile"
)

// journal is the progress.txt beside a JSON plan. Its path is "" if the plan has none.
type journal struct {
	path string
	file textfile.Text
}

// journalPath returns the progress.txt beside a JSON plan, existing or not, and "" for any other plan.
func journalPath(planPath string) string {
	if extension(planPath) != ".json" {
		return ""
	}
	return inAnyCase(filepath.Dir(planPath), "progress.txt")
}

func readJournal(src Source) (journal, error) {
	path := journalPath(src.file())
	if path == "" {
		return journal{}, nil
	}
	file, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return journal{}, nil
	}
	return journal{path, file}, err
}

// save writes kept as it is, and after it added with the file's own line endings.
func (j journal) save(kept, added string) error {
	j.file.Body = kept + strings.ReplaceAll(added, "\n", j.file.Newline())
	return j.file.Write(j.path)
}

// codebasePatterns returns the section of that name, up to the first rule, or "".
func (j journal) codebasePatterns() (string, error) {
	md, err := parseMarkdown(filepath.Base(j.path), j.file.Body)
	if err != nil {
		return "", err
	}
	for start := md.nextHeading(-1); start < len(md.lines); start = md.nextHeading(start) {
		if !strings.HasPrefix(fold(md.lines[start].content()), "codebasepatterns") {
			continue
		}
		end := md.sectionEnd(start)
		for i := start + 1; i < end; i++ {
			if md.lines[i].isRule() && !md.lines[i].literal {
				end = i
			}
		}
		return md.render(span{start, end}), nil
	}
	return "", nil
}

func appendToJournal(src Source, e Entry, verbosity string) error {
	j, err := readJournal(src)
	if err != nil || j.path == "" {
		return err
	}
	// Learnings are what this file is for, so it has them at any verbosity.
	learnings := e.Learnings
	e.Learnings = nil
	text := "\n## " + e.heading() + "\n" + e.details(verbosity) + "\n"
	for _, learning := range learnings {
		text += "- Learnt: " + escapeListItem(learning, learningBudget) + "\n"
	}
	return j.save(j.file.Body, text+"---\n")
}

// Archive puts the last run's PRD and progress.txt into archive/<date>-<branch>/
// beside the plan, and starts progress.txt again with its Codebase Patterns.
func Archive(src Source, lastBranch string, lastPRD []byte, now time.Time) (dir string, err error) {
	j, err := readJournal(src)
	if err != nil {
		return "", err
	}
	patterns, err := j.codebasePatterns()
	if err != nil {
		return "", err
	}
	files := map[string]string{filepath.Base(src.file()): string(lastPRD)}
	if j.path != "" {
		files[filepath.Base(j.path)] = j.file.Body
	}
	branch, _ := shortSlug(strings.TrimPrefix(lastBranch, "ralph/"))
	name := now.Format(time.DateOnly) + "-" + cmp.Or(branch, "plan")
	dir, err = createFolder(filepath.Join(filepath.Dir(src.file()), "archive", name), files)
	if err != nil || j.path == "" {
		return dir, err
	}
	heading := "# Progress log\nStarted: " + now.Format(time.DateTime)
	return dir, j.save("", paragraphs(heading, patterns, "---\n"))
}
