package gitops

import (
	"context"
	"io"
	"strconv"
	"strings"
)

// Change is one file's change between two trees.
type Change struct {
	Path           string
	From           string // the old path of a rename
	Status         string // Added, Modified, Deleted or Renamed
	Added, Removed int
	// Submodule is the commit that the path now names, if it is another repository.
	Submodule string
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
	// Git prints a raw record for each file, and then the line counts of each in the same order.
	var changes []Change
	fields := splitNUL(out)
	for len(fields) > 0 && strings.HasPrefix(fields[0], ":") {
		change, used := parseRawRecord(fields)
		changes = append(changes, change)
		fields = fields[used:]
	}
	for i := range changes {
		change := &changes[i]
		counts := strings.SplitN(fields[0], "\t", 3)
		// A binary file has dashes for counts, which are read as zero.
		change.Added, _ = strconv.Atoi(counts[0])
		change.Removed, _ = strconv.Atoi(counts[1])
		fields = fields[1:]
		if change.Status == Renamed {
			fields = fields[2:] // The counts of a rename are followed by both of its paths.
		}
	}
	return changes, nil
}

// parseRawRecord reads the first record of `git diff-tree --raw -z`, and says how many fields it took up.
func parseRawRecord(fields []string) (change Change, used int) {
	// The header is ":OLD_MODE NEW_MODE OLD_ID NEW_ID LETTER".
	header := strings.Fields(fields[0])
	change = Change{Status: Modified, Path: fields[1]}
	if header[1] == submoduleMode {
		change.Submodule = header[3]
	}
	switch header[4][0] {
	case 'A':
		change.Status = Added
	case 'D':
		change.Status = Deleted
	case 'R':
		change.Status = Renamed
		change.From = fields[1]
		change.Path = fields[2]
		return change, 3
	}
	return change, 2
}

// diffLimit is the most of a diff that is kept in memory.
const diffLimit = 32 << 20

// Diff is the unified diff between two trees, or commits, of the paths or of everything.
// Beyond 32 MB it ends in a line that says so.
func (r *Repo) Diff(ctx context.Context, from, to string, paths ...string) (string, error) {
	return DiffWith(ctx, r, DiffOptions{}, from, to, paths...)
}

// DiffOptions change what a diff shows. The zero value is git's default.
type DiffOptions struct {
	Context     int // unchanged lines around each change
	IgnoreSpace bool
	// WholeFunctions shows all of each function that has changed, as far as git can tell where one begins.
	WholeFunctions bool
}

// DiffWith is Repo.Diff with options.
func DiffWith(ctx context.Context, r *Repo, options DiffOptions, from, to string, paths ...string) (string, error) {
	args := []string{"diff-tree", "-r", "-p", "-M", "--no-color", "--no-ext-diff"}
	if options.Context > 0 {
		args = append(args, "--unified="+strconv.Itoa(options.Context))
	}
	if options.IgnoreSpace {
		args = append(args, "--ignore-all-space")
	}
	if options.WholeFunctions {
		args = append(args, "--function-context")
	}
	args = append(append(args, from, to, "--"), paths...)
	var out cappedWriter
	_, err := r.do(ctx, call{args: args, config: []string{"core.quotePath=false"}, stdout: &out})
	if out.cut {
		out.text.WriteString("\n[The diff goes on; see `git diff " + from + " " + to + "`.]\n")
	}
	return out.text.String(), err
}

// BlobStart is at most the first size bytes of a blob, whose id may be as short as a diff gives it.
func BlobStart(r *Repo, id string, size int64) ([]byte, error) {
	blob, err := r.objects.read(id)
	if err != nil {
		return nil, err
	}
	content, err := blob.Reader()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, size))
}

// cappedWriter keeps what is written to it until that would exceed diffLimit, and discards the rest.
type cappedWriter struct {
	text strings.Builder
	cut  bool
}

func (w *cappedWriter) Write(p []byte) (int, error) {
	if w.text.Len()+len(p) > diffLimit {
		w.cut = true
	}
	if !w.cut {
		w.text.Write(p)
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
