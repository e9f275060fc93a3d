package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/plan"
	"ralph/ui/pager"
)

// Review shows a proposed plan, which the user may reorder, shorten or edit. They then
// accept it, or ask for a change in words. The plan as they left it is returned either way.
func (s *Screen) Review(ctx context.Context, d plan.Draft) (edited plan.Draft, change string, err error) {
	r := &draftReview{stage: s.stage, still: still{newExit()}, keys: draftKeys()}
	r.set(d)
	if err := s.play(ctx, r); err != nil {
		return d, "", err
	}
	return r.draft, r.change, nil
}

// draftReview is the scene for a proposed plan.
type draftReview struct {
	*stage
	still
	keys     keyTable[*draftReview]
	draft    plan.Draft
	earlier  []plan.Draft
	unparsed []byte // an edit that could not be read, kept for the next try
	change   string

	selected int
	window   window
	text     *pager.Pager
	dialog   dialog
	problem  string
}

// set shows a draft, with its stories in the order that they would run.
func (r *draftReview) set(d plan.Draft) {
	d.UserStories = slices.Clone(d.UserStories)
	slices.SortStableFunc(d.UserStories, func(a, b plan.Story) int { return cmp.Compare(a.Priority, b.Priority) })
	r.draft = d
	r.choose(r.selected)
}

func (r *draftReview) choose(i int) {
	r.selected, r.text = clamp(i, 0, len(r.draft.UserStories)-1), pager.New(r.t, false)
	if len(r.draft.UserStories) > 0 {
		r.text.Set(storyBlocks(r.t, r.draft.UserStories[r.selected]))
	}
}

// rearrange makes the stories' order their priority.
func (r *draftReview) rearrange(stories []plan.Story) {
	for i := range stories {
		stories[i].Priority = i + 1
	}
	d := r.draft
	d.UserStories = stories
	r.replace(d)
}

func (r *draftReview) replace(d plan.Draft) {
	r.earlier, r.unparsed, r.problem = append(r.earlier, r.draft), nil, ""
	r.set(d)
}

func (r *draftReview) press(k tea.KeyMsg) (cmd tea.Cmd) {
	if r.dialog == nil || k.Type == tea.KeyCtrlC {
		cmd, r.problem = r.keys.press(r, k.String())
	} else if r.dialog.press(k) {
		r.dialog = nil
	}
	return cmd
}

func (r *draftReview) accept()   { r.finish(nil) }
func (r *draftReview) showHelp() { r.dialog = newHelp(r.t, r.keys, r) }

func (r *draftReview) move(key string) tea.Cmd {
	r.choose(r.selected + stride(key, 1))
	return nil
}

func (r *draftReview) page(key string) tea.Cmd {
	scroll(r.text, stride(key, r.text.Height()))
	return nil
}

func (r *draftReview) askForChange() {
	r.dialog = &note{
		t: r.t, title: "What should change?", verb: "ask the planner", leave: "cancel",
		field: newField("", "Split the second task, and leave the docs out"),
		then: func(text string) {
			r.change = text
			r.finish(nil)
		},
	}
}

func (r *draftReview) whyNotUndo() string {
	return when(len(r.earlier) == 0, "You have changed nothing.")
}

func (r *draftReview) undo() {
	last := len(r.earlier) - 1
	r.set(r.earlier[last])
	r.earlier, r.unparsed = r.earlier[:last], nil
}

func (r *draftReview) whyNotDrop() string {
	return when(len(r.draft.UserStories) < 2, "A plan needs a task. q leaves without one.")
}

// drop removes a story. Those that came after it now come after what it came after.
func (r *draftReview) drop() {
	gone := r.draft.UserStories[r.selected]
	stories := slices.Delete(slices.Clone(r.draft.UserStories), r.selected, r.selected+1)
	for i, s := range stories {
		if !slices.Contains(s.DependsOn, gone.ID) {
			continue
		}
		stories[i].DependsOn = nil
		for _, id := range slices.Concat(s.DependsOn, gone.DependsOn) {
			if id != gone.ID && !slices.Contains(stories[i].DependsOn, id) {
				stories[i].DependsOn = append(stories[i].DependsOn, id)
			}
		}
	}
	r.rearrange(stories)
}

func (r *draftReview) whyNotSwap(by int) string {
	stories, first := r.draft.UserStories, min(r.selected, r.selected+by)
	if first < 0 || first+1 >= len(stories) {
		return "It can go no further."
	}
	before, after := stories[first], stories[first+1]
	return when(slices.Contains(after.DependsOn, before.ID), fmt.Sprintf("%s depends on %s.", after.ID, before.ID))
}

func (r *draftReview) swap(by int) {
	stories := slices.Clone(r.draft.UserStories)
	stories[r.selected], stories[r.selected+by] = stories[r.selected+by], stories[r.selected]
	r.selected += by
	r.rearrange(stories)
}

func (r *draftReview) edit(string) tea.Cmd {
	text := r.unparsed
	if text == nil {
		text = r.draft.JSON()
	}
	return stepAside(func(e *errand) (err error) {
		text, err = e.editText("ralph-plan-*.json", text)
		return err
	}, func(err error) {
		if err != nil {
			r.problem = sentence(err)
			return
		}
		r.takeEdit(text)
	})
}

// takeEdit puts an edit in the draft's place, unless that would leave a plan that cannot run.
func (r *draftReview) takeEdit(text []byte) {
	d, err := plan.ParseDraft(text)
	if err == nil {
		// Which scripts exist is not known here, so those that the text names pass.
		if faults := d.Validate(plan.GatesIn(string(text))); len(faults) > 0 {
			err = errors.New(faults[0])
		}
	}
	if err != nil {
		r.unparsed, r.problem = text, "Your edit is not taken yet; e opens it again. "+event.Printable(sentence(err))
		return
	}
	r.replace(d)
}
