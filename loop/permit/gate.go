package permit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
)

// Asker puts a question to the user.
type Asker interface {
	Ask(ctx context.Context, q event.Question) event.Answer
}

// Gate decides on what one task's agent wants to do. Only that task's goroutine uses it.
type Gate struct {
	task   event.Task
	named  namedDeletions
	grants *Grants
	user   Asker
	denied map[string]bool
}

// NewGate returns the gate for a task.
func NewGate(task event.Task, grants *Grants, user Asker) *Gate {
	return &Gate{task: task, named: deletionsNamedIn(task.UsersWords()), grants: grants, user: user, denied: map[string]bool{}}
}

// Judge returns why an action is refused, or "" if the guard or the user allows it.
func (g *Gate) Judge(ctx context.Context, rules *guard.Guard, action agent.Action) string {
	if action.Approval != nil {
		return g.askToApprove(ctx, *action.Approval)
	}
	rules.Granted = nil
	// One command may do several things, so it is judged again after each that the user allows.
	for {
		refusal := consult(rules, action)
		switch {
		case refusal == nil:
			return ""
		case len(refusal.Deletes) > 0 && g.AskToDelete(ctx, refusal.Deletes):
		case refusal.Outside != "" && g.askToWrite(ctx, refusal.Outside, action.Command):
			rules.Granted = append(rules.Granted, refusal.Outside)
		default:
			g.Deny(refusal.Deletes)
			return refusal.Reason
		}
	}
}

func consult(rules *guard.Guard, action agent.Action) *guard.Refusal {
	switch {
	case action.Command != "":
		return rules.Command(action.Command)
	case action.MovedFrom != "":
		return rules.Rename(action.MovedFrom, action.Path)
	case action.Delete:
		return rules.Delete(action.Path)
	}
	return rules.Write(action.Path)
}

// MayDelete reports whether a file from before the run may go without a question: the task's own text says so, or the user has.
func (g *Gate) MayDelete(path string) bool {
	return g.named.include(path) || slices.Contains(g.task.MayDelete, path) || g.grants.MayDelete(path)
}

// AskToDelete asks whether files from before the run may go. What the user has refused once is not put to them again.
func (g *Gate) AskToDelete(ctx context.Context, paths []string) bool {
	isNew := func(path string) bool { return !g.denied[path] }
	if !slices.ContainsFunc(paths, isNew) {
		return false
	}
	if !g.ask(ctx, "Let the agent delete files from before the run?", phrase.List(paths), anyDeletion) {
		return false
	}
	for _, path := range paths {
		g.grants.add(grant{deletes: true, path: path})
	}
	return true
}

func (g *Gate) askToWrite(ctx context.Context, path, command string) bool {
	return g.ask(ctx, "Let the agent write outside the workspace?", cmp.Or(command, path), grant{path: path})
}

// askToApprove offers no answer for the whole run, since whoever wants the approval wants it for each call.
func (g *Gate) askToApprove(ctx context.Context, approval agent.Approval) string {
	const yes, no = 0, 1
	detail := event.Printable(approval.Call + "\n\n" + approval.Reason)
	question := event.Question{About: g.task.ID, Title: "Let the agent do this?", Detail: detail, Choices: []string{yes: "Yes", no: "No"}, Safe: no}
	if g.user.Ask(ctx, question).Choice == yes {
		return ""
	}
	return approval.Refusal()
}

// ask asks the user, unless they have allowed this kind of thing for the run.
func (g *Gate) ask(ctx context.Context, title, detail string, kind grant) bool {
	if g.grants.has(kind) {
		return true
	}
	const once, always, no = 0, 1, 2
	choices := []string{once: "Once", always: "For this run", no: "No"}
	answer := g.user.Ask(ctx, event.Question{About: g.task.ID, Title: title, Detail: detail, Choices: choices, Safe: no})
	if answer.Choice == always {
		g.grants.add(kind)
	}
	return answer.Choice != no
}

// Deny notes files that the agent was not allowed to delete.
func (g *Gate) Deny(paths []string) {
	for _, path := range paths {
		g.denied[path] = true
	}
}

// Denied lists those files, sorted.
func (g *Gate) Denied() []string { return slices.Sorted(maps.Keys(g.denied)) }
