package proof

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"ralph/loop/check"
	"ralph/loop/testreport"
)

// version is a state of the bench's files.
type version int

const (
	// withChange is the task's work.
	withChange version = iota
	// withoutChange is the earlier code, with the task's tests.
	withoutChange
	// beforeTask is the earlier code, with the earlier tests.
	beforeTask
)

// lab runs commands on the versions of a bench.
type lab struct {
	bench   Bench
	work    *work
	showing version
	// controls are the outcomes of commands as before the task.
	controls map[controlKey]outcome
}

type controlKey struct{ dir, command string }

// outcome is what one run of a command gave.
type outcome struct {
	testreport.Report
	passed bool
}

func (l *lab) run(ctx context.Context, c check.Check, v version) (outcome, error) {
	if err := l.show(v); err != nil {
		return outcome{}, err
	}
	var reader testreport.Reader
	passed, err := l.bench.Run(ctx, c, &reader)
	return outcome{Report: reader.Report(), passed: passed}, err
}

// show puts a version's files on the bench.
func (l *lab) show(v version) error {
	if v == l.showing {
		return nil
	}
	if l.showing != withChange {
		if err := l.bench.Restore(); err != nil {
			return fmt.Errorf("put the change back: %w", err)
		}
	}
	// This is noted first, so that a TakeBack that fails half-way is undone too.
	l.showing = v
	if v != withChange {
		files := slices.Concat(l.work.code, l.work.documents)
		if v == beforeTask {
			files = append(files, l.work.tests...)
		}
		if err := l.bench.TakeBack(files); err != nil {
			return fmt.Errorf("take the change back: %w", err)
		}
	}
	if err := removeBytecode(l.bench.Root(), slices.Concat(l.work.code, l.work.tests)); err != nil {
		return fmt.Errorf("remove stale bytecode: %w", err)
	}
	return nil
}

// removeBytecode deletes what Python has compiled from these files. Python takes that for fresh while the source
// has the same size and the same time in whole seconds, as it may after a one-character fix is taken back.
func removeBytecode(dir string, files []string) error {
	// A Root keeps a link from leading the removal out of the bench.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		module, isPython := strings.CutSuffix(path.Base(file), ".py")
		if !isPython {
			continue
		}
		cache := path.Join(path.Dir(file), "__pycache__")
		// Most folders have no cache.
		entries, _ := fs.ReadDir(root.FS(), cache)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), module+".") || path.Ext(entry.Name()) != ".pyc" {
				continue
			}
			if err := root.Remove(path.Join(cache, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
