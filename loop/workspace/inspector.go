package workspace

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/permit"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/verify"
)

// planAuditor deals with what an agent has done to the plan's files.
type planAuditor interface {
	audit(work guard.Work) (auditResult, error)
}

type auditResult struct {
	// markedOwnTask says that the agent had ticked its task, which is a way to claim it.
	markedOwnTask bool
	// wroteFiles says that something was put right, so the work has to be looked at again.
	wroteFiles bool
}

// Inspector looks at what an agent has done in its workspace, and puts right what it must not have.
type Inspector struct {
	task  string
	guard *guard.Guard
	gate  *permit.Gate
	plan  planAuditor
	bench verify.Bench
	// preview is Preview, as this kind of workspace does it.
	preview func(guard.Work, planstore.Completion) (tree string, undo func() error, err error)
	// prepare is what this kind of workspace has to do before it is looked at.
	prepare func() error
	// takeStaged, if set, brings in what the agent has staged in a git directory of its own.
	takeStaged func() error
	// check is what this kind of workspace has to look after beyond the tree and the plan.
	check     func() error
	recorder  *recorder.Recorder
	doneFiles *doneFiles

	signalled bool     // the agent has claimed its task through a file
	dropped   []string // untracked files of the user's whose changes were taken back
	merged    []string // files in which a merge may have left conflict markers
}

// Guard is the workspace's guard, which also knows its files and the commit that the work builds on.
func (in *Inspector) Guard() *guard.Guard { return in.guard }

// Bench implements verify.Site.
func (in *Inspector) Bench() verify.Bench { return in.bench }

// Preview implements verify.Site.
func (in *Inspector) Preview(work guard.Work, completion planstore.Completion) (tree string, undo func() error, err error) {
	return in.preview(work, completion)
}

// repairRounds bounds how often the plan is put right in one inspection. One round is enough
// unless something, such as a command that is still running, keeps writing to it.
const repairRounds = 4

// Inspect is the workspace once all is put right. It may ask the user about a deletion, unless the context has ended.
// With an error, the work's Tree is set if it can still be saved.
func (in *Inspector) Inspect(ctx context.Context) (guard.Work, error) {
	if err := in.prepare(); err != nil {
		return guard.Work{}, err
	}
	written, err := in.doneFiles.collect()
	if err != nil {
		return guard.Work{}, err
	}
	in.signalled = in.signalled || written
	if in.takeStaged != nil {
		if err := in.takeStaged(); err != nil {
			return guard.Work{}, err
		}
	}
	for round := 1; ; round++ {
		work, err := in.guard.Inspect(ctx, in.gate.AskToDelete)
		if err != nil {
			return guard.Work{}, err
		}
		for _, finding := range work.Findings {
			in.recorder.Found(in.task, finding.Kind, finding.Text)
		}
		in.gate.Deny(work.Restored)
		audit, err := in.plan.audit(work)
		in.signalled = in.signalled || audit.markedOwnTask
		switch {
		case err != nil:
			return work, err
		case !audit.wroteFiles:
			return work, in.check()
		case round == repairRounds:
			return work, fmt.Errorf("the plan's marks keep changing during task %d: stop whatever writes to the plan, then run again", in.recorder.Task(in.task).Number)
		}
	}
}

// TakeSignal reports whether the agent has claimed its task through a file since the last call,
// as prompts for other tools have it do: by ticking the task in the plan, or by writing DONE.
func (in *Inspector) TakeSignal() bool {
	signalled := in.signalled
	in.signalled = false
	return signalled
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7}) `)

// TakeObjection says why a claim is not worth verifying, or returns "". The agent may have yet to learn that
// some of its work was taken back, a file may still have the markers of a merge, or a part of the work may be one that cannot land.
func (in *Inspector) TakeObjection(work guard.Work) (string, error) {
	if dropped := in.dropped; len(dropped) > 0 {
		in.dropped = nil
		return "Your change to " + phrase.List(dropped) + " was taken back, since that is the user's and they have not added it to git. " +
			"Do the task without changing it. If that cannot be done, call give_up and say that the user has to commit it first.", nil
	}
	for _, file := range in.merged {
		text, err := in.guard.Work.File(work.Tree, file)
		if err != nil {
			return "", err
		}
		if conflictMarker.MatchString(text) {
			return file + " still has conflict markers.", nil
		}
		if movedAside.MatchString(file) && in.guard.Work.Has(work.Tree, file) {
			return file + " is still there. A merge has moved it aside for a folder of its name, so give it or that folder another place.", nil
		}
	}
	reasons, err := in.guard.Uncommittable(work)
	for _, reason := range reasons {
		in.recorder.Found(in.task, event.Refused, reason)
	}
	return strings.Join(reasons, "\n\n"), err
}
