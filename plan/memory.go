package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"ralph/config/textfile"
)

const (
	instructionsBudget = 16 << 10
	patternsBudget     = 4 << 10
	// MaxContextFiles is the most files that --context may name.
	MaxContextFiles = 200
)

// journalPath returns the progress.txt beside a JSON plan, existing or not, and "" for any other plan.
func journalPath(plan string) string {
	if extension(plan) != ".json" {
		return ""
	}
	return inAnyCase(filepath.Dir(plan), "progress.txt")
}

// readJournal returns the plan's progress.txt, and a path of "" if there is none.
func readJournal(src Source) (path string, file textfile.Text, err error) {
	if path = journalPath(src.file()); path == "" {
		return "", file, nil
	}
	if file, err = textfile.Read(path); errors.Is(err, fs.ErrNotExist) {
		return "", file, nil
	}
	return path, file, err
}

func appendToJournal(src Source, e Entry, verbosity string) error {
	path, file, err := readJournal(src)
	if path == "" || err != nil {
		return err
	}
	// Learnings are what this file is for, so it has them at any verbosity.
	learnings := e.Learnings
	e.Learnings = nil
	text := "\n## " + e.heading() + "\n" + e.details(verbosity) + "\n"
	for _, learning := range learnings {
		text += "- Learnt: " + inert(learning, learningBudget) + "\n"
	}
	file.Body += strings.ReplaceAll(text+"---\n", "\n", file.Newline())
	return file.Write(path)
}

// patterns returns the Codebase Patterns section of a progress.txt, or "".
func patterns(journal string) string {
	md := parseMarkdown(journal)
	for i := range md.lines {
		if l := &md.lines[i]; l.level > 0 && strings.HasPrefix(fold(l.content()), "codebasepatterns") {
			end, limit := i+1, md.sectionEnd(i)
			for end < limit && (md.lines[end].text != "---" || md.lines[end].literal) {
				end++
			}
			return md.render(span{i, end})
		}
	}
	return ""
}

var looksLikePath = regexp.MustCompile(`^\S+\.(?:md|txt|tmpl|prompt)$`)

// Instructions returns what the user adds to every prompt: promptTemplate, which
// is a file or the text itself, a prompt.md beside the plan, and the Codebase
// Patterns of progress.txt.
func Instructions(src Source, promptTemplate string) (string, error) {
	var parts, paths []string
	if info, err := os.Stat(src.resolve(promptTemplate)); err == nil && !info.IsDir() {
		paths = append(paths, src.resolve(promptTemplate))
	} else if looksLikePath.MatchString(promptTemplate) {
		return "", fmt.Errorf("the promptTemplate setting names %s, which is not a file: correct it, starting from the repository's root", promptTemplate)
	} else {
		parts = append(parts, tidy(promptTemplate))
	}
	if plan := src.file(); plan != "" {
		dir := filepath.Dir(plan)
		if info, err := os.Stat(plan); err == nil && info.IsDir() {
			paths = append(paths, matchAnyCase(plan, "prompt.md")...)
		}
		paths = append(paths, matchAnyCase(dir, "prompt.md")...)
	}
	for _, path := range slices.Compact(paths) {
		if strings.EqualFold(path, src.file()) {
			continue
		}
		file, err := textfile.Read(path)
		if err != nil {
			return "", err
		}
		parts = append(parts, tidy(file.Body))
	}
	_, journal, err := readJournal(src)
	return paragraphs(clip(paragraphs(parts...), instructionsBudget), clip(patterns(journal.Body), patternsBudget)), err
}

// Archive puts the last run's PRD and progress.txt into archive/<date>-<branch>/
// beside the plan, and starts progress.txt again with its Codebase Patterns.
func Archive(src Source, lastBranch string, lastPRD []byte, now time.Time) (dir string, err error) {
	path, journal, err := readJournal(src)
	if err != nil {
		return "", err
	}
	name, _ := shortSlug(strings.TrimPrefix(lastBranch, "ralph/"))
	files := map[string]string{filepath.Base(src.file()): string(lastPRD)}
	if path != "" {
		files[filepath.Base(path)] = journal.Body
	}
	dir, err = createFolder(filepath.Join(filepath.Dir(src.file()), "archive", now.Format(time.DateOnly)+"-"+cmp.Or(name, "plan")), files)
	if err != nil || path == "" {
		return dir, err
	}
	fresh := paragraphs("# Progress log\nStarted: "+now.Format(time.DateTime), patterns(journal.Body), "---\n")
	journal.Body = strings.ReplaceAll(fresh, "\n", journal.Newline())
	return dir, journal.Write(path)
}

// ContextFile is a file that the agent is pointed at.
type ContextFile struct {
	// Path is relative to the folder that was searched, unless its glob was absolute.
	Path string
	Size int64
}

// ContextFiles returns the files that the globs match in dir. A folder stands for the files in it.
func ContextFiles(dir string, globs []string) ([]ContextFile, error) {
	var files []ContextFile
	for _, glob := range globs {
		base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(glob)))
		at := Source{Root: dir}
		// A name that exists is meant as it is, even with brackets in it.
		if info, err := os.Stat(at.resolve(glob)); err == nil && info.IsDir() {
			base, pattern = glob, "**"
		} else if err == nil {
			base, pattern = filepath.Dir(glob), globSpecial.ReplaceAllString(filepath.Base(glob), `\$0`)
		}
		matched := false
		err := doublestar.GlobWalk(os.DirFS(at.resolve(base)), pattern, func(match string, _ fs.DirEntry) error {
			for part := range strings.SplitSeq(match, "/") {
				if (part == ".git" || part == "node_modules") && !strings.Contains(pattern, part) {
					return nil
				}
			}
			path := filepath.ToSlash(filepath.Join(base, match))
			info, err := os.Stat(at.resolve(path))
			if err != nil || !info.Mode().IsRegular() {
				return nil
			}
			matched = true
			if file := (ContextFile{path, info.Size()}); !slices.Contains(files, file) {
				files = append(files, file)
			}
			if len(files) > MaxContextFiles {
				return fmt.Errorf("that makes more than %d files: narrow it", MaxContextFiles)
			}
			return nil
		}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			return nil, fmt.Errorf("--context %q: %w", glob, err)
		}
		if !matched {
			return nil, fmt.Errorf("--context %q matches no file in %s: check the pattern", glob, dir)
		}
	}
	return files, nil
}

var globSpecial = regexp.MustCompile(`[*?\[\]{}\\]`)
