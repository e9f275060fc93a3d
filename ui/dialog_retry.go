package ui

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// taskToRetry is the selected task if it is neither done nor running, or else the first that has failed. It may be nil.
func (c *controls) taskToRetry() *event.Task {
	if selected := c.run.Task(c.selectedID()); selected != nil && selected.Status != event.Done && selected.Status != event.Running {
		return selected
	}
	for i := range c.run.Tasks {
		if c.run.Tasks[i].Status == event.Failed {
			return &c.run.Tasks[i]
		}
	}
	return nil
}

func (c *controls) whyNotRetry() string {
	task := c.taskToRetry()
	if task == nil {
		return "Select a task that is neither done nor running."
	}
	return c.run.WhyNoRetry(task, !c.run.Working())
}

func (c *controls) retryHint() string { return textIf(c.taskToRetry().Status == event.Failed, "retry") }

func (c *controls) retry() {
	task := c.taskToRetry()
	d := &retryDialog{
		text: dialogText{
			title:  "Retry task " + taskName(task),
			detail: "It gets a fresh budget." + textIf(!c.run.Working(), " No other task is worked."),
		},
		field:      newTextArea(c.theme, "", "What should it know? (optional)"),
		retry:      event.Retry{Task: task.ID},
		hasWork:    c.run.LatestWork(task.ID) > 0,
		usualModel: cmp.Or(task.OwnModel, c.run.Run.Model),
		onSubmit:   c.sendAndWatch,
	}
	d.pickModel = func() {
		picker := newModelDialog(c.theme, d.model(), c.listModels, func(model string) { d.retry.Model = model })
		picker.title = "Model for this task"
		c.openDialog(picker)
	}
	c.openDialog(d)
}

// retryDialog asks how a task is to be worked again: with which note, from where, and by which model.
type retryDialog struct {
	text  dialogText
	field *textArea
	retry event.Retry
	// hasWork says that there is earlier work to go on from.
	hasWork bool
	// usualModel is the one that works unless another is picked.
	usualModel string
	pickModel  func()
	onSubmit   func(event.Command)
}

func (d *retryDialog) model() string { return cmp.Or(d.retry.Model, d.usualModel) }

func (d *retryDialog) press(key tea.KeyMsg) (closed bool) {
	switch key.String() {
	case "esc":
		return true
	case "enter":
		d.retry.Note = d.field.text()
		d.onSubmit(d.retry)
		return true
	case "tab":
		d.retry.FromScratch = d.hasWork && !d.retry.FromScratch
	case "ctrl+o":
		d.pickModel()
	default:
		d.field.press(key)
	}
	return false
}

func (d *retryDialog) draw(space dialogSpace) dialogView {
	start := "from scratch"
	if d.hasWork && !d.retry.FromScratch {
		start = "from its latest work"
	}
	choices := []string{
		look.Within(space.width-2, "", space.theme.Dim.On("Start  ")+start),
		look.Within(space.width-2, "", space.theme.Dim.On("Model  ")+event.Printable(cmp.Or(d.model(), "the agent's choice"))),
	}
	typed := d.field.draw(space.width-2, max(space.height-1-len(choices), 1))
	view := d.text.draw(space, max(space.height-len(typed)-len(choices), 0))
	view.note = "" // The keys that would scroll the text belong to the field.
	view.lines = append(view.lines, look.Indent(" ", append(choices, typed...))...)
	view.hints = []hint{{"enter", "retry"}}
	if d.hasWork {
		view.hints = append(view.hints, hint{"tab", "start"})
	}
	view.hints = append(view.hints, hint{"ctrl+o", "model"}, hint{"ctrl+j", "new line"}, hint{"esc", "cancel"})
	return view
}
