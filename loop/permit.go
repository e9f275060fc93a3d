package loop

import (
	"cmp"
	"context"
	"slices"

	"ralph/loop/agent/copilot"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
)

// permit judges what the agent asks to do. The user may allow a deletion, or a write outside the workspace.
func (it *iteration) permit(ctx context.Context, action copilot.Action) string {
	it.guard.Granted = nil
	for {
		var refusal *guard.Refusal
		switch {
		case action.Command != "":
			refusal = it.guard.Command(action.Command)
		case action.Delete:
			refusal = it.guard.Delete(action.Path)
		default:
			refusal = it.guard.Write(action.Path)
		}
		switch {
		case refusal == nil:
			return ""
		case len(refusal.Deletes) > 0 && it.allowsDeleting(ctx, refusal.Deletes):
			continue // the command may do more than that
		case refusal.Outside != "" && it.allows(ctx, "Let the agent write outside the workspace?", cmp.Or(action.Command, refusal.Outside), "write "+refusal.Outside):
			it.guard.Granted = append(it.guard.Granted, refusal.Outside)
			continue
		}
		it.deny(refusal.Deletes)
		it.found(it.id, event.Refused, refusal.Reason)
		return refusal.Reason
	}
}

const anyDeletion = "delete"

func (r *Run) isGranted(what string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.granted[what]
}

func (r *Run) grant(what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.granted[what] = true
}

func (r *Run) mayDelete(path string) bool {
	return check.Matches(r.settings.AllowDelete, path) || r.isGranted(anyDeletion) || r.isGranted(anyDeletion+" "+path)
}

// allows asks the user, unless they have allowed this kind of thing for the run.
func (w *worker) allows(ctx context.Context, title, detail, kind string) bool {
	if w.isGranted(kind) {
		return true
	}
	const once, always, no = 0, 1, 2
	choice, _ := w.ask(ctx, event.Question{About: w.id, Title: title, Detail: detail, Choices: []string{once: "Once", always: "For this run", no: "No"}, Safe: no})
	if choice == always {
		w.grant(kind)
	}
	return choice != no
}

func (w *worker) allowsDeleting(ctx context.Context, paths []string) bool {
	// What the user has refused once is not put to them again.
	if !slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(w.denied, path) }) ||
		!w.allows(ctx, "Let the agent delete files from before the run?", phrase.List(paths), anyDeletion) {
		return false
	}
	for _, path := range paths {
		w.grant(anyDeletion + " " + path)
	}
	return true
}
