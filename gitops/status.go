package gitops

import (
	"slices"
	"strings"
)

// Status is where HEAD is, and what differs from it.
type Status struct {
	Head    string // "" before the first commit
	Branch  string // "" when detached
	Entries []Entry
}

// Entry is a path that differs from HEAD, in the index or in the work tree.
type Entry struct {
	Path      string
	Staged    bool
	Unstaged  bool
	New       bool // HEAD does not have it
	Untracked bool
	Conflict  bool
	Nested    bool // the change is inside another repository, where no commit of this one can hold it
	Dirty     bool // it is a submodule with uncommitted changes
}

// Status reads HEAD, the branch and every changed path with one git command.
func (r *Repo) Status() (Status, error) {
	out, err := r.git("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=none")
	if err != nil {
		return Status{}, err
	}
	var status Status
	for _, line := range splitNUL(out) {
		switch line[0] {
		case '#':
			status.readHeader(line)
		case '?':
			status.Entries = append(status.Entries, parseUntrackedEntry(line))
		case 'u':
			status.Entries = append(status.Entries, parseConflictEntry(line))
		case '1':
			status.Entries = append(status.Entries, parseChangedEntry(line))
		}
	}
	return status, nil
}

func (s *Status) readHeader(line string) {
	if head, ok := strings.CutPrefix(line, "# branch.oid "); ok && head != "(initial)" {
		s.Head = head
	}
	if branch, ok := strings.CutPrefix(line, "# branch.head "); ok && branch != "(detached)" {
		s.Branch = branch
	}
}

// parseUntrackedEntry reads "? PATH". Git lists a folder instead of its files only if it is another repository.
func parseUntrackedEntry(line string) Entry {
	path := strings.TrimPrefix(line, "? ")
	return Entry{Path: path, Unstaged: true, New: true, Untracked: true, Nested: strings.HasSuffix(path, "/")}
}

// parseConflictEntry reads a line that has ten fields before its path.
func parseConflictEntry(line string) Entry {
	fields := strings.SplitN(line, " ", 11)
	return Entry{Path: fields[10], Staged: true, Unstaged: true, Conflict: true}
}

// parseChangedEntry reads "1 XY SUBMODULE HEAD-MODE INDEX-MODE FILE-MODE HEAD-ID INDEX-ID PATH".
// X is the change in the index and Y the change in the work tree, with a dot for none.
func parseChangedEntry(line string) Entry {
	fields := strings.SplitN(line, " ", 9)
	xy, submodule, headMode := fields[1], fields[2], fields[3]
	return Entry{
		Path:     fields[8],
		Staged:   xy[0] != '.',
		Unstaged: xy[1] != '.',
		New:      headMode == "000000",
		Nested:   xy == ".M" && strings.HasPrefix(submodule, "S."),
		Dirty:    strings.ContainsAny(submodule, "MU"),
	}
}

func (s *Status) hasStaged() bool {
	return slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Staged })
}

func (s *Status) hasConflict() bool {
	return slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Conflict })
}

// Ignored returns those of the paths that git ignores and does not track.
func (r *Repo) Ignored(paths []string) ([]string, error) {
	matching, err := r.matchingIgnoreRules(paths)
	if err != nil || len(matching) == 0 {
		return nil, err
	}
	listed, err := r.git("ls-files", "-z")
	if err != nil {
		return nil, err
	}
	tracked := splitNUL(listed)
	return slices.DeleteFunc(matching, func(path string) bool {
		_, isTracked := slices.BinarySearch(tracked, path)
		return isTracked
	}), nil
}

// matchingIgnoreRules returns those of the paths that git would ignore if it did not track them.
func (r *Repo) matchingIgnoreRules(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// check-ignore rejects --literal-pathspecs, which hooks: true leaves out. Instead, ./ keeps a leading colon
	// from being read as magic, and --no-index keeps a name from being read as a glob.
	var input strings.Builder
	for _, path := range paths {
		input.WriteString("./" + path + "\x00")
	}
	matched, err := r.run(call{args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, stdin: input.String(), hooks: true})
	if saidNo(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var matching []string
	for _, path := range splitNUL(matched) {
		matching = append(matching, strings.TrimPrefix(path, "./"))
	}
	return matching, nil
}
