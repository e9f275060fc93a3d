package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ralph/config"
	"ralph/plan"
)

// draftEditor holds a proposed plan and the user's changes to it. It draws nothing.
type draftEditor struct {
	draft    plan.Draft
	selected int
	version  int          // counts the changes of the draft
	history  []plan.Draft // for undo, the latest last
	rejected []byte       // an edit that could not be taken, kept for the next try
	keymap   config.Keymap
}

func newDraftEditor(draft plan.Draft, keymap config.Keymap) *draftEditor {
	e := &draftEditor{keymap: keymap}
	e.set(draft)
	return e
}

func (e *draftEditor) stories() []plan.Story { return e.draft.UserStories }

// set makes a draft the current one, with its stories in the order that they would run.
func (e *draftEditor) set(draft plan.Draft) {
	draft.UserStories = slices.Clone(draft.UserStories)
	slices.SortStableFunc(draft.UserStories, func(a, b plan.Story) int { return cmp.Compare(a.Priority, b.Priority) })
	e.draft = draft
	e.rejected = nil
	e.version++
	e.selectStory(e.selected)
}

// change is set, in a way that can be undone.
func (e *draftEditor) change(draft plan.Draft) {
	e.history = append(e.history, e.draft)
	e.set(draft)
}

// changeStories makes the stories' order their priority.
func (e *draftEditor) changeStories(stories []plan.Story) {
	for i := range stories {
		stories[i].Priority = i + 1
	}
	draft := e.draft
	draft.UserStories = stories
	e.change(draft)
}

func (e *draftEditor) selectStory(i int) { e.selected = clamp(i, 0, len(e.stories())-1) }

func (e *draftEditor) moveSelection(key string) { e.selectStory(e.selected + rowsMoved(key, 1)) }

func (e *draftEditor) whyNotUndo() string {
	return textIf(len(e.history) == 0, "You have changed nothing.")
}

func (e *draftEditor) undo() {
	last := len(e.history) - 1
	e.set(e.history[last])
	e.history = e.history[:last]
}

func (e *draftEditor) whyNotDrop() string {
	return textIf(len(e.stories()) < 2, "A plan needs a task. "+keyFor(e.keymap, "leaveDraft")+" leaves without one.")
}

// drop removes the selected story. Those that depended on it now depend on what it depended on.
func (e *draftEditor) drop() {
	dropped := e.stories()[e.selected]
	stories := slices.Delete(slices.Clone(e.stories()), e.selected, e.selected+1)
	for i, story := range stories {
		if slices.Contains(story.DependsOn, dropped.ID) {
			stories[i].DependsOn = inheritDependencies(story, dropped)
		}
	}
	e.changeStories(stories)
}

func inheritDependencies(story, dropped plan.Story) []string {
	var ids []string
	for _, id := range slices.Concat(story.DependsOn, dropped.DependsOn) {
		if id != dropped.ID && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (e *draftEditor) whyNotMoveEarlier() string { return e.whyNotSwap(e.selected - 1) }
func (e *draftEditor) whyNotMoveLater() string   { return e.whyNotSwap(e.selected) }
func (e *draftEditor) moveEarlier()              { e.moveTo(e.selected - 1) }
func (e *draftEditor) moveLater()                { e.moveTo(e.selected + 1) }

// whyNotSwap says why a story cannot change places with the one after it.
func (e *draftEditor) whyNotSwap(first int) string {
	stories := e.stories()
	if first < 0 || first+1 >= len(stories) {
		return "It can go no further."
	}
	earlier, later := stories[first], stories[first+1]
	if slices.Contains(later.DependsOn, earlier.ID) {
		return fmt.Sprintf("%s depends on %s.", later.ID, earlier.ID)
	}
	return ""
}

func (e *draftEditor) moveTo(neighbour int) {
	stories := slices.Clone(e.stories())
	stories[e.selected], stories[neighbour] = stories[neighbour], stories[e.selected]
	e.selected = neighbour
	e.changeStories(stories)
}

// textToEdit is what $EDITOR opens: the edit that was not taken, or else the draft.
func (e *draftEditor) textToEdit() []byte {
	if e.rejected != nil {
		return e.rejected
	}
	return e.draft.JSON()
}

// applyEdit puts an edit in the draft's place, unless that would leave a plan that cannot run.
func (e *draftEditor) applyEdit(text []byte) error {
	draft, err := parseRunnableDraft(text)
	if err != nil {
		e.rejected = text
		return err
	}
	e.change(draft)
	return nil
}

func parseRunnableDraft(text []byte) (plan.Draft, error) {
	draft, err := plan.ParseDraft(text)
	if err != nil {
		return draft, err
	}
	// Which scripts exist is not known here, so those that the text names pass.
	if faults := draft.Validate(plan.GatesIn(string(text))); len(faults) > 0 {
		return draft, errors.New(faults[0])
	}
	return draft, nil
}
