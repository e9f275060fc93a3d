package ui

import (
	"image"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
	"ralph/ui/pager"
)

type tab int

const (
	outputTab tab = iota
	diffTab
	checksTab
	taskTab
	progressTab
	tabs
)

func (c *cockpit) tabName(of tab) string {
	switch {
	case of == taskTab && c.task == "":
		return "Run"
	case of == taskTab && c.underReview(c.selected()):
		return "Review"
	}
	return [...]string{"Output", "Diff", "Checks", "Task", "Progress"}[of]
}

// pager is the document that the main pane shows.
func (c *cockpit) pager() *pager.Pager {
	switch c.tab {
	case outputTab:
		return c.log(c.task).Pager
	case diffTab:
		return c.diff.text
	case progressTab:
		return c.progress.text
	default:
		return c.cardPager()
	}
}

func (c *cockpit) cycleTab(key string) tea.Cmd {
	by := tab(1)
	if key == "left" || key == "h" {
		by = tabs - 1
	}
	if c.tab = (c.tab + by) % tabs; c.narrow() {
		c.focusOn(mainPane)
	}
	return nil
}

// toggle shows a tab, or goes back from it if it is already what the user is looking at.
func (c *cockpit) toggle(to tab, there bool) {
	if c.tab == to && there && c.focus == mainPane {
		to = c.liveTab
	}
	c.tab, c.focus = to, mainPane
}

func (c *cockpit) showProgress() {
	c.progress.stale = true
	c.toggle(progressTab, true)
}

func (c *cockpit) showDiff() {
	c.toggle(diffTab, !c.wholeDiff)
	c.wholeDiff, c.diff.stale = false, true
}

func (c *cockpit) showRunDiff() {
	c.toggle(diffTab, c.wholeDiff)
	c.wholeDiff, c.diff.stale = c.tab == diffTab, true
}

func (c *cockpit) showRunLog() {
	c.task, c.tab, c.focus, c.following, c.byCheckpoint = "", outputTab, mainPane, false, false
}

func (c *cockpit) mainBox(area image.Rectangle) []string {
	t, p := c.t, c.pager()
	box := look.Box{Focused: c.focus == mainPane}
	var lines []string
	switch focus := func() { c.focusOn(mainPane) }; {
	case c.inLanes(area.Inset(1)):
		box.Title = c.tabBar(area)
		return t.Box(box, c.lanes(area.Inset(1)), area.Dx(), area.Dy())
	case len(p.Blocks()) == 0:
		c.pagerLines(p, area.Inset(1), focus)
		lines = []string{" " + t.Dim.On(c.noOutput())}
	default:
		lines = c.pagerLines(p, area.Inset(1), focus)
		box.Position, box.Scrolls = p.Position()
	}
	box.Title = c.tabBar(area)
	box.Note = look.Join(t.Faint.On(" · "), t.Info.On(when(p.Query() != "", "/"+p.Query())),
		t.Dim.On(when(box.Scrolls && box.Position < 1, "↓ more")))
	if task := c.selected(); task != nil && c.narrow() && c.tab == outputTab {
		box.Note = look.Join(t.Faint.On(" · "), box.Note, t.Dim.On(named(task)))
	}
	return t.Box(box, lines, area.Dx(), area.Dy())
}

func (c *cockpit) noOutput() string {
	if c.log(c.task).Partial {
		return "Reading…"
	}
	return "No output yet."
}

// tabBar is the main pane's title: every tab, or where they do not fit the one that is shown.
func (c *cockpit) tabBar(area image.Rectangle) string {
	t := c.t
	if area.Dx() < 44 {
		return t.Dim.On("‹ ") + t.Tab.On(c.tabName(c.tab)) + t.Dim.On(" ›")
	}
	bar, x := "", area.Min.X+2
	for of := range tabs {
		name, ink := c.tabName(of), t.Dim
		if of == c.tab {
			ink = t.Tab
		}
		c.zones = append(c.zones, zone{area: rect(x, area.Min.Y, len(name), 1), click: func(int) tea.Cmd {
			c.tab, c.focus = of, mainPane
			return nil
		}})
		bar, x = look.Join("  ", bar, ink.On(name)), x+len(name)+2
	}
	return bar
}
