package task

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// An agent answers the user's comments in its summary. A field of finish_task would be paid for by every task, with comments or without.

// askForReplies is said only to an agent that has comments to answer.
const askForReplies = `End your summary with a line for each comment, as "Comment 1: what you did about it, or why not".`

var replyLine = regexp.MustCompile(`(?i)^[\s>*_-]*comment #?(\d+)[*_]*\s*[:.–—-][*_]*\s*(\S.*)`)

// SteeringText is a note and some comments, as a running agent is told them.
func SteeringText(note string, comments []event.Comment) string {
	parts := []string{note}
	for _, comment := range comments {
		parts = append(parts, comment.ForModel())
	}
	if len(comments) > 0 {
		parts = append(parts, askForReplies)
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// claimedBy takes the answers to a task's comments out of the summary, which becomes the commit's message.
func claimedBy(claim agent.Claim, t event.Task) event.Claimed {
	claimed := event.Claimed{Learnings: claim.Learnings}
	var summary strings.Builder
	for line := range strings.Lines(claim.Text) {
		if reply, isReply := replyIn(line, &t); isReply {
			claimed.Replies = append(claimed.Replies, reply)
		} else {
			summary.WriteString(line)
		}
	}
	claimed.Summary = cmp.Or(claim.Text, "Done.")
	if len(claimed.Replies) > 0 {
		claimed.Summary = cmp.Or(strings.TrimSpace(summary.String()), t.Summary, "Done.")
	}
	return claimed
}

func replyIn(line string, t *event.Task) (reply event.Reply, isReply bool) {
	match := replyLine.FindStringSubmatch(line)
	if match == nil {
		return reply, false
	}
	id, _ := strconv.Atoi(match[1]) // A number that is too large is no comment's.
	comment := t.Comment(id)
	return event.Reply{Comment: id, Text: strings.TrimSpace(match[2])}, comment != nil && comment.Stage != event.Unsent
}
