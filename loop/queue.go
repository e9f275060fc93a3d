package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
)

// enqueue lands the work of a parallel task: one at a time, on top of all that has landed, and only if the checks pass there.
func (it *iteration) enqueue(ctx context.Context, w guard.Work) error {
	if err := it.approval(ctx); err != nil {
		return err
	}
	it.phase(event.PhaseQueued)
	release, err := it.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	// The checks may take long, and the user's work tree is theirs to edit meanwhile.
	for {
		if err := it.keepUp(); err != nil {
			return err
		}
		if it.current().Commit == it.base {
			return it.deliver(ctx, w.Tree)
		}
		if w, err = it.catchUp(ctx, w); err != nil {
			return err
		}
	}
}

func (it *iteration) approval(ctx context.Context) error {
	if !it.settings.PauseBetweenTasks || !it.attended() {
		return nil
	}
	it.phase(event.PhaseApproval)
	select {
	case text := <-it.decided:
		if it.byUser = text != ""; it.byUser {
			return &objection{text, true}
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// catchUp moves the work onto what has landed since it began, and checks the two together.
func (it *iteration) catchUp(ctx context.Context, w guard.Work) (guard.Work, error) {
	now := it.current()
	landed, err := it.edited(it.base, now.Commit)
	if err != nil {
		return w, err
	}
	// A crash from here on goes back to the checkpoint, and not to a half-merged worktree.
	it.phase(event.PhaseLanding)
	if it.conflicted, err = it.space.Replay(it.base, w.Tree, now.Commit, false); err != nil {
		return w, err
	}
	if w.Snapshot, err = it.space.Snapshot(); err != nil {
		return w, err
	}
	it.base, it.tip, it.last = now.Commit, now.Tip, ""
	if err := it.mark(w.Snapshot, it.task(it.id).Summary, it.checks); err != nil {
		return w, err
	}
	it.saved = false
	it.buildOn(now.Commit)
	news := fmt.Sprintf("Other tasks have landed meanwhile, changing %s. Your work is now on top of theirs.", phrase.List(landed))
	if len(it.conflicted) > 0 {
		it.warn(it.id, "It conflicts with what has landed, in "+phrase.List(it.conflicted)+"; the agent is told.")
		return w, &objection{text: news + " These files have conflict markers; resolve them, keeping what both sides meant:\n" + strings.Join(it.conflicted, "\n")}
	}
	if w, err = it.inspect(ctx); err == nil {
		w, _, err = it.verify(ctx, w)
	}
	if o, ok := errors.AsType[*objection](err); ok {
		o.text = news + " Together they fail.\n\n" + o.text
	}
	return w, err
}

// deliver commits the tree in the user's work tree, where their hooks are. If that fails the work tree is as it was.
func (it *iteration) deliver(ctx context.Context, tree string) error {
	var failed error
	before := it.current()
	it.phase(event.PhaseLanding)
	err := it.moving(func() error {
		if err := it.restore(before.Commit, tree); err != nil {
			return err
		}
		if failed = it.commit(ctx, tree); failed == nil && it.settings.AutoCommit {
			return nil
		} else if failed == nil {
			return it.home.ResetHead(it.head(), before.Index)
		}
		now, err := it.home.Snapshot()
		if err != nil {
			return err
		}
		// The user may have edited a file while a hook ran.
		if _, err := it.keepTree(now.Tree, "a commit that was refused", before.Commit); err != nil {
			return err
		}
		return it.goTo(now.Tree, before, it.head())
	})
	return cmp.Or(err, failed)
}
