package plan

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"ralph/config/textfile"
)

// progressTxt is the progress.txt beside a JSON plan. Its path is "" if the plan has none.
type progressTxt struct {
	path string
	file textfile.Text
}

// progressTxtPath returns the progress.txt beside a JSON plan, existing or not, and "" for any other plan.
func progressTxtPath(planPath string) string {
	if extension(planPath) != ".json" {
		return ""
	}
	return inAnyCase(filepath.Dir(planPath), "progress.txt")
}

func readProgressTxt(src Source) (progressTxt, error) {
	path := progressTxtPath(src.file())
	if path == "" {
		return progressTxt{}, nil
	}
	file, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return progressTxt{}, nil
	}
	return progressTxt{path, file}, err
}

// save writes kept as it is, and after it added with the file's own line endings.
func (txt progressTxt) save(kept, added string) error {
	txt.file.Body = kept + strings.ReplaceAll(added, "\n", txt.file.Newline())
	return txt.file.Write(txt.path)
}

// codebasePatterns returns the section of that name, up to the first rule, or "".
func (txt progressTxt) codebasePatterns() (string, error) {
	md, err := parseMarkdown(filepath.Base(txt.path), txt.file.Body)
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

func appendToProgressTxt(src Source, e Entry, verbosity string) error {
	txt, err := readProgressTxt(src)
	if err != nil || txt.path == "" {
		return err
	}
	// Learnings are what this file is for, so it has them at any verbosity.
	learnings := e.Learnings
	e.Learnings = nil
	text := "\n## " + e.heading() + "\n" + e.details(verbosity) + "\n"
	for _, learning := range learnings {
		text += "- Learnt: " + escapeListItem(learning, learningBudget) + "\n"
	}
	return txt.save(txt.file.Body, text+"---\n")
}
