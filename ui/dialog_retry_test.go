package ui

import (
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
)

func TestRRetriesAFailedTaskWithANoteAStartAndAModel(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.checkpoint("3", event.AtIteration, event.CheckFailed)
	d.emit("3", event.TaskEnded{Status: event.Failed})
	d.keys("w", "R", "a hint")
	d.sees("Retry task 3", "from its latest work")
	d.keys("tab")
	d.send(tea.KeyMsg{Type: tea.KeyCtrlO})
	d.keys("zzz", "enter")
	d.sees("from scratch", "Model  zzz")
	d.keys("enter")
	d.sent(event.Retry{Task: "3", Note: "a hint", Model: "zzz", FromScratch: true})

	d.emit("3", event.TaskReopened{Retry: event.Retried{ByUser: true, Model: "zzz"}}, event.TaskStarted{Attempt: 1})
	d.sees("zzz")
}
