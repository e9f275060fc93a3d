package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/schedule"
)

// The methods of Run here turn what the user does to a diff into an event.Amendment. They only
// write objects that nothing refers to yet, so the run is as it was until it gets event.Amend.

// SourceFile reads one file of a task's work, for the user to edit.
func (r *Run) SourceFile(_ context.Context, task, path string) (event.SourceFile, error) {
	work, err := r.amendableWork(task, path)
	if err != nil {
		return event.SourceFile{}, err
	}
	text, err := r.repo.File(work, path)
	if err == nil && (!gitops.IsPlainFile(r.repo, work, path) || strings.ContainsRune(text, 0)) {
		err = fmt.Errorf("the task's work has no text file %s", path)
	}
	return event.SourceFile{Task: task, Path: path, Text: text, Work: work}, err
}

// DraftEdit is the amendment that gives a file, which SourceFile has read, its new text.
func (r *Run) DraftEdit(_ context.Context, edited event.SourceFile) (event.Amendment, error) {
	after, err := gitops.WithContent(r.repo, edited.Work, edited.Path, edited.Text)
	return event.Amendment{What: "edited " + edited.Path, Before: edited.Work, After: after}, err
}

// DraftDrop is the amendment that takes a hunk or a file out of a task's diff.
func (r *Run) DraftDrop(ctx context.Context, drop event.Drop) (event.Amendment, error) {
	work, err := r.amendableWork(drop.Scope.Task, drop.File)
	if err != nil {
		return event.Amendment{}, err
	}
	shown, err := r.spanOf(drop.Scope)
	if err != nil {
		return event.Amendment{}, err
	}
	paths := slices.DeleteFunc([]string{drop.File, drop.From}, func(path string) bool { return path == "" })
	diff, err := r.repo.Diff(ctx, shown.from, shown.to, paths...)
	if err != nil {
		return event.Amendment{}, err
	}
	// The lines' numbers mean nothing in any other version of the file.
	if diff == "" || drop.Blobs != "" && !strings.Contains(diff, "\nindex "+drop.Blobs+"\n") {
		return event.Amendment{}, checkpoint.ErrWorkHasChanged
	}
	amendment := event.Amendment{Before: work, IsDrop: true}
	if drop.Hunk == nil || !gitops.IsPlainFile(r.repo, shown.to, drop.File) {
		amendment.What = "dropped the changes to " + drop.File
		amendment.After, err = r.repo.Overlay(work, shown.from, paths)
		return amendment, err
	}
	text, err := r.withoutHunk(shown, paths[len(paths)-1], drop.File, *drop.Hunk)
	if err != nil {
		return event.Amendment{}, err
	}
	amendment.What = fmt.Sprintf("dropped the hunk at %s:%d", drop.File, drop.Hunk.New.From+1)
	amendment.After, err = gitops.WithContent(r.repo, work, drop.File, text)
	return amendment, err
}

// withoutHunk is a file's new text with some of its old lines again.
func (r *Run) withoutHunk(shown span, oldPath, newPath string, hunk event.Hunk) (string, error) {
	before, err := r.linesOf(shown.from, oldPath, hunk.Old)
	if err != nil {
		return "", err
	}
	after, err := r.linesOf(shown.to, newPath, hunk.New)
	if err != nil {
		return "", err
	}
	lines := slices.Concat(after[:hunk.New.From], before[hunk.Old.From:hunk.Old.To], after[hunk.New.To:])
	return strings.Join(lines, ""), nil
}

// linesOf reads a file's lines, among which the needed ones have to be.
func (r *Run) linesOf(tree, path string, needed event.Lines) ([]string, error) {
	text, err := r.repo.File(tree, path)
	lines := slices.Collect(strings.Lines(text))
	if err == nil && (needed.From < 0 || needed.From > needed.To || needed.To > len(lines)) {
		err = checkpoint.ErrWorkHasChanged
	}
	return lines, err
}

// amendableWork is the tree of a task's work, if the user may change that file of it now.
func (r *Run) amendableWork(task, path string) (string, error) {
	state := r.State()
	t := state.Task(task)
	if t == nil || state.WorkOf(t) == 0 {
		return "", errors.New("the run has no work of that task")
	}
	if refusal := state.WhyNoAmendment(t); refusal != "" {
		return "", errors.New(refusal)
	}
	if err := r.parts.plans.Locate(); err != nil {
		return "", err
	}
	if r.parts.plans.Files().Has(path) {
		return "", fmt.Errorf("%s is part of the plan's record, and not of the task's work", path)
	}
	return r.repo.TreeOf(state.Checkpoint(state.WorkOf(t)).Commit)
}

// amend is the job for a task that is not at work. One that waits for approval takes its amendment itself.
func (j *jobs) amend(job schedule.Job) error {
	defer j.dropPreparedSessions()
	err := j.startup.beforeRollback()
	if err == nil {
		err = j.spaces.Mainline.Amend(job.Task, job.Amendment)
	}
	if err != nil {
		return errors.New("Your change was not taken in: " + phrase.Sentence(err.Error()) + job.Amendment.WayBack())
	}
	return nil
}
