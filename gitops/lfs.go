package gitops

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
)

// keepLFSPointers are the settings with which a checkout writes LFS files as pointers, and downloads nothing.
var keepLFSPointers = []string{"filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.required=false"}

// largestLFSPointer is the limit that the LFS specification sets.
const largestLFSPointer = 1024

var lfsPointerText = regexp.MustCompile(`\Aversion https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\n`)

// LFSPointer is a tracked file of a workspace that holds a Git LFS pointer in place of its content.
type LFSPointer struct {
	Path string
	// Content is the file in the user's LFS store. It is not there if the user has not downloaded it.
	Content string
}

// UsesLFS reports whether a repository is likely to have LFS files. It runs no git command.
func UsesLFS(repo *Repo) bool {
	if exists(filepath.Join(repo.CommonDir, "lfs", "objects")) {
		return true
	}
	if repo.Root == "" {
		return false
	}
	attributes, err := os.ReadFile(repo.Abs(".gitattributes"))
	return err == nil && bytes.Contains(attributes, []byte("filter=lfs"))
}

// FindLFSPointers lists the files of a workspace that wait for their content from the checkout's LFS store.
// It lists none if the LFS filter is not set up, since git would then take the content for a change.
func FindLFSPointers(ctx context.Context, checkout, workspace *Repo) ([]LFSPointer, error) {
	if workspace.setting("filter.lfs.clean") == "" && workspace.setting("filter.lfs.process") == "" {
		return nil, nil
	}
	// hooks: true lets git read the pathspec as a question about attributes, and not as a name.
	out, err := workspace.do(ctx, call{args: []string{"ls-files", "-z", ":(attr:filter=lfs)"}, hooks: true})
	if err != nil {
		return nil, err
	}
	store := workspace.setting("--type=path", "lfs.storage")
	if store == "" {
		store = "lfs"
	}
	if !filepath.IsAbs(store) {
		store = filepath.Join(checkout.CommonDir, store)
	}
	var pointers []LFSPointer
	for _, path := range splitNUL(out) {
		if id := readLFSPointer(workspace.Abs(path)); id != "" {
			pointers = append(pointers, LFSPointer{Path: path, Content: filepath.Join(store, "objects", id[:2], id[2:4], id)})
		}
	}
	return pointers, nil
}

// readLFSPointer returns the id of the content that a file points at, or "" if the file is no pointer.
func readLFSPointer(file string) string {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestLFSPointer {
		return ""
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	match := lfsPointerText.FindSubmatch(text)
	if match == nil {
		return ""
	}
	return string(match[1])
}

// NoteLFSContent tells the index that pointers have been replaced by their content.
// Git would otherwise list those files as changed, because their sizes are.
func NoteLFSContent(workspace *Repo, paths []string) error { return workspace.update("", paths, nil) }
