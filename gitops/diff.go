package gitops

import (
	"context"
	"strconv"
	"strings"
)

// Change is one file's change between two trees.
type Change struct {
	Path           string
	From           string // the old path of a rename
	Status         string // Added, Modified, Deleted or Renamed
	Added, Removed int
}

// The statuses of a change.
const (
	Added    = "added"
	Modified = "modified"
	Deleted  = "deleted"
	Renamed  = "renamed"
)

// Changes lists what differs between two trees, or commits, with renames found.
func (r *Repo) Changes(from, to string) ([]Change, error) {
	out, err := r.git("diff-tree", "-r", "-z", "-M", "--raw", "--numstat", from, to)
	if err != nil {
		return nil, err
	}
	// First comes a raw record for each file, then a count for each, in the same order.
	var changes []Change
	fields, counted := splitNUL(out), 0
	for i := 0; i < len(fields); i++ {
		if fields[i][0] != ':' {
			c, counts := &changes[counted], strings.SplitN(fields[i], "\t", 3)
			c.Added, _ = strconv.Atoi(counts[0]) // a binary file has dashes, and no lines
			c.Removed, _ = strconv.Atoi(counts[1])
			if counted++; c.From != "" {
				i += 2
			}
			continue
		}
		c := Change{Status: Modified}
		switch fields[i][strings.LastIndexByte(fields[i], ' ')+1] {
		case 'A':
			c.Status = Added
		case 'D':
			c.Status = Deleted
		case 'R':
			i++
			c.Status, c.From = Renamed, fields[i]
		}
		i++
		c.Path = fields[i]
		changes = append(changes, c)
	}
	return changes, nil
}

// diffLimit is the most of a diff that is kept in memory.
const diffLimit = 32 << 20

// Diff is the unified diff between two trees, or commits, of the paths or of everything.
// Beyond 32 MB it ends in a line that says so.
func (r *Repo) Diff(ctx context.Context, from, to string, paths ...string) (string, error) {
	var out limited
	args := append([]string{"diff-tree", "-r", "-p", "-M", "--no-color", "--no-ext-diff", from, to, "--"}, paths...)
	_, err := r.do(ctx, call{args: args, config: []string{"core.quotePath=false"}, stdout: &out})
	if out.cut {
		out.text.WriteString("\n[The diff goes on; see `git diff " + from + " " + to + "`.]\n")
	}
	return out.text.String(), err
}

type limited struct {
	text strings.Builder
	cut  bool
}

func (l *limited) Write(p []byte) (int, error) {
	if l.cut = l.cut || l.text.Len()+len(p) > diffLimit; !l.cut {
		l.text.Write(p)
	}
	return len(p), nil
}

// Paths lists the paths of some changes. That of a rename is the new one.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}
