package gitops

import (
	"context"
	"strings"
)

// These are modes of an index's entries.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// Inventory is what a work tree holds. Its paths start at the root.
type Inventory struct {
	// Tracked are the files of the index.
	Tracked []string
	// Links are those of them that are symbolic links.
	Links []string
	// Others are the untracked files, ignored or not. A folder with no tracked file stands for all that is in it,
	// and ends in a slash.
	Others []string
	// Submodules maps the path of each submodule to the commit that the index names.
	Submodules map[string]string
}

// TakeInventory lists a work tree with one git command, which reads no file and enters no untracked folder.
func TakeInventory(ctx context.Context, repo *Repo) (Inventory, error) {
	out, err := repo.do(ctx, call{args: []string{"ls-files", "-z", "-t", "--stage", "--others", "--directory"}})
	if err != nil {
		return Inventory{}, err
	}
	inventory := Inventory{Submodules: map[string]string{}}
	for _, line := range splitNUL(out) {
		if path, untracked := strings.CutPrefix(line, "? "); untracked {
			inventory.Others = append(inventory.Others, path)
			continue
		}
		// The line is "TAG MODE ID STAGE", a tab, and the path.
		details, path, _ := strings.Cut(line, "\t")
		_, details, _ = strings.Cut(details, " ")
		mode, details, _ := strings.Cut(details, " ")
		if mode == submoduleMode {
			inventory.Submodules[path], _, _ = strings.Cut(details, " ")
			continue
		}
		inventory.Tracked = append(inventory.Tracked, path)
		if mode == linkMode {
			inventory.Links = append(inventory.Links, path)
		}
	}
	return inventory, nil
}

// ListUnignored lists the files that git neither tracks nor ignores.
// A repository inside the work tree is listed as a folder, with a slash at its end.
func ListUnignored(ctx context.Context, repo *Repo) ([]string, error) {
	out, err := repo.do(ctx, call{args: []string{"ls-files", "-z", "--others", "--exclude-standard"}})
	return splitNUL(out), err
}
