package github

import (
	"fmt"
	"strings"
)

// issueNotices collects what the user should know, so that one line tells of all the issues that it is true of.
type issueNotices struct {
	// texts are in the order in which they first came up.
	texts        []string
	issuesByText map[string][]string
}

func (n *issueNotices) add(id, text string) {
	if n.issuesByText == nil {
		n.issuesByText = map[string][]string{}
	}
	if n.issuesByText[text] == nil {
		n.texts = append(n.texts, text)
	}
	n.issuesByText[text] = append(n.issuesByText[text], "#"+id)
}

func (n *issueNotices) lines() []string {
	const maxNamed = 20
	var lines []string
	for _, text := range n.texts {
		issues := n.issuesByText[text]
		names := strings.Join(issues[:min(len(issues), maxNamed)], ", ")
		if len(issues) > maxNamed {
			names += fmt.Sprintf(", and %d more", len(issues)-maxNamed)
		}
		lines = append(lines, names+": "+text+".")
	}
	return lines
}
