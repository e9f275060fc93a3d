package ui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
	"ralph/ui/transcript"
)

// page builds a document. A heading appears only once something is put under it.
type page struct {
	t       *look.Theme
	blocks  []*pager.Block
	pending string
}

func (p *page) heading(text string) { p.pending = text }

func (p *page) add(draw func(width int) []string) {
	if t, text := p.t, p.pending; text != "" {
		p.blocks = append(p.blocks, &pager.Block{Gap: true, Draw: func(w int) []string { return []string{t.Rule(t.Bold.On(text), w)} }})
		p.pending = ""
	}
	p.blocks = append(p.blocks, &pager.Block{Draw: draw})
}

func (p *page) line(prefix string, ink look.Ink, text string) {
	if text != "" {
		p.add(func(w int) []string { return look.Hang(prefix, ink, text, w) })
	}
}

// facts adds a line of figures that breaks only between them.
func (p *page) facts(ink look.Ink, facts ...string) {
	if look.Join("", facts...) == "" {
		return
	}
	dot := p.t.Dim.On(" · ")
	p.add(func(w int) []string {
		lines := []string{""}
		for _, fact := range facts {
			if joined := look.Join(dot, lines[len(lines)-1], fact); look.Width(joined) <= w-2 {
				lines[len(lines)-1] = joined
			} else {
				lines = append(lines, fact)
			}
		}
		return look.Hang("  ", ink, strings.Join(lines, "\n"), w)
	})
}

func (p *page) markdown(text string) {
	for i, b := range transcript.Document(p.t, text) {
		if i == 0 && p.pending != "" {
			p.add(b.Draw)
		} else {
			p.blocks = append(p.blocks, b)
		}
	}
}

func (p *page) judgement(j event.Judgement) {
	p.add(func(w int) []string { return p.t.Judgement(j, w) })
}

// check adds a check's line, and if wanted the output of its failure.
func (p *page) check(c event.CheckFinished, output bool) {
	t := p.t
	p.add(func(w int) []string {
		lines := []string{look.Spread("  "+t.Outcome(c.Outcome)+" "+c.Name, t.CheckNote(c), min(w, 80))}
		if output && c.Output != "" {
			lines = append(lines, look.Verbatim(t.Faint.On("  │ "), "", c.Output, w)...)
		}
		return lines
	})
}

// named is how a task is called on the screen.
func named(t *event.Task) string { return fmt.Sprintf("%d %s", t.Number, t.Title) }

func digits(n int) int { return len(strconv.Itoa(n)) }

// sentence is an error as it is shown.
func sentence(err error) string { return capital(event.Printable(err.Error())) }

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return when(text != "", string(unicode.ToUpper(first))+text[size:])
}
