package loop

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"ralph/loop/agent/copilot"
	"ralph/loop/event"
	"ralph/loop/guard"
)

// iteration is one fresh session at a task.
type iteration struct {
	*attempt
	model string
	chat  *copilot.Chat
	stop  context.CancelCauseFunc

	doneFiles map[string]os.FileInfo // the files that signal a claim, as they were at the start
	signalled bool                   // a claim was made without finish_task
	claims    int
	checks    event.Outcome

	over    bool   // the conversation has nothing more to do
	done    bool   // the task is committed
	outcome string // how it ended otherwise, in words for the next iteration
	refuted bool   // with a claim that did not hold
	gaveUp  bool
	byUser  bool
	changed bool
}

const (
	marker = "<promise>COMPLETE</promise>"
	assume = "Nobody can answer. Make the most reasonable assumption, go on, and state it in your summary."
	// outcomeLength bounds what later prompts say of an iteration.
	outcomeLength = 2500
)

func (it *iteration) spec(model string) copilot.Spec {
	limits := it.started().Limits
	return copilot.Spec{
		Role: event.Executor, Dir: it.space.Root, Model: model, Instructions: it.instructions(), Tools: it.tools(), Settings: it.settings,
		Permit: it.permit, Timeout: limits.IterationTimeout, Stall: limits.StallTimeout,
	}
}

// relay passes a session's output on, and ends the iteration when it is over a limit.
func (it *iteration) relay(ctx context.Context) func(event.Body) {
	return func(body event.Body) {
		it.emit(it.id, body)
		if _, used := body.(event.Used); used {
			if err := it.withinTokens(ctx); err != nil {
				it.stop(err)
			}
		}
	}
}

func (it *iteration) trace(kind, text string) {
	if it.settings.Verbose {
		it.emit(it.id, event.Trace{Kind: kind, Text: text})
	}
}

// run ends in a checkpoint, whatever else happens. An error ends the attempt.
func (it *iteration) run(ctx context.Context, model string) error {
	ctx, it.stop = context.WithCancelCause(ctx)
	defer it.stop(nil)
	it.model, it.saved, it.doneFiles = model, false, it.findDoneFiles()
	from := cmp.Or(it.last, it.base)
	prompt, err := it.assignment()
	if err == nil {
		spec := it.spec(model)
		spec.Emit = it.relay(ctx)
		it.trace("instructions", spec.Instructions)
		it.trace("prompt", prompt)
		it.chat = it.runtime.Chat(spec)
		it.live.Store(it)
		if it.settings.Review {
			it.runtime.Prepare((&review{iteration: it}).spec())
		}
		err = it.converse(ctx, prompt)
		it.live.Store(nil)
		it.chat.Close()
	}
	if it.done {
		return nil
	}
	free, err := it.explain(err)
	if saveErr := it.wrapUp(from); saveErr != nil {
		return saveErr
	}
	it.emit(it.id, event.IterationEnded{Outcome: it.outcome, Free: free})
	return err
}

// prepareNext has the next task's session made while a claim is settled. By then the agent has stopped editing the files that it reads.
func (it *iteration) prepareNext() {
	if peek(it.Run, func(s *event.State) bool { return s.Count(event.Pending) > 0 }) {
		it.runtime.Prepare(it.spec(it.started().Model))
	}
}

func (it *iteration) converse(ctx context.Context, text string) error {
	for nudged := false; ; {
		said, err := it.chat.Say(ctx, text)
		if err = cmp.Or(context.Cause(ctx), err); err != nil || it.over {
			return err
		}
		said = strings.TrimSpace(said)
		before, marked := strings.CutSuffix(said, marker)
		marked = marked && (before == "" || strings.HasSuffix(strings.TrimRight(before, " \t"), "\n"))
		w, err := it.inspect(ctx)
		switch {
		case err != nil:
			return err
		case marked || it.signalled:
			it.prepareNext()
			if text, err = it.settle(ctx, w, cmp.Or(strings.TrimSpace(before), "Done.")); err != nil || it.over {
				return err
			}
		case strings.HasSuffix(said, "?") && !nudged:
			text, nudged = it.answer(ctx, said, nil), true
		default:
			it.outcome = cmp.Or(it.outcome, strings.TrimSpace("It stopped without calling finish_task. "+clip(said, 500)))
			return nil
		}
	}
}

// explain sorts what ended the conversation. What came from outside is not counted against the task.
func (it *iteration) explain(err error) (free bool, _ error) {
	fault, isFault := errors.AsType[*copilot.Fault](err)
	_, isFailure := errors.AsType[*failure](err)
	if err == nil {
		return false, nil
	}
	it.outcome, it.refuted = err.Error(), false
	switch {
	case errors.Is(err, errCutShort):
		it.byUser = true
		return false, nil
	case !isFault:
		return !isFailure, err
	}
	switch fault.Kind {
	case copilot.ContextFull:
		it.outcome = "The context was full. Read less at a time."
	case copilot.Stalled, copilot.TimedOut:
	case copilot.NoCredits, copilot.SignedOut, copilot.ServerError, copilot.Died:
		return true, &halt{exit: event.ExitLimit, reason: fault.Message}
	default:
		return true, &halt{exit: event.ExitUnfinished, reason: fault.Message}
	}
	return false, nil
}

// wrapUp puts the workspace right and makes the checkpoint. It cannot be interrupted.
func (it *iteration) wrapUp(from string) error {
	w, err := it.inspect(unasked())
	if w.Tree == "" {
		return err
	}
	if len(it.outcome) > outcomeLength {
		it.outcome = strings.ToValidUTF8(it.outcome[:outcomeLength], "") + "…"
	}
	summary, _, _ := strings.Cut(it.outcome, "\n")
	if err := it.mark(w.Snapshot, summary, it.checks); err != nil {
		return err
	}
	changed, diffErr := it.edited(from, w.Tree)
	it.changed = len(changed) > 0
	it.runtime.Forget()
	return cmp.Or(err, diffErr)
}

func (it *iteration) findDoneFiles() map[string]os.FileInfo {
	found := map[string]os.FileInfo{}
	for _, name := range []string{"DONE", ".ralph/DONE", path.Join(it.options.Dir, "DONE")} {
		if info, err := os.Lstat(it.space.Abs(name)); err == nil && info.Mode().IsRegular() {
			found[name] = info
		}
	}
	return found
}

// inspect is the workspace once all that the agent must not have done is put right.
// With an error, Tree is set if the work can still be saved.
func (it *iteration) inspect(ctx context.Context) (w guard.Work, err error) {
	for name, now := range it.findDoneFiles() {
		if was, existed := it.doneFiles[name]; !existed {
			it.signalled, err = true, os.Remove(it.space.Abs(name))
		} else if !was.ModTime().Equal(now.ModTime()) {
			it.signalled, it.doneFiles[name] = true, now
		}
	}
	for again := true; again && err == nil; {
		if w, err = it.guard.Inspect(ctx, it.allowsDeleting); err != nil {
			return guard.Work{}, err
		}
		for _, f := range w.Findings {
			it.found(it.id, f.Kind, f.Text)
		}
		it.deny(w.Restored)
		var claimed bool
		if it.atHome {
			claimed, again, err = it.auditPlan(it.id, w.Changes)
		} else {
			claimed, again, err = it.revertPlan(w)
		}
		it.signalled = it.signalled || claimed
	}
	it.files = nil
	for _, c := range it.code(w.Changes) {
		it.files = append(it.files, c.Path)
	}
	return w, cmp.Or(err, it.auditTrunks(it.space))
}

func (w *worker) deny(paths []string) {
	w.denied = slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.denied, paths))))
}
