package github

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// InProgress is the label of an issue that Ralph is working on.
const InProgress = "ralph:in-progress"

// reportMark opens Ralph's comment, so that any machine can find it again.
const reportMark = "<!-- ralph:report -->"

// SetInProgress puts the label on an issue, or takes it off.
func (c *Client) SetInProgress(ctx context.Context, number int, on bool) error {
	if on {
		return c.send(ctx, http.MethodPost, c.at("/issues/%d/labels", number), fields{"labels": []string{InProgress}}, nil)
	}
	err := c.send(ctx, http.MethodDelete, c.at("/issues/%d/labels/%s", number, url.PathEscape(InProgress)), nil, nil)
	if hasStatus(err, http.StatusNotFound) {
		return nil
	}
	return err
}

// SetClosed closes an issue as completed, or reopens it.
func (c *Client) SetClosed(ctx context.Context, number int, closed bool) error {
	change := fields{"state": "open", "state_reason": "reopened"}
	if closed {
		change = fields{"state": "closed", "state_reason": "completed"}
	}
	return c.send(ctx, http.MethodPatch, c.at("/issues/%d", number), change, nil)
}

type comment struct {
	authored
	ID   int64
	Body string
}

func (c comment) isReport() bool { return strings.HasPrefix(c.Body, reportMark) }

func (c *Client) comments(ctx context.Context, number int) ([]comment, error) {
	return list[comment](ctx, c, c.at("/issues/%d/comments", number), nil)
}

// Report makes text Ralph's one comment on an issue, and returns the comment's id.
// With the id from last time that takes one request.
func (c *Client) Report(ctx context.Context, number int, id int64, text string) (int64, error) {
	body := fields{"body": reportMark + "\n" + text}
	rewrite := func(id int64) (done bool, err error) {
		if id == 0 {
			return false, nil
		}
		err = c.send(ctx, http.MethodPatch, c.at("/issues/comments/%d", id), body, nil)
		// It was deleted, or another account wrote it.
		return !hasStatus(err, http.StatusNotFound, http.StatusForbidden), err
	}
	if done, err := rewrite(id); done {
		return id, err
	}
	err := c.retry(ctx, func() (err error) {
		if id, err = c.findReport(ctx, number); err != nil {
			return err
		}
		if done, err := rewrite(id); done {
			return err
		}
		var made comment
		_, err = c.once(ctx, http.MethodPost, c.at("/issues/%d/comments", number), body, &made)
		id = made.ID
		return err
	})
	return id, err
}

// findReport passes over a stranger's imitation, which they could rewrite afterwards.
func (c *Client) findReport(ctx context.Context, number int) (id int64, err error) {
	comments, err := c.comments(ctx, number)
	for _, comment := range slices.Backward(comments) {
		if !comment.isReport() {
			continue
		}
		if ours, err := c.isOurs(ctx, comment.authored); ours || err != nil {
			return comment.ID, err
		}
	}
	return 0, err
}

// isOurs is true of an app that the repository installed, of people with write access, and of the token's own user.
func (c *Client) isOurs(ctx context.Context, a authored) (bool, error) {
	if a.User.Type == "Bot" {
		return true, nil
	}
	if has, err := c.accessOf(ctx, a); has == writes || err != nil {
		return err == nil, err
	}
	var self user
	err := c.get(ctx, c.api.String()+"/user", &self)
	if Refused(err) { // an app's token has no user
		return false, nil
	}
	return err == nil && self.Login == a.User.Login, err
}
