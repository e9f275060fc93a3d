package equip

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// scanTrackedLinks adds the siblings that tracked links lead to, and reports the links that lead back to the checkout.
func (s *scanner) scanTrackedLinks(ctx context.Context) {
	for _, name := range s.trackedLinks {
		link := s.checkout.Abs(name)
		target, err := os.Readlink(link)
		if err != nil || !s.space.isTracked(name) {
			continue
		}
		if filepath.IsAbs(target) {
			if within(s.checkout.Root, target) {
				s.report.PointsBack = append(s.report.PointsBack, name)
			}
			continue
		}
		target = filepath.Join(filepath.Dir(link), target)
		if !within(target, s.checkout.Root) {
			s.scanSibling(ctx, target)
		}
	}
}

// retargetLinks gives each link a target through which nothing can be written to the user's files.
// It drops the links for which there is none.
func (s *scanner) retargetLinks(ctx context.Context) {
	// The list grows while it is read, since what a link points at may have to be copied too.
	for i := 0; i < len(s.items); i++ {
		if s.items[i].isLink() {
			target := s.targetInWorkspace(ctx, s.items[i])
			s.items[i].link = target
		}
	}
	s.items = slices.DeleteFunc(s.items, func(it item) bool { return it.isLink() && it.link == "" })
}

// targetInWorkspace returns "" for a link that is to be left out.
func (s *scanner) targetInWorkspace(ctx context.Context, link item) string {
	target, err := os.Readlink(link.source)
	if err != nil {
		s.leaveOutUnreadable(link.path, err)
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link.source), target)
	}
	if copied, ok := s.copies.find(target); ok {
		return s.relativeTarget(link, copied)
	}
	// The target may be in the checkout under another name, by way of a link elsewhere.
	resolved, err := filepath.EvalSymlinks(target)
	if err != nil {
		s.report.leaveOut(link.path, "it is a link to "+target+", which is not there")
		return ""
	}
	if copied, ok := s.copies.find(resolved); ok {
		return s.relativeTarget(link, copied)
	}
	// A program, such as a virtual environment's Python, finds its libraries from where it is installed.
	if link.dependencies != "" && isProgram(resolved) {
		return target
	}
	if within(resolved, s.checkout.Root) || within(resolved, s.space.slot) || strings.HasPrefix(path.Base(link.path), "bazel-") {
		s.report.leaveOut(link.path, "it is a link to "+target+", which only works where it is")
		return ""
	}
	return s.copyTarget(ctx, link, resolved)
}

// copyTarget adds a copy of what a link points at outside the project, and returns the link's new target.
func (s *scanner) copyTarget(ctx context.Context, link item, source string) string {
	sum := sha256.Sum256([]byte(source))
	copied := filepath.Join(s.space.slot, "linked", fmt.Sprintf("%x", sum[:4]), filepath.Base(source))
	name := s.space.rel(copied)
	items := len(s.items)
	omissions := len(s.report.LeftOut)
	s.scanTree(ctx, item{path: name, source: source})
	// The user knows these files by the link's name.
	for i := omissions; i < len(s.report.LeftOut); i++ {
		omission := &s.report.LeftOut[i]
		omission.Path = link.path + strings.TrimPrefix(omission.Path, name)
	}
	if len(s.items) == items {
		return ""
	}
	s.copies.add(source, copied)
	return s.relativeTarget(link, copied)
}

func (s *scanner) relativeTarget(link item, target string) string {
	relative, _ := filepath.Rel(filepath.Dir(s.space.abs(link.path)), target) // Both are in the slot.
	return relative
}

func isProgram(file string) bool {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	return info.Mode()&0o111 != 0 || strings.EqualFold(filepath.Ext(file), ".exe")
}
