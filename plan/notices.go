package plan

import (
	"fmt"
	"strings"
)

// ItemNotices collects what the user should know of a tracker's items, so that one line tells of all that it is true of.
type ItemNotices struct {
	// texts are in the order in which they first came up.
	texts       []string
	namesByText map[string][]string
}

// Add notes that a text is true of the item with that name.
func (n *ItemNotices) Add(name, text string) {
	if n.namesByText == nil {
		n.namesByText = map[string][]string{}
	}
	if n.namesByText[text] == nil {
		n.texts = append(n.texts, text)
	}
	n.namesByText[text] = append(n.namesByText[text], name)
}

// AddBlocked notes that a task is left out.
func (n *ItemNotices) AddBlocked(name, blocker string) {
	n.Add(name, "left out while blocked by "+blocker+", whose work this run does not have")
}

// Lines has a sentence for each text.
func (n *ItemNotices) Lines() []string {
	const maxNamed = 20
	var lines []string
	for _, text := range n.texts {
		all := n.namesByText[text]
		names := strings.Join(all[:min(len(all), maxNamed)], ", ")
		if len(all) > maxNamed {
			names += fmt.Sprintf(", and %d more", len(all)-maxNamed)
		}
		lines = append(lines, names+": "+text+".")
	}
	return lines
}
