package ui

import (
	"strings"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
	"ralph/ui/transcript"
)

// page builds a document for a pager. A heading appears only once something is put under it.
type page struct {
	theme          *look.Theme
	blocks         []*pager.Block
	pendingHeading string
}

func (p *page) heading(text string) { p.pendingHeading = text }

func (p *page) add(draw func(width int) []string) {
	if heading := p.pendingHeading; heading != "" {
		drawHeading := func(width int) []string {
			return []string{p.theme.Rule(p.theme.Bold.On(heading), width)}
		}
		p.blocks = append(p.blocks, &pager.Block{Gap: true, Draw: drawHeading})
		p.pendingHeading = ""
	}
	p.blocks = append(p.blocks, &pager.Block{Draw: draw})
}

// line adds text that wraps after its prefix, unless the text is empty.
func (p *page) line(prefix string, ink look.Ink, text string) {
	if text != "" {
		p.add(func(width int) []string { return look.Hang(prefix, ink, text, width) })
	}
}

// facts adds a line of figures that breaks only between them.
func (p *page) facts(ink look.Ink, facts ...string) {
	if look.Join("", facts...) == "" {
		return
	}
	dot := p.theme.Dim.On(" · ")
	p.add(func(width int) []string {
		lines := []string{""}
		for _, fact := range facts {
			last := len(lines) - 1
			if joined := look.Join(dot, lines[last], fact); look.Width(joined) <= width-2 {
				lines[last] = joined
			} else {
				lines = append(lines, fact)
			}
		}
		return look.Hang("  ", ink, strings.Join(lines, "\n"), width)
	})
}

func (p *page) markdown(text string) {
	for _, block := range transcript.Document(p.theme, text) {
		if p.pendingHeading != "" {
			// The first paragraph sits right under its heading, without its own gap.
			p.add(block.Draw)
		} else {
			p.blocks = append(p.blocks, block)
		}
	}
}

// judgement adds a criterion, which leads to its evidence unless that is nil.
func (p *page) judgement(j event.Judgement, evidence *pager.Block) {
	p.add(func(width int) []string { return p.theme.Judgement(j, width) })
	added := p.blocks[len(p.blocks)-1]
	added.Link = evidence
	added.Selectable = evidence != nil
}

// checks adds a line for each check.
func (p *page) checks(checks []event.CheckFinished) {
	for _, check := range checks {
		p.check(check, "")
	}
}

// checksWithOutput adds a line for each check, and under it the output of its failure.
func (p *page) checksWithOutput(checks []event.CheckFinished) {
	for _, check := range checks {
		p.check(check, check.Output)
	}
}

func (p *page) check(check event.CheckFinished, output string) {
	theme := p.theme
	p.add(func(width int) []string {
		name := "  " + theme.Outcome(check.Shown()) + " " + check.Name
		lines := []string{look.Spread(name, theme.CheckNote(check), min(width, 80))}
		if output != "" {
			lines = append(lines, look.Verbatim(theme.Faint.On("  │ "), "", output, width)...)
		}
		return lines
	})
}

// messageBlocks is a document of one sentence, which stands in for content that is not there.
func messageBlocks(ink look.Ink, text string) []*pager.Block {
	draw := func(width int) []string { return look.Hang("", ink, text, width) }
	return []*pager.Block{{Gap: true, Draw: draw}}
}
