package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
)

type runKey = binding[*cockpit]

// runKeys is every key of the cockpit, in the order that the footer prefers them.
func runKeys() keyTable[*cockpit] {
	says := label[*cockpit]
	return keyTable[*cockpit]{
		{name: "Decide", off: (*cockpit).whyNoCommands, bindings: []runKey{
			{keys: "a", help: "Approve, and go on with the next task", hint: (*cockpit).approveHint, off: (*cockpit).whyNotApprove, do: act((*cockpit).approve)},
			{keys: "x", help: "Reject a finished task, with a note", hint: says("reject"), off: (*cockpit).whyNotReject, do: act((*cockpit).reject)},
			{keys: "p", help: "Pause after this task, or go on", hint: (*cockpit).pauseHint, off: (*cockpit).whyNotPause, do: act((*cockpit).pause)},
			{keys: "o", help: "Open the question that you put aside", hint: says("answer"), off: (*cockpit).whyNoQuestion, do: act((*cockpit).reopenQuestions)},
			{keys: "i", help: "Steer: send a note into the running iteration", hint: says("steer"), off: (*cockpit).whyNotSteer, do: act((*cockpit).steer)},
			{keys: "s", help: "Skip the selected or the next task, or unskip it", hint: (*cockpit).skipHint, off: (*cockpit).whyNotSkip, do: act((*cockpit).skip)},
			{keys: "u", help: "Undo the last rollback", hint: (*cockpit).undoHint, off: (*cockpit).whyNotUndo, do: act((*cockpit).undo)},
			{keys: "r", help: "Roll back to the selected checkpoint; y confirms", hint: (*cockpit).rollbackHint, off: (*cockpit).whyNotRollBack, do: act((*cockpit).rollBack)},
			{keys: "c", help: "Cut the running iteration short", off: (*cockpit).whyNotSteer, do: act((*cockpit).endIteration)},
			{keys: "+ =", help: "Allow one more iteration a task", hint: (*cockpit).moreHint, off: (*cockpit).whyNotAdjust, do: sends(event.AdjustIterations{By: 1})},
			{keys: "-", help: "Allow one iteration fewer", off: (*cockpit).whyNotAdjust, do: sends(event.AdjustIterations{By: -1})},
			{keys: "m", help: "Change the model, from the next iteration on", do: (*cockpit).pickModel},
		}},
		{name: "Look", bindings: []runKey{
			{keys: "esc", help: "End a search, go back to the run, clear notices", hint: (*cockpit).backHint, do: act((*cockpit).back)},
			{keys: "n N", help: "Next match, previous match", hint: says("next match"), off: (*cockpit).whyNoMatch, do: (*cockpit).nextMatch},
			{keys: "d", help: "Diff of the selected checkpoint or task", hint: says("diff"), do: act((*cockpit).showDiff)},
			{keys: "D", help: "Diff of the whole run", do: act((*cockpit).showRunDiff)},
			{keys: "v", help: "PROGRESS.md", hint: says("progress"), do: act((*cockpit).showProgress)},
			{keys: "0", help: "The run's own output, with every notice", do: act((*cockpit).showRunLog)},
			{keys: "z", help: "One running task's output alone, or all of them", hint: says("zoom"), off: (*cockpit).whyNoZoom, do: act((*cockpit).zoom)},
			{keys: "tab shift+tab", help: "Next pane, previous pane", hint: says("pane"), do: (*cockpit).cycleFocus},
			{keys: "1 2 3", help: "Plan, checkpoints, main pane", do: (*cockpit).focusNumbered},
			{keys: "left right h l", help: "Previous tab, next tab", do: (*cockpit).cycleTab},
			{keys: "/", help: "Search the main pane or the plan", hint: says("search"), do: act((*cockpit).startSearch)},
		}},
		{name: "Move", bindings: []runKey{
			{keys: "j k down up", help: "Down, up", do: (*cockpit).move},
			{keys: "pgdown pgup", help: "A page down, up", do: (*cockpit).move},
			{keys: "ctrl+d ctrl+u", help: "Half a page down, up", do: (*cockpit).move},
			{keys: "g G home end", help: "To the start, to the end", do: (*cockpit).move},
			{keys: "J K", help: "Next, previous tool call or file", do: (*cockpit).step},
			{keys: "enter", help: "Open or close a tool call, or go to a file", do: act((*cockpit).enter)},
		}},
		{name: "Step outside", off: (*cockpit).whyNoCommands, bindings: []runKey{
			{keys: "e", help: "Edit the plan in $EDITOR", hint: atRest("edit"), off: (*cockpit).whyNotEdit, do: (*cockpit).editPlan},
			{keys: "!", help: "Open a shell in the project", hint: atRest("shell"), do: (*cockpit).openShell},
		}},
		{name: "Leave", bindings: []runKey{
			{keys: "?", help: "All keys", hint: says("help"), do: act((*cockpit).showHelp)},
			{keys: "q ctrl+c", help: "Checkpoint and quit; again, to stop at once", hint: (*cockpit).quitHint, do: act((*cockpit).quit)},
			{keys: "ctrl+z", help: "Suspend Ralph; fg brings it back"},
		}},
	}
}

// atRest labels a key that always works, but earns its place in the footer only between tasks.
func atRest(text string) func(*cockpit) string {
	return func(c *cockpit) string { return when(!c.state.Working() || c.awaiting() != nil, text) }
}

func sends(command event.Command) func(*cockpit, string) tea.Cmd {
	return act(func(c *cockpit) { c.run.Send(command) })
}

type draftKey = binding[*draftReview]

// draftKeys is every key for a plan that the planner proposes.
func draftKeys() keyTable[*draftReview] {
	says := label[*draftReview]
	return keyTable[*draftReview]{{name: "Review a proposed plan", bindings: []draftKey{
		{keys: "y a enter", help: "Accept the plan", hint: says("accept"), do: act((*draftReview).accept)},
		{keys: "c", help: "Ask the planner for a change, in words", hint: says("change"), do: act((*draftReview).askForChange)},
		{keys: "e", help: "Edit it in $EDITOR", hint: says("edit"), do: (*draftReview).edit},
		{keys: "x d", help: "Drop the selected task", hint: says("drop"), off: (*draftReview).whyNotDrop, do: act((*draftReview).drop)},
		{keys: "u", help: "Undo your last change", hint: says("undo"), off: (*draftReview).whyNotUndo, do: act((*draftReview).undo)},
		{keys: "K shift+up", help: "Move it earlier", hint: says("earlier"), off: func(r *draftReview) string { return r.whyNotSwap(-1) }, do: act(func(r *draftReview) { r.swap(-1) })},
		{keys: "J shift+down", help: "Move it later", hint: says("later"), off: func(r *draftReview) string { return r.whyNotSwap(1) }, do: act(func(r *draftReview) { r.swap(1) })},
		{keys: "j k down up g G", help: "Select a task", do: (*draftReview).move},
		{keys: "pgdown pgup", help: "Scroll its text", do: (*draftReview).page},
		{keys: "?", help: "All keys", hint: says("help"), do: act((*draftReview).showHelp)},
		{keys: "q esc ctrl+c", help: "Leave without the plan", hint: says("quit"), do: act(func(r *draftReview) { r.finish(ErrQuit) })},
	}}}
}
