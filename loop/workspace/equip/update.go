package equip

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// updater makes a workspace hold a list of items, and changes as little as it can.
type updater struct {
	space    *workspace
	state    *state
	copies   relocator
	report   *Report
	progress func(done, total int)

	changedByUser map[string]bool // dependency folders that become exactly as the user has them
}

// job is a file or link of the workspace that is to be compared with the user's, and perhaps copied.
type job struct {
	*item
	found    stamp // of what the workspace has there
	occupied bool
}

func (u *updater) apply(ctx context.Context, items []item) error {
	items = withoutRepeats(items)
	wanted := make(map[string]*item, len(items))
	for i := range items {
		wanted[items[i].path] = &items[i]
	}
	u.changedByUser = u.foldersChangedByUser(wanted)
	for folder := range u.changedByUser {
		if err := u.pruneDependencies(folder, wanted); err != nil {
			return err
		}
	}
	if err := u.removeUnwanted(wanted); err != nil {
		return err
	}
	jobs, err := u.makeFolders(items)
	if err != nil {
		return err
	}
	if err := u.inspect(ctx, jobs); err != nil {
		return err
	}
	jobs, err = u.clearPlaces(jobs)
	if err != nil {
		return err
	}
	if err := u.copyAll(ctx, jobs); err != nil {
		return err
	}
	for _, it := range items {
		if _, copied := u.state.Records[it.path]; copied && it.unignored != "" {
			u.report.Untracked = append(u.report.Untracked, it.unignored)
		}
	}
	return nil
}

// withoutRepeats keeps one item for each path. A sibling folder is listed twice if another one holds it.
func withoutRepeats(items []item) []item {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(it item) bool {
		if !isOutside(it.path) {
			return false
		}
		repeated := seen[it.path]
		seen[it.path] = true
		return repeated
	})
}

// isCurrent reports whether the item was copied as the user has it now.
func (u *updater) isCurrent(it *item) bool {
	copied, ok := u.state.Records[it.path]
	return ok && copied.Source == it.stamp && copied.Link == it.link
}

// removeUnwanted takes away the copies of what the user no longer has.
func (u *updater) removeUnwanted(wanted map[string]*item) error {
	var unwanted []string
	for name, copied := range u.state.Records {
		if it := wanted[name]; it == nil || it.isFolder() != copied.Source.Mode.IsDir() {
			unwanted = append(unwanted, name)
		}
	}
	// Backwards, each folder comes after what is in it.
	slices.Sort(unwanted)
	for _, name := range slices.Backward(unwanted) {
		if err := u.removeCopy(name); err != nil && !errors.Is(err, errTracked) {
			return err
		}
		u.state.forget(name)
	}
	return nil
}

func (u *updater) removeCopy(name string) error {
	copied := u.state.Records[name]
	if copied.Source.Mode.IsDir() {
		if !u.space.isTracked(name) {
			u.space.removeIfEmpty(name)
		}
		return nil
	}
	found, occupied := stampAt(u.space.abs(name))
	switch {
	case !occupied || !u.space.isFolder(path.Dir(name)):
		return nil
	case copied.matches(u.space.abs(name), found):
		return u.space.remove(name)
	case mayRebuild(name, copied.Ignored):
		return nil // The workspace has built its own.
	}
	return u.space.setAside(name)
}

// makeFolders makes the folders that the items need, and returns a job for each file and link.
func (u *updater) makeFolders(items []item) ([]job, error) {
	changedByInstall := foldersChangedByInstall(u.space, u.state)
	jobs := make([]job, 0, len(items))
	blocked := "" // the latest folder that cannot be made, whose items follow it in the list
	for i := range items {
		it := &items[i]
		keepsInstall := changedByInstall[it.dependencies] && !u.changedByUser[it.dependencies]
		if keepsInstall {
			u.report.KeepsInstall = true
			continue
		}
		if blocked != "" && strings.HasPrefix(it.path, blocked) {
			u.state.forget(it.path)
			continue
		}
		err := u.makeFolderFor(it)
		switch {
		case errors.Is(err, errTracked):
			u.report.leaveOut(it.path, err.Error())
			u.state.forget(it.path)
			blocked = it.path + "/"
		case err != nil:
			return nil, err
		case !it.isFolder():
			jobs = append(jobs, job{item: it})
		case !u.isCurrent(it):
			u.state.set(it.path, record{Source: it.stamp, Dependencies: it.dependencies})
		}
	}
	return jobs, nil
}

