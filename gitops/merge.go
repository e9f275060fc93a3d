package gitops

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Sides are what a merge is made of: two trees or commits, and the one that both have come from.
type Sides struct{ Common, Ours, Theirs string }

// MergeTrees merges the sides, and touches no work tree, index or ref. It returns the files that
// conflict. The tree has those as git leaves them for a person, which in text is with markers.
func MergeTrees(repo *Repo, sides Sides) (tree string, conflicts []string, err error) {
	// `git merge-tree --write-tree` needs git 2.38, so git gets an empty folder for the files that it writes.
	scratch, err := os.MkdirTemp("", "ralph-merge-")
	if err != nil {
		return "", nil, fmt.Errorf("make a folder for the merge: %w", err)
	}
	defer os.RemoveAll(scratch)
	apart := &Repo{
		Root:      scratch,
		Hidden:    repo.Hidden,
		Intercept: repo.Intercept,
		config:    slices.Concat(repo.config, plainIndex, []string{"rerere.enabled=false", "core.sparseCheckout=false"}),
		env: slices.Concat(repo.env, []string{
			"GIT_DIR=" + repo.GitDir, "GIT_WORK_TREE=" + scratch, "GITHEAD_" + sides.Ours + "=ours", "GITHEAD_" + sides.Theirs + "=theirs",
		}),
	}
	tree, err = apart.editTree(sides.Ours, func(index string) (err error) {
		conflicts, err = mergeInto(apart, index, sides)
		return err
	})
	return tree, conflicts, err
}

func mergeInto(repo *Repo, index string, sides Sides) (conflicts []string, err error) {
	_, mergeErr := repo.run(call{args: []string{"merge-recursive", sides.Common, "--", sides.Ours, sides.Theirs}, index: index})
	if !saidNo(mergeErr) {
		return nil, mergeErr
	}
	unmerged, err := repo.run(call{args: []string{"ls-files", "--unmerged", "-z"}, index: index})
	if err != nil {
		return nil, err
	}
	var staying []string
	// A file is listed once for each side that has it, as "MODE ID STAGE\tPATH". Ours is stage 2.
	for _, entry := range splitNUL(unmerged) {
		info, path, _ := strings.Cut(entry, "\t")
		conflicts = append(conflicts, path)
		// Git does not write a file that it leaves as ours has it, such as one that they have deleted, nor a submodule.
		object, isOurs := strings.CutSuffix(info, " 2")
		if isOurs && (!exists(repo.Abs(path)) || strings.HasPrefix(object, "160000 ")) {
			staying = append(staying, object+" 0\t"+path)
		}
	}
	if len(conflicts) == 0 {
		return nil, mergeErr
	}
	conflicts = slices.Compact(conflicts)
	if err := repo.update(index, conflicts, nil); err != nil || len(staying) == 0 {
		return conflicts, err
	}
	_, err = repo.run(call{args: []string{"update-index", "-z", "--index-info"}, stdin: joinNUL(staying), index: index})
	return conflicts, err
}

// MergeText merges two versions of a text line by line. It is not clean if both have changed the same place.
func MergeText(repo *Repo, base, ours, theirs string) (merged []byte, clean bool, err error) {
	favouringOurs, err := mergeFile(repo, "--ours", base, ours, theirs)
	if err != nil {
		return nil, false, err
	}
	merged, err = mergeFile(repo, "--theirs", base, ours, theirs)
	return merged, slices.Equal(merged, favouringOurs), err
}

// mergeFile merges two versions of a text. onConflict is the option of `git merge-file` that says whose lines stay.
func mergeFile(repo *Repo, onConflict, base, ours, theirs string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "ralph-merge-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := writeFiles(scratch, map[string]string{"ours": ours, "base": base, "theirs": theirs}); err != nil {
		return nil, err
	}
	in := func(name string) string { return filepath.Join(scratch, name) }
	if _, err := repo.git("merge-file", onConflict, in("ours"), in("base"), in("theirs")); err != nil {
		return nil, err
	}
	return os.ReadFile(in("ours"))
}

// CountCommits is how many commits one has beyond another.
func CountCommits(repo *Repo, from, to string) (int, error) {
	count, err := repo.git("rev-list", "--count", from+".."+to)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// HasMessage reports whether a text is in the message of a commit that one has beyond another.
func HasMessage(repo *Repo, from, to, text string) bool {
	found, err := repo.git("rev-list", "--max-count=1", "--fixed-strings", "--grep="+text, from+".."+to)
	return err == nil && found != ""
}

// WithMessage lists the commits, newest first, that one has beyond another and whose message has a text.
func WithMessage(repo *Repo, from, to, text string) ([]string, error) {
	found, err := repo.git("rev-list", "--topo-order", "--fixed-strings", "--grep="+text, from+".."+to)
	return strings.Fields(found), err
}

// CheckoutOf is the root of the work tree that has a branch checked out, or "" if none has.
func CheckoutOf(repo *Repo, branch string) (string, error) {
	root, err := repo.git("for-each-ref", "--format=%(worktreepath)", heads+branch)
	return strings.TrimSpace(root), err
}
