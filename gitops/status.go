package gitops

import "strings"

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
}

// Status asks git once.
func (r *Repo) Status() (Status, error) {
	out, err := r.git("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	var s Status
	for _, line := range splitNUL(out) {
		if head, ok := strings.CutPrefix(line, "# branch.oid "); ok && head != "(initial)" {
			s.Head = head
		} else if branch, ok := strings.CutPrefix(line, "# branch.head "); ok && branch != "(detached)" {
			s.Branch = branch
		}
		switch line[0] {
		case '?':
			s.Entries = append(s.Entries, Entry{Path: line[2:], Unstaged: true, New: true, Untracked: true, Nested: strings.HasSuffix(line, "/")})
		case 'u':
			s.Entries = append(s.Entries, Entry{Path: strings.SplitN(line, " ", 11)[10], Staged: true, Unstaged: true, Conflict: true})
		case '1':
			f := strings.SplitN(line, " ", 9)
			s.Entries = append(s.Entries, Entry{
				Path: f[8], Staged: f[1][0] != '.', Unstaged: f[1][1] != '.', New: f[3] == "000000",
				Nested: f[1] == ".M" && strings.HasPrefix(f[2], "S."),
			})
		}
	}
	return s, err
}
