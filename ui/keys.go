package ui

// cockpitKeys is every key of the cockpit, in the order that the footer prefers them.
// To add a key, add its row and its handler, and run go test ./ui -update for the manual.
func cockpitKeys(c *cockpit) keyTable {
	control, browse, search := c.controls, c.browser, c.search
	return keyTable{
		{name: "Decide", whyNot: c.run.whyNoCommands, bindings: []binding{
			{keys: "a", help: "Approve a task or its deletions, and go on", hint: control.approveHint, whyNot: control.whyNotApprove, do: handler(control.approve)},
			{keys: "x", help: "Reject a finished or waiting task, with a note", hint: label("reject"), whyNot: control.whyNotReject, do: handler(control.reject)},
			{keys: "R", help: "Retry a task, with a note or another model", hint: control.retryHint, whyNot: control.whyNotRetry, do: handler(control.retry)},
			{keys: "p", help: "Pause after this task, or go on", hint: control.pauseHint, whyNot: control.whyNotPause, do: handler(control.pause)},
			{keys: "o", help: "Open the question that you put aside", hint: label("answer"), whyNot: c.questions.whyNotReopen, do: handler(c.questions.reopen)},
			{keys: "c", help: "Cut the running check short, or else the iteration", hint: control.cutShortHint, whyNot: control.whyNotCutShort, do: handler(control.cutShort)},
			{keys: "i", help: "Steer: send a note into the running iteration", hint: label("steer"), whyNot: control.whyNotSteer, do: handler(control.steer)},
			{keys: "s", help: "Skip the selected or the next task, or unskip it", hint: control.skipHint, whyNot: control.whyNotSkip, do: handler(control.skip)},
			{keys: "u", help: "Undo the last rollback", hint: control.undoHint, whyNot: control.whyNotUndo, do: handler(control.undo)},
			{keys: "r", help: "Roll back to the selected checkpoint; y confirms", hint: control.rollBackHint, whyNot: control.whyNotRollBack, do: handler(control.rollBack)},
			{keys: "+ =", help: "Allow one more iteration a task", hint: control.moreIterationsHint, whyNot: control.whyNotAdjustIterations, do: handlerWithKey(control.adjustIterations)},
			{keys: "-", help: "Allow one iteration fewer", whyNot: control.whyNotAdjustIterations, do: handlerWithKey(control.adjustIterations)},
			{keys: "m", help: "Change the model, from the next iteration on", do: handler(control.pickModel)},
		}},
		{name: "Look", bindings: []binding{
			{keys: "esc", help: "End a search, go back to the run, clear notices", hint: c.backHint, do: handler(c.back)},
			{keys: "n N", help: "Next match, previous match", hint: label("next match"), whyNot: search.whyNoMatch, do: handlerWithKey(search.nextMatch)},
			{keys: "w", help: "What needs you: questions, approvals, failures", hint: c.needsHint, whyNot: c.whyNoNeeds, do: handler(c.showNeeds)},
			{keys: "d", help: "Diff of the selected checkpoint or task", hint: label("diff"), do: handler(browse.showDiff)},
			{keys: "D", help: "Diff of the whole run", do: handler(browse.showRunDiff)},
			{keys: "v", help: "PROGRESS.md", hint: label("progress"), do: handler(browse.showProgress)},
			{keys: "0", help: "The run's own output, with every notice", do: handler(browse.showRunOutput)},
			{keys: "z", help: "One running task's output alone, or all of them", hint: label("zoom"), whyNot: browse.whyNotZoom, do: handler(browse.zoom)},
			{keys: "tab shift+tab", help: "Next pane, previous pane", hint: label("pane"), do: handlerWithKey(browse.cycleFocus)},
			{keys: "1 2 3", help: "Plan, checkpoints, main pane", do: handlerWithKey(browse.focusByNumber)},
			{keys: "left right h l", help: "Previous tab, next tab", do: handlerWithKey(browse.cycleTab)},
			{keys: "/", help: "Search the main pane or the plan", hint: label("search"), do: handler(search.open)},
		}},
		{name: "Move", bindings: []binding{
			{keys: "j k down up", help: "Down, up", do: handlerWithKey(browse.move)},
			{keys: "pgdown pgup", help: "A page down, up", do: handlerWithKey(browse.move)},
			{keys: "ctrl+d ctrl+u", help: "Half a page down, up", do: handlerWithKey(browse.move)},
			{keys: "g G home end", help: "To the start, to the end", do: handlerWithKey(browse.move)},
			{keys: "J K", help: "Next, previous tool call or file", do: handlerWithKey(browse.step)},
			{keys: "enter", help: "Open or close a tool call, or go to a file", do: handler(browse.activate)},
		}},
		{name: "Step outside", whyNot: c.run.whyNoCommands, bindings: []binding{
			{keys: "e", help: "Edit the plan in $EDITOR", hint: c.hintBetweenTasks("edit"), whyNot: c.whyNotEditPlan, do: c.editPlan},
			{keys: "!", help: "Shell in the task's workspace, or the project", hint: c.hintBetweenTasks("shell"), do: c.openShell},
		}},
		{name: "Leave", bindings: []binding{
			{keys: "b", help: "Leave, and let the run go on in the background", hint: c.exits.leaveHint, whyNot: c.exits.whyNotLeave, do: handler(c.exits.leave)},
			{keys: "Q", help: "Stop the run, also one that you have attached to", hint: c.exits.stopHint, whyNot: c.run.whyNoCommands, do: handler(c.exits.askToStop)},
			{keys: "?", help: "All keys", hint: label("help"), do: handler(c.showHelp)},
			{keys: "q ctrl+c", help: "Checkpoint and quit, or leave an attached run", hint: c.exits.quitHint, do: handler(c.exits.quit)},
			{keys: "ctrl+z", help: "Suspend the screen; fg brings it back"},
		}},
	}
}

// draftKeys is every key for a plan that the planner proposes.
func draftKeys(s *draftScene) keyTable {
	edit := s.editor
	return keyTable{{name: "Review a proposed plan", bindings: []binding{
		{keys: "y a enter", help: "Accept the plan", hint: label("accept"), do: handler(s.accept)},
		{keys: "c", help: "Ask the planner for a change, in words", hint: label("change"), do: handler(s.askForChange)},
		{keys: "e", help: "Edit it in $EDITOR", hint: label("edit"), do: s.openEditor},
		{keys: "x d", help: "Drop the selected task", hint: label("drop"), whyNot: edit.whyNotDrop, do: handler(edit.drop)},
		{keys: "u", help: "Undo your last change", hint: label("undo"), whyNot: edit.whyNotUndo, do: handler(edit.undo)},
		{keys: "K shift+up", help: "Move it earlier", hint: label("earlier"), whyNot: edit.whyNotMoveEarlier, do: handler(edit.moveEarlier)},
		{keys: "J shift+down", help: "Move it later", hint: label("later"), whyNot: edit.whyNotMoveLater, do: handler(edit.moveLater)},
		{keys: "j k down up g G", help: "Select a task", do: handlerWithKey(edit.moveSelection)},
		{keys: "pgdown pgup", help: "Scroll its text", do: handlerWithKey(s.scrollText)},
		{keys: "?", help: "All keys", hint: label("help"), do: handler(s.showHelp)},
		{keys: "q esc ctrl+c", help: "Leave without the plan", hint: label("quit"), do: handler(s.quit)},
	}}}
}
