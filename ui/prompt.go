package ui

import (
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// still is what the scenes that wait for the user have in common.
type still struct{ exit }

func (*still) settle() tea.Cmd      { return nil }
func (*still) pulse() time.Duration { return 0 }
func (*still) title() string        { return "ralph · waiting for you" }

// prompt is a scene of one dialog. Closing that without an answer is quitting.
type prompt struct {
	*stage
	still
	dialog dialog
}

func (s *Screen) prompt() *prompt { return &prompt{stage: s.stage, still: still{newExit()}} }

func (p *prompt) press(k tea.KeyMsg) tea.Cmd {
	_, yesOrNo := p.dialog.(*confirm)
	if k.Type == tea.KeyCtrlC || yesOrNo && k.String() == "q" || p.dialog.press(k) {
		p.finish(ErrQuit)
	}
	return nil
}

func (p *prompt) view() []string {
	return append([]string{p.masthead("", "")}, p.overlay(p.dialog, look.Fill(nil, p.width, p.height-2), p.press)...)
}

// Confirm asks yes or no.
func (s *Screen) Confirm(ctx context.Context, title, detail string) (bool, error) {
	p, answer := s.prompt(), false
	p.dialog = &confirm{t: p.t, title: event.Printable(title), detail: event.Printable(detail), yes: "yes", then: func(yes bool) {
		answer = yes
		p.finish(nil)
	}}
	if err := s.play(ctx, p); err != nil {
		return false, err
	}
	return answer, nil
}

// Goal asks what the user wants done, starting from an initial text.
func (s *Screen) Goal(ctx context.Context, initial string) (string, error) {
	p, goal := s.prompt(), ""
	p.dialog = &note{
		t: p.t, title: "What would you like to accomplish?", verb: "plan it", leave: "quit",
		detail: "Ralph reads the project, asks a few questions and proposes a plan. Nothing runs until you accept it.",
		field:  newField(initial, "A sentence is enough"),
		then: func(text string) {
			goal = text
			p.finish(nil)
		},
	}
	if err := s.play(ctx, p); err != nil {
		return "", err
	}
	return goal, nil
}

// Choose has the user pick an option that has no Problem, and returns its index.
func (s *Screen) Choose(ctx context.Context, title string, options []Option) (int, error) {
	p := s.prompt()
	c := &choice{t: p.t, title: event.Printable(title), menu: menu{numbered: true}, then: func() { p.finish(nil) }}
	for _, o := range options {
		o.Title, o.Detail, o.Problem = event.Printable(o.Title), event.Printable(o.Detail), event.Printable(o.Problem)
		c.menu.options = append(c.menu.options, o)
	}
	c.menu.cursor = max(slices.IndexFunc(c.menu.options, func(o Option) bool { return o.Problem == "" }), 0)
	p.dialog = c
	if err := s.play(ctx, p); err != nil {
		return 0, err
	}
	return c.menu.cursor, nil
}

// choice is a dialog of one menu.
type choice struct {
	t     *look.Theme
	title string
	menu  menu
	then  func()
}

func (c *choice) press(k tea.KeyMsg) bool {
	switch name := k.String(); {
	case name == "esc" || name == "q":
		return true
	case name == "enter" && c.menu.choosable(c.menu.cursor):
		c.then()
		return true
	default:
		c.menu.move(name)
		return false
	}
}

func (c *choice) draw(width, height int) sheet {
	sh := sheet{hints: []hint{{"↑↓", "select"}, {"q", "quit"}}}
	if c.menu.choosable(c.menu.cursor) {
		sh.hints = slices.Insert(sh.hints, 0, hint{"enter", "choose"})
	}
	var body passage
	sh.title, body.text = headed(c.title, "Choose", "", width)
	sh.lines, _ = body.draw(c.t, width, height/2)
	options, click := c.menu.draw(c.t, width, height-len(sh.lines), len(sh.lines))
	sh.lines, sh.click = append(sh.lines, options...), click
	return sh
}