func (u *updater) makeFolderFor(it *item) error {
	if it.isFolder() {
		return u.space.makeFolder(it.path, it.stamp.Mode)
	}
	return u.space.makeFolder(path.Dir(it.path), 0o755)
}

// inspect notes what the workspace has at the place of each job.
func (u *updater) inspect(ctx context.Context, jobs []job) error {
	return inBatches(ctx, jobs, func(batch []job) error {
		for i := range batch {
			batch[i].found, batch[i].occupied = stampAt(u.space.abs(batch[i].path))
		}
		return nil
	})
}

// clearPlaces returns the jobs that need a copy, and frees their places.
func (u *updater) clearPlaces(jobs []job) ([]job, error) {
	var needed []job
	for _, j := range jobs {
		if !u.needsCopy(j) {
			continue
		}
		err := u.clearPlace(j)
		if errors.Is(err, errTracked) {
			u.report.leaveOut(j.path, err.Error())
			u.state.forget(j.path)
			continue
		}
		if err != nil {
			return nil, err
		}
		needed = append(needed, j)
	}
	return needed, nil
}

func (u *updater) needsCopy(j job) bool {
	copied, wasCopied := u.state.Records[j.path]
	if wasCopied && j.occupied && j.found == copied.Copy {
		return !u.isCurrent(j.item)
	}
	// Output that the workspace has built comes from its own sources, so the user's does not replace it.
	isOwnOutput := j.occupied && j.dependencies == "" && !j.isLink() && mayRebuild(j.path, j.ignored)
	return !isOwnOutput
}

// clearPlace removes an outdated copy, and sets aside anything that only the workspace has.
func (u *updater) clearPlace(j job) error {
	if !j.occupied || u.space.removeIfEmpty(j.path) {
		return nil
	}
	file := u.space.abs(j.path)
	disposable := u.changedByUser[j.dependencies] || isBookkeeping(j.path)
	if disposable || u.state.Records[j.path].matches(file, j.found) || sameContent(file, j.source) {
		return u.space.remove(j.path)
	}
	return u.space.setAside(j.path)
}

// copyAll copies on several goroutines, and records each copy.
func (u *updater) copyAll(ctx context.Context, jobs []job) error {
	writer := copier{space: u.space, copies: u.copies, born: u.state.Born}
	var mu sync.Mutex // It guards the state, the report and done.
	done := 0
	return inBatches(ctx, jobs, func(batch []job) error {
		for _, j := range batch {
			if err := ctx.Err(); err != nil {
				return err
			}
			copied, err := writer.copy(j)
			mu.Lock()
			err = u.noteResult(j, copied, err)
			mu.Unlock()
			if err != nil {
				return err
			}
		}
		mu.Lock()
		defer mu.Unlock()
		done += len(batch)
		if u.progress != nil {
			u.progress(done, len(jobs))
		}
		return nil
	})
}

// noteResult records a copy. It returns the copy's error only if the workspace is at fault, and not the user's file.
func (u *updater) noteResult(j job, copied record, err error) error {
	if err == nil {
		u.state.set(j.path, copied)
		u.report.Files++
		u.report.Bytes += copied.Copy.Size
		return nil
	}
	u.state.forget(j.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !exists(j.source):
		// The user has deleted it since the scan.
	case errors.Is(err, fs.ErrPermission):
		u.report.leaveOut(j.path, whyUnreadable)
	case errors.Is(err, errNoCopy):
		u.report.leaveOut(j.path, err.Error())
	default:
		return fmt.Errorf("%s: %w", j.path, err)
	}
	return nil
}

// inBatches works through the jobs on several goroutines. Neighbours stay together,
// since two goroutines that write into one folder wait for each other.
func inBatches(ctx context.Context, jobs []job, work func([]job) error) error {
	const batchSize = 256
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	for batch := range slices.Chunk(jobs, batchSize) {
		group.Go(func() error {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			return work(batch)
		})
	}
	return group.Wait()
}
