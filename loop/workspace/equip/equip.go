// Package equip makes a workspace work as the user's checkout does. Once the tracked files are in place, it brings
// the rest: untracked and ignored files, installed dependencies, sibling folders, submodules and LFS content.
// All are copies that do not point back at the checkout, to which this package never writes.
//
// A scanner lists the items that the workspace should have (scan.go), and an updater compares them with the
// records of the last call and copies what differs (update.go). It imports gitops.
package equip

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ralph/gitops"
)

// Options say which workspace to equip, and from where.
type Options struct {
	Checkout *gitops.Repo
	// Slot is the folder that holds the workspace. The workspace's root is Place(Slot, Checkout.Root).
	Slot string
	// Skip reports whether a path from the root is the caller's, as a tracked file is. Such a path is never removed or
	// overwritten, except that an LFS pointer gets its content. Skip may be nil, and is called from one goroutine.
	Skip func(path string) bool
	// Shared are paths from the root that are linked to the user's own, and not copied.
	Shared []string
	// Progress, if set, is told how many files have been copied. It is not called if there are none, nor concurrently.
	Progress func(done, total int)
}

// Report says what a call of Equip has done. Its paths start at the workspace's root, and use slashes.
type Report struct {
	// Untracked are the user's files in the workspace that git does not ignore, whichever call copied them.
	// A repository inside the project is listed as one folder, with a slash at its end.
	Untracked []string
	// LeftOut is what the checkout has and the workspace lacks. Caches are not listed.
	LeftOut []Omission
	// PointsBack are the tracked links and manifests that name the checkout by its full path. Being tracked,
	// they stay as they are, so the project may read or write the user's files through them.
	PointsBack []string
	// SetAside is the agent's work that this call has moved out of the way of the user's files.
	SetAside []Moved
	// KeepsInstall says that a dependency folder is no longer a copy of the user's, since an install in the workspace has changed it.
	KeepsInstall bool
	// FilledLFS says that LFS pointers have got their content, which the index in the workspace's .git has been told.
	FilledLFS bool
	// Files and Bytes count what this call has copied.
	Files int
	Bytes int64

	records map[string]record
}

// Omission is a file or folder that the workspace lacks.
type Omission struct {
	Path string
	Why  string
	// TooLarge says that naming the path in Options.Shared would bring it.
	TooLarge bool
}

// Moved is a file or folder that was taken out of the workspace.
type Moved struct {
	Path string
	// To is the full name that it has now. It lies below Folder, with all else that the same call has moved.
	To, Folder string
}

// Copied reports whether Equip has put the file there. Unlike Untracked it covers ignored files,
// which git would commit if the agent took them out of .gitignore.
func (r Report) Copied(path string) bool {
	copied, ok := r.records[path]
	return ok && !copied.Source.Mode.IsDir()
}

func (r *Report) leaveOut(path, why string) {
	r.LeftOut = append(r.LeftOut, Omission{Path: path, Why: why})
}

// levelsAbove is how many folders a relative path can climb from a project's root and still be in the slot.
const levelsAbove = 3

// Place is where a project's root goes in a slot. The folders above it have the names that they have above the
// checkout, so a path such as ../library leads to a copy inside the slot.
func Place(slot, checkoutRoot string) string {
	below, _ := filepath.Rel(mirroredFolder(checkoutRoot), checkoutRoot) // A path is always below its own ancestor.
	return filepath.Join(TreeOf(slot), below)
}

// TreeOf is the folder of a slot that holds the project's root and its siblings.
func TreeOf(slot string) string { return filepath.Join(slot, "tree") }

// mirroredFolder is the ancestor of a checkout that a slot's tree stands for.
func mirroredFolder(checkoutRoot string) string {
	dir := checkoutRoot
	for range levelsAbove {
		dir = filepath.Dir(dir)
	}
	return dir
}

// Equip brings a workspace up to date with all that the checkout has besides its tracked files.
// Call it before each task, once the workspace's tracked files and its index are in place.
// It can be repeated after an error or a crash. Only one call may work on a slot at a time.
func Equip(ctx context.Context, options Options) (Report, error) {
	var report Report
	space, err := openWorkspace(options, &report)
	if err != nil {
		return Report{}, err
	}
	known := loadState(space.slot)

	submodules, err := equipRepositories(ctx, options.Checkout, space, known)
	if err != nil {
		return Report{}, err
	}
	scan := newScanner(options, space, &report)
	if err := scan.scanAll(ctx, submodules); err != nil {
		return Report{}, fmt.Errorf("list the checkout's untracked files: %w", err)
	}
	update := updater{space: space, state: known, copies: scan.copies, report: &report, progress: options.Progress}
	if err := update.apply(ctx, scan.items); err != nil {
		return Report{}, fmt.Errorf("copy the checkout's untracked files: %w", err)
	}
	if err := known.save(space.slot); err != nil {
		return Report{}, err
	}

	report.records = known.Records
	slices.Sort(report.Untracked)
	report.Untracked = slices.Compact(report.Untracked)
	slices.SortFunc(report.LeftOut, func(a, b Omission) int { return strings.Compare(a.Path, b.Path) })
	report.LeftOut = slices.Compact(report.LeftOut)
	return report, nil
}
