package workspace

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/workspace/equip"
)

// A check has to pass as it would in a fresh clone, with the user's own untracked files and dependencies.
// So whatever else a work tree has, which no commit holds, is hidden while the checks run. Those files are its strays.

// hiddenFolder is where hidden files lie, in a slot or in a run's vault.
const hiddenFolder = "hidden"

// hiddenFiles has the folder above the workspace's root for its own, since the copies of sibling folders lie there too.
func (s slot) hiddenFiles() hiddenFiles {
	return hiddenFiles{dir: filepath.Join(s.dir, hiddenFolder), root: equip.TreeOf(s.dir), clear: os.RemoveAll}
}

// Files implements verify.Bench.
func (l *lease) Files() *gitops.WorkTree { return l.clone.Files }

// HideStrays implements verify.Bench.
func (l *lease) HideStrays(ctx context.Context, now gitops.Snapshot) ([]string, error) {
	options, strays, err := l.findStrays(ctx, now.Tree)
	if err != nil {
		return nil, causeOr(ctx, err)
	}
	hidden := slices.Concat(strays.Made, strays.Changed, keptOut(now))
	if err := l.slot.hiddenFiles().hide(fullNames(l.Files(), hidden)); err != nil {
		return nil, err
	}
	converted, err := l.convertLineEndings(now.Tree)
	if err != nil {
		return nil, err
	}
	hidden = append(hidden, converted...)
	if len(strays.Changed) == 0 {
		return hidden, nil
	}
	if err := equip.CopyAgain(ctx, options, strays.Changed); err != nil {
		return nil, causeOr(ctx, err)
	}
	return hidden, nil
}

// convertLineEndings gives the run's files the line endings that a clone would have, until PutBack. It says what it has hidden.
func (l *lease) convertLineEndings(tree string) (hidden []string, err error) {
	files := l.Files()
	fresh, err := gitops.CheckedOutOtherwise(files.Repo, l.pool.recorder.Run().Base, tree)
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(fresh)) {
		name := files.Abs(path)
		info, err := os.Stat(name)
		if err != nil {
			return nil, err
		}
		if err := l.slot.hiddenFiles().hide([]string{name}); err != nil {
			return nil, err
		}
		if err := os.WriteFile(name, fresh[path], info.Mode()); err != nil {
			return nil, err
		}
		hidden = append(hidden, "line endings in "+path+" (git converts them)")
	}
	return hidden, nil
}

// PutBack implements verify.Bench.
func (l *lease) PutBack() error { return l.slot.hiddenFiles().putBack() }

// findStrays takes what a set-up command has made for part of the project, as the user's own dependencies are.
func (l *lease) findStrays(ctx context.Context, tree string) (equip.Options, equip.Strays, error) {
	options := l.equipOptions(tree)
	isTracked := options.Skip
	setUp := l.slot.setUpFiles()
	options.Skip = func(path string) bool { return setUp[path] || isTracked(path) }
	installs := differIn(l.Files().Repo, l.pool.recorder.Run().Base, tree, dependencyFiles)
	strays, err := equip.FindStrays(ctx, options, l.Files().Repo, installs)
	return options, strays, err
}

// noteSetUp runs a set-up command without the workspace's strays, and records the files that it makes.
func (l *lease) noteSetUp(ctx context.Context, now gitops.Snapshot, run func() error) (err error) {
	defer func() { err = errors.Join(err, l.PutBack()) }()
	if _, err := l.HideStrays(ctx, now); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	_, made, err := l.findStrays(ctx, now.Tree)
	if err != nil {
		return causeOr(ctx, err)
	}
	known := slices.Collect(maps.Keys(l.slot.setUpFiles()))
	return l.slot.write(setUpFile, strings.Join(slices.Concat(known, made.Made, made.Changed), "\x00"))
}

func (s slot) setUpFiles() map[string]bool {
	paths := map[string]bool{}
	for path := range strings.FieldsFuncSeq(s.read(setUpFile), func(r rune) bool { return r == 0 }) {
		paths[path] = true
	}
	return paths
}

// keptOut are the new files that a snapshot has left out for what they hold.
func keptOut(now gitops.Snapshot) []string {
	var paths []string
	for _, each := range now.LeftOut {
		if each.IsForContent() {
			paths = append(paths, each.Path)
		}
	}
	return paths
}

func fullNames(files *gitops.WorkTree, paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = files.Abs(path)
	}
	return names
}

// checkoutBench is the user's checkout as a place for checks. The user's programs may be running there, so it hides
// less than a workspace does: only files that are new since the run started, and neither build output nor a live program's own.
type checkoutBench struct{ files *gitops.WorkTree }

// inUse matches the files that a database, a server or an editor keeps only while it runs.
var inUse = regexp.MustCompile(`(-wal|-shm|-journal|\.(lock|pid|sock))$|(^|/)\.(idea|vscode)/`)

func (b checkoutBench) hiddenFiles() hiddenFiles {
	return hiddenFiles{dir: b.files.Vault.Path(hiddenFolder), root: b.files.Root, clear: b.files.Vault.Take}
}

// Files implements verify.Bench.
func (b checkoutBench) Files() *gitops.WorkTree { return b.files }

// HideStrays implements verify.Bench.
func (b checkoutBench) HideStrays(_ context.Context, now gitops.Snapshot) ([]string, error) {
	ignored, err := b.files.NewIgnoredFiles()
	if err != nil {
		return nil, err
	}
	ignored = slices.DeleteFunc(ignored, func(path string) bool { return inUse.MatchString(path) || b.files.StaysOut(path) })
	hidden := slices.Concat(ignored, keptOut(now))
	return hidden, b.hiddenFiles().hide(fullNames(b.files, hidden))
}

// PutBack implements verify.Bench.
func (b checkoutBench) PutBack() error { return b.hiddenFiles().putBack() }
