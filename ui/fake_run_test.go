package ui

import (
	"context"
	"sync"

	"ralph/loop/event"
)

// fakeRun is a Run that answers from what it was given, and keeps the commands that it is sent.
type fakeRun struct {
	events chan []event.Event
	fail   error

	mu       sync.Mutex
	sent     []event.Command
	scopes   []event.Scope
	drops    []event.Drop
	disk     map[string][]event.Event
	diff     string
	progress string
	onSend   func(event.Command)
}

func newFakeRun() *fakeRun {
	return &fakeRun{events: make(chan []event.Event, 8), disk: map[string][]event.Event{}, diff: sampleDiff, progress: sampleProgress}
}

func (r *fakeRun) Events() <-chan []event.Event { return r.events }
func (r *fakeRun) Progress() (string, error)    { return r.progress, r.fail }

func (r *fakeRun) Transcript(task string) ([]event.Event, error) { return r.disk[task], r.fail }

func (r *fakeRun) Send(c event.Command) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sent = append(r.sent, c)
	if r.onSend != nil {
		r.onSend(c)
	}
}

func (r *fakeRun) Diff(_ context.Context, s event.Scope) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scopes = append(r.scopes, s)
	return r.diff, r.fail
}

func (r *fakeRun) Preview(context.Context, int) ([]event.FileChange, error) {
	return []event.FileChange{
		{Path: "limit/bucket.go", Status: "modified", Added: 3, Removed: 18},
		{Path: "limit/clock.go", Status: "deleted", Removed: 22},
		{Path: "PLAN.md", Status: "modified", Added: 1, Removed: 1},
	}, r.fail
}

func (r *fakeRun) Models(context.Context) ([]event.Model, error) {
	return []event.Model{
		{Name: "claude-sonnet-4.5", Price: "300 in, 30 cached, 1,500 out: credits per million tokens"}, {Name: "claude-opus-4.5", Price: "3× premium request a prompt"},
		{Name: "gpt-5"}, {Name: "gpt-5-mini"},
	}, r.fail
}

func (r *fakeRun) SourceFile(_ context.Context, task, path string) (event.SourceFile, error) {
	return event.SourceFile{Task: task, Path: path, Work: "before"}, r.fail
}

func (r *fakeRun) DraftEdit(_ context.Context, edited event.SourceFile) (event.Amendment, error) {
	return event.Amendment{What: "edited " + edited.Path, Before: edited.Work, After: "after"}, r.fail
}

func (r *fakeRun) DraftDrop(_ context.Context, drop event.Drop) (event.Amendment, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drops = append(r.drops, drop)
	return sampleDrop, r.fail
}

var sampleDrop = event.Amendment{What: "dropped the hunk at limit/bucket.go:13", Before: "before", After: "after", IsDrop: true}
