package github

import (
	"context"
	"errors"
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
		return c.send(ctx, http.MethodPost, c.repoURL("/issues/%d/labels", number), fields{"labels": []string{InProgress}}, nil)
	}
	err := c.send(ctx, http.MethodDelete, c.repoURL("/issues/%d/labels/%s", number, url.PathEscape(InProgress)), nil, nil)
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
	return c.send(ctx, http.MethodPatch, c.repoURL("/issues/%d", number), change, nil)
}

type comment struct {
	authored
	ID   int64
	Body string
	HTML string `json:"body_html"`
}

func (c comment) isReport() bool { return strings.HasPrefix(c.Body, reportMark) }

func (c *Client) comments(ctx context.Context, number int) ([]comment, error) {
	return listAll[comment](ctx, c, c.repoURL("/issues/%d/comments", number), nil)
}

// Report makes text Ralph's one comment on an issue, and returns the comment's id.
// With the id from last time that takes one request.
func (c *Client) Report(ctx context.Context, number int, id int64, text string) (int64, error) {
	body := fields{"body": reportMark + "\n" + text}
	err := c.rewriteComment(ctx, id, body)
	if !errors.Is(err, errNoSuchComment) {
		return id, err
	}
	err = c.retry(ctx, func() error {
		var err error
		id, err = c.rewriteOrCreateReport(ctx, number, body)
		return err
	})
	return id, err
}

var errNoSuchComment = errors.New("there is no comment to rewrite")

// rewriteComment returns errNoSuchComment if the id is 0, the comment was deleted, or another account wrote it.
func (c *Client) rewriteComment(ctx context.Context, id int64, body fields) error {
	if id == 0 {
		return errNoSuchComment
	}
	err := c.send(ctx, http.MethodPatch, c.repoURL("/issues/comments/%d", id), body, nil)
	if hasStatus(err, http.StatusNotFound, http.StatusForbidden) {
		return errNoSuchComment
	}
	return err
}

// rewriteOrCreateReport looks first, because an earlier try may have arrived although its reply was lost.
func (c *Client) rewriteOrCreateReport(ctx context.Context, number int, body fields) (int64, error) {
	id, err := c.findReport(ctx, number)
	if err != nil {
		return 0, err
	}
	err = c.rewriteComment(ctx, id, body)
	if !errors.Is(err, errNoSuchComment) {
		return id, err
	}
	var created comment
	_, err = c.sendOnce(ctx, http.MethodPost, c.repoURL("/issues/%d/comments", number), body, &created)
	return created.ID, err
}

// findReport returns the id of Ralph's comment, or 0. It passes over a stranger's
// imitation, which they could rewrite afterwards.
func (c *Client) findReport(ctx context.Context, number int) (int64, error) {
	comments, err := c.comments(ctx, number)
	if err != nil {
		return 0, err
	}
	for _, comment := range slices.Backward(comments) {
		if !comment.isReport() {
			continue
		}
		ours, err := c.isOurs(ctx, comment.authored)
		if err != nil {
			return 0, err
		}
		if ours {
			return comment.ID, nil
		}
	}
	return 0, nil
}

// isOurs is true of an app that the repository installed, of people with write access, and of the token's own user.
func (c *Client) isOurs(ctx context.Context, a authored) (bool, error) {
	if a.User.Type == "Bot" {
		return true, nil
	}
	byWriter, err := c.hasWriteAccess(ctx, a)
	if byWriter || err != nil {
		return byWriter, err
	}
	var self user
	err = c.get(ctx, c.api.String()+"/user", &self)
	if Refused(err) {
		// An app's token has no user.
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return self.Login == a.User.Login, nil
}
