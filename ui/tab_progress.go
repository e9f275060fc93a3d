package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
	"ralph/ui/transcript"
)

// progressTab shows PROGRESS.md, and keeps it up to date.
type progressTab struct {
	theme    *look.Theme
	readText func() (string, error)
	document *document
}

func newProgressTab(theme *look.Theme, readText func() (string, error)) *progressTab {
	return &progressTab{theme: theme, readText: readText, document: newDocument(theme)}
}

func (p *progressTab) observe(e event.Event) {
	switch e.Body.(type) {
	case event.Checkpointed, event.RolledBack, event.TaskEnded, event.RunEnded:
		p.document.markStale()
	}
}

func (p *progressTab) fetch() tea.Cmd {
	return p.document.fetch(func() (content, error) {
		text, err := p.readText()
		if err != nil {
			return nil, err
		}
		blocks := transcript.Document(p.theme, text)
		if len(blocks) == 0 {
			blocks = messageBlocks(p.theme.Dim, "PROGRESS.md is written when the first task ends.")
		}
		return func() []*pager.Block { return blocks }, nil
	})
}
