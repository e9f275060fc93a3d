package loop

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ralph/config/textfile"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/publish"
	"ralph/loop/secret"
	"ralph/plan"
)

// book is the plan as it was last read, with the files that hold it. It is never changed, only replaced.
type book struct {
	*plan.Plan
	src     plan.Source
	entries map[string]*plan.Task // by the id that the run knows the task by

	files   []string
	inside  map[string]bool // the files that git sees, PROGRESS.md among them
	outside []string        // the full names of those that it ignores, or that lie elsewhere
}

// keepsMarks is false where a task's being done is known only to the run.
func (b *book) keepsMarks() bool { return b.Path != "" || b.Format == plan.Prose }

// load reads the plan at the last of its places that exists.
func load(root string, source journal.Source, secrets *secret.Set) (plan.Source, *plan.Plan, error) {
	src := plan.Source{Root: root, Text: source.Text, Format: plan.Format(source.Format), Mask: secrets}
	paths := source.Paths
	for {
		if last := len(paths) - 1; last >= 0 {
			src.Path, paths = paths[last], paths[:last]
		}
		if p, err := plan.Load(src); len(paths) == 0 || !errors.Is(err, fs.ErrNotExist) {
			return src, p, err
		}
	}
}

// fetch reads the plan, wherever it is kept.
func fetch(ctx context.Context, o publish.Options, source journal.Source, secrets *secret.Set) (*plan.Plan, error) {
	if source.GitHub != nil {
		return publish.Issues(ctx, o)
	}
	_, p, err := load(o.Repo.Root, source, secrets)
	return p, err
}

var errUnfetched = errors.New("the issues have not been read")

// read reads the plan again. Issues are fetched only when the run starts.
func (r *Run) read() (b *book, err error) {
	b = &book{Plan: r.issues, src: plan.Source{Root: r.repo.Root}}
	if r.options.Source.GitHub != nil && r.issues == nil {
		return nil, errUnfetched
	} else if r.issues == nil {
		if b.src, b.Plan, err = load(r.repo.Root, r.options.Source, r.secrets.Set); err != nil {
			return nil, err
		}
	}
	return b, r.locate(b)
}

// locate sorts the plan's files by whether git sees them.
func (r *Run) locate(b *book) error {
	b.files = append(b.Files(), plan.ProgressPath(r.repo.Root))
	if old := r.book.Load(); old != nil && slices.Equal(old.files, b.files) {
		b.inside, b.outside = old.inside, old.outside
		return nil
	}
	var paths []string
	b.inside = map[string]bool{}
	for _, file := range b.files {
		if target, err := filepath.EvalSymlinks(file); err == nil {
			file = target
		}
		if rel, ok := r.repo.Rel(file); ok {
			paths, b.inside[rel] = append(paths, rel), true
		} else {
			b.outside = append(b.outside, file)
		}
	}
	ignored, err := r.repo.Ignored(paths)
	for _, path := range ignored {
		delete(b.inside, path)
		b.outside = append(b.outside, r.repo.Abs(path))
	}
	return err
}

// reread takes the plan as the user's, as it is now.
func (r *Run) reread() error {
	b, err := r.read()
	if err == nil {
		r.announce(b, edit{})
	}
	return err
}

// entry is a task as the agent gets it: unmasked, and with its text as it stood when it started.
func (b *book) entry(t event.Task) plan.Task {
	if e := b.entries[t.ID]; e != nil && t.Edited == "" {
		return *e
	}
	return plan.Task{ID: t.ID, Title: t.Title, Body: t.Body, Criteria: t.Criteria, Gates: t.Gates}
}

// wording is a task's title, and what the plan says beyond that.
func (b *book) wording(t event.Task) (title, body string) {
	e := b.entry(t)
	if strings.TrimLeft(e.Body, "-*+0123456789.) ") == e.Title || e.Body == e.Title {
		return e.Title, ""
	}
	return e.Title, e.Body
}

// mark records in the plan that a task is done, or is not, if the plan has a place for that.
func (b *book) mark(id string, done bool) error {
	if e := b.entries[id]; e != nil && b.keepsMarks() {
		return plan.Mark(b.src, e.ID, done)
	}
	return nil
}

// markDone marks a task and has it recorded. unwrite takes both back, also after an error, and keeps an edit made to the plan since.
func (b *book) markDone(id string, record func() error) (unwrite func() error, err error) {
	was := b.contents()
	if err = b.mark(id, true); err == nil {
		err = record()
	}
	wrote := b.contents()
	return func() (err error) {
		for i, now := range b.contents() {
			switch file := b.files[i]; {
			case was[i] == wrote[i], was[i] == now:
			case file == b.Path && now != wrote[i]:
				err = errors.Join(err, b.mark(id, false))
			case was[i].exists:
				err = errors.Join(err, was[i].Write(file))
			default:
				err = errors.Join(err, os.Remove(file))
			}
		}
		return err
	}, err
}

type content struct {
	textfile.Text
	exists bool
}

func (b *book) contents() []content {
	contents := make([]content, len(b.files))
	for i, file := range b.files {
		text, err := textfile.Read(file)
		contents[i] = content{text, !errors.Is(err, fs.ErrNotExist)}
	}
	return contents
}

// owns reports whether a file is the plan's or Ralph's, and so no edit to the project.
func (b *book) owns(path string) bool {
	return b.inside[path] || strings.HasPrefix(path, ".ralph/") || strings.HasPrefix(path, ".ghcralph/")
}
