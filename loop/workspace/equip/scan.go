package equip

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ralph/gitops"
)

// item is a file, link or folder that the workspace should have.
type item struct {
	path   string // in the workspace
	source string // the full name of the user's
	stamp  stamp  // of the user's

	link         string // the target that a link gets in the workspace
	dependencies string // the dependency folder that it is in, if any
	ignored      bool   // by git, in the checkout or in one of its submodules
	unignored    string // the entry that stands for it in Report.Untracked, if any
}

func (i item) isFolder() bool { return i.stamp.Mode.IsDir() }

// isLink takes an irregular file for one too, which is how Go shows a junction on Windows.
func (i item) isLink() bool { return i.stamp.Mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// child is the item for an entry of this folder, without its stamp.
func (i item) child(name string) item {
	return item{path: i.path + "/" + name, source: i.source + string(filepath.Separator) + name, dependencies: i.dependencies}
}

// scanner lists the items that a workspace should have. It only reads.
type scanner struct {
	checkout *gitops.Repo
	shared   []string
	space    *workspace
	report   *Report

	items        []item    // each folder comes before what is in it
	copies       relocator // the user's folders that have a copy in the slot
	manifests    []string  // the manifests that are still to be read
	trackedLinks []string
	total        size
}

func newScanner(options Options, space *workspace, report *Report) *scanner {
	s := &scanner{checkout: options.Checkout, space: space, report: report}
	for _, name := range options.Shared {
		s.shared = append(s.shared, path.Clean(filepath.ToSlash(name)))
	}
	s.copies.add(options.Checkout.Root, space.root)
	return s
}

func (s *scanner) scanAll(ctx context.Context, submodules []submodule) error {
	if err := s.scanRepository(ctx, s.checkout, ""); err != nil {
		return err
	}
	for _, sub := range submodules {
		if sub.original.Root == "" {
			continue
		}
		if err := s.scanRepository(ctx, sub.original, sub.path+"/"); err != nil {
			return err
		}
	}
	s.scanTrackedLinks(ctx)
	s.scanSiblings(ctx)
	s.retargetLinks(ctx)
	s.addSharedLinks()
	return ctx.Err()
}

// scanRepository adds the untracked files of the checkout, or of the submodule whose paths have the prefix.
func (s *scanner) scanRepository(ctx context.Context, repo *gitops.Repo, prefix string) error {
	inventory, err := gitops.TakeInventory(ctx, repo)
	if err != nil {
		return err
	}
	for _, name := range inventory.Tracked {
		if isManifest(name) {
			s.manifests = append(s.manifests, prefix+name)
		}
	}
	for _, name := range inventory.Links {
		s.trackedLinks = append(s.trackedLinks, prefix+name)
	}
	// The files that matter most, such as .env, lie near the root. They come first in case the total limit is reached.
	slices.SortStableFunc(inventory.Others, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	first := len(s.items)
	for _, name := range inventory.Others {
		s.scanTree(ctx, item{path: prefix + strings.TrimSuffix(name, "/"), source: repo.Abs(name)})
	}
	if len(s.items) == first {
		return nil
	}

	unignored, err := gitops.ListUnignored(ctx, repo)
	if err != nil {
		return err
	}
	markIgnored(s.items[first:], prefix, unignored)
	if prefix != "" {
		// In a submodule, a file that git does not ignore is an uncommitted edit.
		kept := slices.DeleteFunc(s.items[first:], func(it item) bool { return !it.ignored })
		s.items = s.items[:first+len(kept)]
	}
	return nil
}

// markIgnored tells the items that git ignores from those that it lists as untracked.
func markIgnored(items []item, prefix string, unignored []string) {
	listed := map[string]bool{}
	for _, name := range unignored {
		listed[prefix+name] = true
	}
	repository := "" // the latest nested repository, whose items follow it in the list
	for i := range items {
		it := &items[i]
		switch {
		case it.isFolder() && listed[it.path+"/"]:
			repository = it.path + "/"
			it.unignored = repository
		case repository != "" && strings.HasPrefix(it.path, repository):
			it.unignored = repository
		case listed[it.path]:
			it.unignored = it.path
		default:
			it.ignored = true
		}
	}
}

// scanTree adds a file, or a folder with all that is in it, unless the total limit is reached.
func (s *scanner) scanTree(ctx context.Context, top item) {
	first := len(s.items)
	total := s.total
	total.add(s.scanEntry(ctx, top))
	if total.exceeds(limits.total) {
		s.items = s.items[:first]
		s.leaveOutForSize(top.path, fmt.Sprintf("the untracked files together are more than %s", limits.total))
		return
	}
	s.total = total
	for _, it := range s.items[first:] {
		if it.dependencies == "" && isManifest(it.path) {
			s.manifests = append(s.manifests, it.path)
		}
	}
}

// scanEntry adds an item and those below it, and returns what they count against the limits of the folders above.
func (s *scanner) scanEntry(ctx context.Context, it item) size {
	if isCache(it.path) || slices.Contains(s.shared, it.path) {
		return size{}
	}
	info, err := os.Lstat(it.source)
	if err != nil {
		s.leaveOutUnreadable(it.path, err)
		return size{}
	}
	it.stamp = stampOf(info)
	switch {
	case leadsToOtherWorkTree(it.path, info):
		return size{}
	case it.isFolder():
		return s.scanFolder(ctx, it)
	case !info.Mode().IsRegular() && !it.isLink():
		return size{} // A socket or a pipe belongs to a process of the user's.
	case s.space.isTracked(it.path):
		return size{}
	case it.dependencies == "" && info.Size() > limits.file:
		s.leaveOutForSize(it.path, "it is larger than "+humanize.Bytes(uint64(limits.file)))
		return size{}
	}
	s.items = append(s.items, it)
	return size{files: 1, bytes: info.Size()}
}

func (s *scanner) scanFolder(ctx context.Context, folder item) size {
	if ctx.Err() != nil || s.isExcludedFolder(folder) {
		return size{}
	}
	entries, err := os.ReadDir(folder.source)
	if err != nil {
		s.leaveOutUnreadable(folder.path, err)
		return size{}
	}
	if folder.dependencies == "" && isDependencyFolder(path.Base(folder.path), entries) {
		folder.dependencies = folder.path
	}
	if folder.dependencies == "" && isFixedBuildTree(entries) {
		s.report.leaveOut(folder.path, "it is a build folder that only works where it is")
		return size{}
	}
	limit := limits.folder
	if folder.dependencies != "" {
		limit = limits.dependencies
	}

	first := len(s.items)
	omissions := len(s.report.LeftOut)
	s.items = append(s.items, folder)
	var total size
	for _, entry := range entries {
		child := folder.child(entry.Name())
		if isRootOrAbove(folder.path) {
			child.path = s.space.rel(s.space.abs(child.path)) // On the way back down, ../../parent becomes "..".
		}
		total.add(s.scanEntry(ctx, child))
		if !total.exceeds(limit) {
			continue
		}
		if folder.dependencies != "" && folder.dependencies != folder.path {
			return total // Half an installation is of no use, so the dependency folder as a whole is left out.
		}
		s.items = s.items[:first]
		s.report.LeftOut = s.report.LeftOut[:omissions]
		s.leaveOutForSize(folder.path, fmt.Sprintf("it holds more than %s", limit))
		return size{}
	}
	if folder.dependencies == folder.path {
		return size{}
	}
	return total
}

// isExcludedFolder keeps a scan out of the slot and of the checkout's root, which may lie below a folder that is copied.
// A sibling's history is not needed to build with it.
func (s *scanner) isExcludedFolder(folder item) bool {
	if folder.source == s.space.slot || folder.source == s.checkout.Root {
		return true
	}
	return isOutside(folder.path) && path.Base(folder.path) == ".git"
}

// addSharedLinks adds a link to each shared path that the user has.
func (s *scanner) addSharedLinks() {
	for _, name := range s.shared {
		source := s.checkout.Abs(name)
		switch {
		case path.IsAbs(name) || within(source, s.checkout.Root) || !within(mirroredFolder(s.checkout.Root), source):
			s.report.leaveOut(name, "a shared path has to be relative, and in or beside the project")
		case exists(source):
			s.items = append(s.items, item{path: name, source: source, stamp: stamp{Mode: fs.ModeSymlink}, link: source})
			// A pattern such as data/ does not match a link, so git may not ignore it in the workspace.
			if !isOutside(name) {
				s.items[len(s.items)-1].unignored = name
			}
		}
	}
}

func (s *scanner) leaveOutForSize(name, why string) {
	s.report.LeftOut = append(s.report.LeftOut, Omission{Path: name, Why: why, TooLarge: true})
}

// leaveOutUnreadable passes over a file that the user has deleted during the scan, and names any other.
func (s *scanner) leaveOutUnreadable(name string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		s.report.leaveOut(name, whyUnreadable)
	}
}

const whyUnreadable = "it cannot be read"
