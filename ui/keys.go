package ui

import "ralph/config"

const (
	diffGroup    = "Read a diff"
	commentGroup = "Comment"
	changeGroup  = "Change a diff"
)

// cockpitKeys is every key of the cockpit, in the order that the footer prefers them.
// To add a key, add its action to config/actions.go, its row and its handler, and run go test ./ui -update for the manual.
func cockpitKeys(c *cockpit) keyTable {
	browse, search, review := c.browser, c.search, c.review
	return bindKeys(c.run.keymap, []keyGroup{
		decidingKeys(c),
		{name: commentGroup, whyNot: c.run.whyNoCommands, bindings: []binding{
			{actions: "comment", help: "Comment on the diff's current line, or edit one", hint: review.commentHint, whyNot: review.whyNotComment, do: handler(review.comment)},
			{actions: "range", help: "Begin a range of lines to comment on or drop", hint: review.rangeHint, whyNot: review.whyNoLine, do: handler(review.toggleRange)},
			{actions: "secondLook", help: "Changes since your rejection, or all of them", hint: review.secondLookHint, whyNot: review.whyNoSecondLook, do: handler(review.toggleSecondLook)},
		}},
		{name: "Look", bindings: []binding{
			{actions: "back", help: "End a search, go back to the run, clear notices", hint: c.backHint, do: handler(c.back)},
			{actions: "nextMatch previousMatch", help: "Next match, previous match", hint: label("next match"), whyNot: search.whyNoMatch, do: handlerWithKey(search.nextMatch)},
			{actions: "needs", help: "What needs you: questions, approvals, failures", hint: c.needsHint, whyNot: c.whyNoNeeds, do: handler(c.showNeeds)},
			{actions: "diff", help: "Diff of the selected checkpoint or task", hint: label("diff"), do: handler(browse.showDiff)},
			{actions: "runDiff", help: "Diff of the whole run", do: handler(browse.showRunDiff)},
			{actions: "progress", help: "PROGRESS.md", hint: label("progress"), do: handler(browse.showProgress)},
			{actions: "runOutput", help: "The run's own output, with every notice", do: handler(browse.showRunOutput)},
			{actions: "zoom", help: "One running task's output alone, or all of them", hint: label("zoom"), whyNot: browse.whyNotZoom, do: handler(browse.zoom)},
			{actions: "nextPane previousPane", help: "Next pane, previous pane", hint: label("pane"), do: handlerWithKey(browse.cycleFocus)},
			{actions: "planPane checkpointsPane mainPane", help: "Plan, checkpoints, main pane", do: handlerWithKey(browse.focusByNumber)},
			{actions: "previousTab nextTab", help: "Previous tab, next tab", do: handlerWithKey(browse.cycleTab)},
			{actions: "search", help: "Search the main pane or the plan", hint: label("search"), do: handler(search.open)},
		}},
		{name: "Move", bindings: []binding{
			{actions: "down up", help: "Down, up", do: handlerWithKey(browse.move)},
			{actions: "pageDown pageUp", help: "A page down, up", do: handlerWithKey(browse.move)},
			{actions: "halfPageDown halfPageUp", help: "Half a page down, up", do: handlerWithKey(browse.move)},
			{actions: "top bottom", help: "To the start, to the end", do: handlerWithKey(browse.move)},
			{actions: "nextItem previousItem", help: "Next, previous tool call or file", do: handlerWithKey(browse.step)},
			{actions: "open", help: "Open a call or a file, or go to the evidence", do: handler(browse.activate)},
		}},
		{name: diffGroup, bindings: []binding{
			{actions: "wholeScreen", help: "Give the diff the whole screen, or go back", hint: review.wholeScreenHint, do: handler(review.toggleWholeScreen)},
			{actions: "seen", help: "Tick the file off as seen, and go to the next", hint: review.hintOnDiffTab("seen"), whyNot: review.whyNoFile, do: handler(review.toggleSeen)},
			{actions: "nextNote previousNote", help: "Next, previous comment or piece of evidence", whyNot: review.whyNoNotes, do: handlerWithKey(review.stepToNote)},
			{actions: "moreContext lessContext", help: "More lines around each change, fewer", hint: review.hintOnDiffTab("context"), whyNot: review.whyNoDiff, do: handlerWithKey(review.adjustContext)},
			{actions: "whitespace", help: "Hide changes of whitespace, or show them", whyNot: review.whyNoDiff, do: handler(review.toggleWhitespace)},
			{actions: "columns", help: "Side by side, or one column", whyNot: review.whyNotSwitchLayout, do: handler(review.switchLayout)},
		}},
		{name: changeGroup, whyNot: c.run.whyNoCommands, bindings: []binding{
			{actions: "drop", help: "Drop the current hunk, file or comment", hint: review.dropHint, whyNot: review.whyNotDrop, do: review.drop},
			{actions: "editLine", help: "Edit the current line in $EDITOR", hint: review.hintOnDiffTab("edit line"), whyNot: review.whyNotAmend, do: review.editLine},
		}},
		{name: "Step outside", whyNot: c.run.whyNoCommands, bindings: []binding{
			{actions: "editPlan", help: "Edit the plan in $EDITOR", hint: c.hintBetweenTasks("edit"), whyNot: c.whyNotEditPlan, do: c.editPlan},
			{actions: "shell", help: "Shell in the task's workspace, or the project", hint: c.hintBetweenTasks("shell"), do: c.openShell},
		}},
		{name: "Leave", bindings: []binding{
			{actions: "background", help: "Leave, and let the run go on in the background", hint: c.exits.leaveHint, whyNot: c.exits.whyNotLeave, do: handler(c.exits.leave)},
			{actions: "stop", help: "Stop the run, also one that you have attached to", hint: c.exits.stopHint, whyNot: c.run.whyNoCommands, do: handler(c.exits.askToStop)},
			{actions: "help", help: "All keys", hint: label("help"), do: handler(c.showHelp)},
			{actions: "quit", fixed: "ctrl+c", help: "Checkpoint and quit, or leave an attached run", hint: c.exits.quitHint, do: handler(c.exits.quit)},
			{fixed: "ctrl+z", help: "Suspend the screen; fg brings it back"},
		}},
	})
}

