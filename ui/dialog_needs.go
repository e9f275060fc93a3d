package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// needsDialog lists all that waits for a person, each with its reason and the key that settles it.
type needsDialog struct {
	run  *runState
	menu menu
	// goTo turns to a need, and does an action there unless that is "".
	goTo func(need event.Need, action string)
}

// needActions are the cockpit's own actions for each kind, whose names serve as their labels.
var needActions = map[event.NeedKind]string{
	event.NeedsAnswer:    "answer",
	event.NeedsApproval:  "approve",
	event.NeedsYes:       "approve",
	event.NeedsRetry:     "retry",
	event.NeedsJudgement: "reject",
}

func newNeedsDialog(run *runState, goTo func(need event.Need, action string)) *needsDialog {
	return &needsDialog{run: run, goTo: goTo}
}

func (d *needsDialog) hintFor(need event.Need) hint {
	action := needActions[need.Kind]
	return hint{d.run.key(action), action}
}

// needs are read anew each time, since the run goes on, and another terminal may settle one.
func (d *needsDialog) needs() []event.Need {
	needs := d.run.Needs()
	d.menu.options = d.menu.options[:0]
	for _, need := range needs {
		key := d.hintFor(need)
		d.menu.options = append(d.menu.options, Option{Title: phrase.Need(need), Detail: key.key + " " + key.label + " · " + phrase.Line(need.Reason, 300)})
	}
	d.menu.cursor = clamp(d.menu.cursor, 0, max(len(needs)-1, 0))
	return needs
}

func (d *needsDialog) press(key tea.KeyMsg) (closed bool) {
	needs := d.needs()
	name := key.String()
	if name == "esc" || isKeyFor(d.run.keymap, "quit", key) || isKeyFor(d.run.keymap, "needs", key) || len(needs) == 0 {
		return true
	}
	selected := needs[d.menu.cursor]
	switch action := needActions[selected.Kind]; {
	case name == "enter":
		d.goTo(selected, "")
	case isKeyFor(d.run.keymap, action, key):
		d.goTo(selected, action)
	default:
		d.menu.move(name)
		return false
	}
	return true
}

func (d *needsDialog) draw(space dialogSpace) dialogView {
	needs := d.needs()
	text := dialogText{title: "What needs you", shortTitle: "Needs you", detail: textIf(len(needs) == 0, "Nothing any more.")}
	view := text.draw(space, space.height/2)
	if len(needs) > 0 {
		d.menu.appendTo(&view, space, space.height-len(view.lines))
		view.hints = []hint{d.hintFor(needs[d.menu.cursor]), {"enter", "look at it"}, {"↑↓", "select"}}
	}
	view.hints = append(view.hints, hint{"esc", "close"})
	return view
}
