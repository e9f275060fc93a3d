package github

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
)

// AnswerDone is the outcome of an answer after which a thread is no task any more.
const AnswerDone = "done"

// answerMark opens Ralph's reply with the comment that it answers and the outcome, so that any machine can tell what is answered.
func answerMark(comment int64, outcome string) string {
	return fmt.Sprintf("<!-- ralph:answer %d %s -->", comment, outcome)
}

var anyAnswerMark = regexp.MustCompile(`^<!-- ralph:answer \d+ \w+ -->`)

// markOf is the mark of one of Ralph's answers. It is "" for any other comment, and for a stranger's imitation.
func (c *Client) markOf(ctx context.Context, comment reviewComment) (string, error) {
	mark := anyAnswerMark.FindString(comment.Body)
	if mark == "" {
		return "", nil
	}
	ours, err := c.isOurs(ctx, comment.authored)
	if !ours {
		return "", err
	}
	return mark, nil
}

// Answer is a reply to a thread.
type Answer struct {
	Pull int
	// Root and Latest are those of the Thread when it was read.
	Root, Latest int64
	// Outcome is one word, such as AnswerDone.
	Outcome, Text string
}

// Answer replies in a thread, unless Ralph's last answer there says the same or the thread is gone.
// It looks first, because an earlier try may have arrived although its reply was lost.
func (c *Client) Answer(ctx context.Context, a Answer) error {
	mark := answerMark(a.Latest, a.Outcome)
	return c.retry(ctx, func() error {
		comments, err := c.reviewComments(ctx, a.Pull)
		if err != nil {
			return err
		}
		thread := inThread(comments, a.Root)
		lastMark, err := c.lastMark(ctx, thread)
		if err != nil || len(thread) == 0 || lastMark == mark {
			return err
		}
		_, err = c.sendOnce(ctx, http.MethodPost, c.repoURL("/pulls/%d/comments/%d/replies", a.Pull, a.Root), fields{"body": mark + "\n" + a.Text}, nil)
		return err
	})
}

func (c *Client) lastMark(ctx context.Context, thread []reviewComment) (string, error) {
	for _, comment := range slices.Backward(thread) {
		mark, err := c.markOf(ctx, comment)
		if mark != "" || err != nil {
			return mark, err
		}
	}
	return "", nil
}
