package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

func (c *cockpit) searching() bool {
	return c.focus == planPane && c.query != "" || c.pager().Query() != ""
}

func (c *cockpit) whyNoMatch() string {
	return when(!c.searching(), "Nothing is being searched for; / starts.")
}

func (c *cockpit) startSearch() {
	if c.focus == planPane {
		c.search = newField("", "Search the plan")
		return
	}
	c.focusOn(mainPane)
	// What is only on disk can be read while the user types.
	c.search, c.older = newField("", "Search "+c.tabName(c.tab)), c.tab == outputTab
}

func (c *cockpit) typeSearch(k tea.KeyMsg) {
	switch k.String() {
	case "esc":
		c.search = nil
	case "enter":
		query := c.search.text()
		if c.search = nil; c.focus == planPane {
			c.query = query
			c.report(query, c.findTask(1))
		} else {
			c.report(query, c.pager().Search(query))
		}
	default:
		c.search.press(k)
	}
}

func (c *cockpit) nextMatch(key string) tea.Cmd {
	by := map[string]int{"n": 1, "N": -1}[key]
	if c.focus == planPane && c.query != "" {
		c.report(c.query, c.findTask(by))
	} else {
		c.report(c.pager().Query(), c.pager().Next(by))
	}
	return nil
}

func (c *cockpit) report(query string, found bool) {
	c.refusal = when(!found && query != "", "No match for “"+query+"”.")
}

// findTask selects the next task that matches, or the one before, round the ends.
func (c *cockpit) findTask(by int) bool {
	n, query := len(c.state.Tasks), strings.ToLower(c.query)
	for step := 1; step <= n && query != ""; step++ {
		i := ((c.taskRow()+step*by)%n + n) % n
		if t := &c.state.Tasks[i]; strings.Contains(strings.ToLower(t.ID+" "+named(t)), query) {
			c.selectTask(i)
			return true
		}
	}
	return false
}

func (c *cockpit) searchLine() string {
	return look.Fit(" "+c.search.draw(c.t, c.width-2, 1)[0], c.width)
}
