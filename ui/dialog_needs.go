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
	// goTo turns to a need, and presses a key there unless that is "".
	goTo func(need event.Need, key string)
}

// needKeys are the cockpit's own keys for each kind.
var needKeys = map[event.NeedKind]hint{
	event.NeedsAnswer:    {"o", "answer"},
	event.NeedsApproval:  {"a", "approve"},
	event.NeedsYes:       {"a", "approve"},
	event.NeedsRetry:     {"R", "retry"},
	event.NeedsJudgement: {"x", "reject"},
}

func newNeedsDialog(run *runState, goTo func(need event.Need, key string)) *needsDialog {
	return &needsDialog{run: run, goTo: goTo}
}

// needs are read anew each time, since the run goes on, and another terminal may settle one.
func (d *needsDialog) needs() []event.Need {
	needs := d.run.Needs()
	d.menu.options = d.menu.options[:0]
	for _, need := range needs {
		key := needKeys[need.Kind]
		d.menu.options = append(d.menu.options, Option{Title: phrase.Need(need), Detail: key.key + " " + key.label + " · " + phrase.Line(need.Reason, 300)})
	}
	d.menu.cursor = clamp(d.menu.cursor, 0, max(len(needs)-1, 0))
	return needs
}

func (d *needsDialog) press(key tea.KeyMsg) (closed bool) {
	needs := d.needs()
	name := key.String()
	if name == "esc" || name == "q" || name == "w" || len(needs) == 0 {
		return true
	}
	switch selected := needs[d.menu.cursor]; name {
	case "enter":
		d.goTo(selected, "")
	case needKeys[selected.Kind].key:
		d.goTo(selected, name)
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
		view.hints = []hint{needKeys[needs[d.menu.cursor].Kind], {"enter", "look at it"}, {"↑↓", "select"}}
	}
	view.hints = append(view.hints, hint{"esc", "close"})
	return view
}