func decidingKeys(c *cockpit) keyGroup {
	control := c.controls
	return keyGroup{name: "Decide", whyNot: c.run.whyNoCommands, bindings: []binding{
		{actions: "approve", help: "Approve a task or its deletions, and go on", hint: control.approveHint, whyNot: control.whyNotApprove, do: handler(control.approve)},
		{actions: "reject", help: "Reject a task, or send it your comments", hint: control.rejectHint, whyNot: control.whyNotReject, do: handler(control.reject)},
		{actions: "retry", help: "Retry a task, with a note or another model", hint: control.retryHint, whyNot: control.whyNotRetry, do: handler(control.retry)},
		{actions: "pause", help: "Pause after this task, or go on", hint: control.pauseHint, whyNot: control.whyNotPause, do: handler(control.pause)},
		{actions: "answer", help: "Open the question that you put aside", hint: label("answer"), whyNot: c.questions.whyNotReopen, do: handler(c.questions.reopen)},
		{actions: "cutShort", help: "Cut the running check short, or else the iteration", hint: control.cutShortHint, whyNot: control.whyNotCutShort, do: handler(control.cutShort)},
		{actions: "steer", help: "Steer: send a note into the running iteration", hint: label("steer"), whyNot: control.whyNotSteer, do: handler(control.steer)},
		{actions: "skip", help: "Skip the selected or the next task, or unskip it", hint: control.skipHint, whyNot: control.whyNotSkip, do: handler(control.skip)},
		{actions: "undo", help: "Undo a drop, an edit, a take-back or a rollback", hint: control.undoHint, whyNot: control.whyNotUndo, do: handler(control.undo)},
		{actions: "rollBack", help: "Roll back to the selected checkpoint; y confirms", hint: control.rollBackHint, whyNot: control.whyNotRollBack, do: handler(control.rollBack)},
		{actions: "takeBack", help: "Take the selected task out, and keep later ones", whyNot: control.whyNotTakeBack, do: handler(control.takeBack)},
		{actions: "moreIterations", help: "Allow one more iteration a task", hint: control.moreIterationsHint, whyNot: control.whyNotAdjustIterations, do: handlerWithKey(control.adjustIterations)},
		{actions: "fewerIterations", help: "Allow one iteration fewer", whyNot: control.whyNotAdjustIterations, do: handlerWithKey(control.adjustIterations)},
		{actions: "model", help: "Change the model, from the next iteration on", do: handler(control.pickModel)},
	}}
}

// draftKeys is every key for a plan that the planner proposes.
func draftKeys(s *draftScene, keymap config.Keymap) keyTable {
	edit := s.editor
	return bindKeys(keymap, []keyGroup{{name: "Review a proposed plan", bindings: []binding{
		{actions: "acceptDraft", help: "Accept the plan", hint: label("accept"), do: handler(s.accept)},
		{actions: "changeDraft", help: "Ask the planner for a change, in words", hint: label("change"), do: handler(s.askForChange)},
		{actions: "editDraft", help: "Edit it in $EDITOR", hint: label("edit"), do: s.openEditor},
		{actions: "dropTask", help: "Drop the selected task", hint: label("drop"), whyNot: edit.whyNotDrop, do: handler(edit.drop)},
		{actions: "undoChange", help: "Undo your last change", hint: label("undo"), whyNot: edit.whyNotUndo, do: handler(edit.undo)},
		{actions: "moveEarlier", help: "Move it earlier", hint: label("earlier"), whyNot: edit.whyNotMoveEarlier, do: handler(edit.moveEarlier)},
		{actions: "moveLater", help: "Move it later", hint: label("later"), whyNot: edit.whyNotMoveLater, do: handler(edit.moveLater)},
		{actions: "down up top bottom", help: "Select a task", do: handlerWithKey(edit.moveSelection)},
		{actions: "pageDown pageUp", help: "Scroll its text", do: handlerWithKey(s.scrollText)},
		{actions: "help", help: "All keys", hint: label("help"), do: handler(s.showHelp)},
		{actions: "leaveDraft", fixed: "ctrl+c", help: "Leave without the plan", hint: label("quit"), do: handler(s.quit)},
	}}})
}
