package github

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// BodyLimit is the most characters that GitHub takes in a comment or a pull request's body.
const BodyLimit = 65536

// Pull is an open pull request.
type Pull struct {
	Number     int
	Body       string
	Draft      bool
	URL        string `json:"html_url"`
	NodeID     string `json:"node_id"`
	Head, Base Side
}

// FromFork reports whether the head is in another repository.
func (p Pull) FromFork() bool { return p.Head.Repo != p.Base.Repo }

// Side is a pull request's head or base.
type Side struct {
	Ref, SHA string
	Repo     struct{ ID int64 }
}

// Proposal is a pull request to be opened.
type Proposal struct {
	// Head is from Client.Head. If GitHub has no branch Base, the default branch takes its place.
	Head, Base  string
	Title, Body string
	Draft       bool
}

// Head is how GitHub names a branch that was pushed to the remote with this URL, which may be a fork.
func (c *Client) Head(remote, branch string) string {
	if fork, err := parseRepository(remote); err == nil && strings.Contains(remote, ":") {
		return fork.Owner + ":" + branch
	}
	return c.repo.Owner + ":" + branch
}

// Pulls lists the open pull requests from the repository's own branches. Anybody can open one from a fork.
func (c *Client) Pulls(ctx context.Context) ([]Pull, error) {
	pulls, err := list[Pull](ctx, c, c.at("/pulls"), url.Values{"state": {"open"}})
	return slices.DeleteFunc(pulls, Pull.FromFork), err
}

// FindPull returns the open pull request of a head, or nil.
func (c *Client) FindPull(ctx context.Context, head string) (*Pull, error) {
	pulls, err := list[Pull](ctx, c, c.at("/pulls"), url.Values{"state": {"open"}, "head": {head}})
	// GitHub drops a head filter that it cannot resolve, and lists them all.
	_, branch, _ := strings.Cut(head, ":")
	if i := slices.IndexFunc(pulls, func(p Pull) bool { return p.Head.Ref == branch }); i >= 0 {
		return &pulls[i], nil
	}
	return nil, err
}

// OpenPull opens a pull request, unless its head has one. It is nil if the base has all of the head's commits.
func (c *Client) OpenPull(ctx context.Context, p Proposal) (pull *Pull, err error) {
	if p.Base == "" {
		if p.Base, err = c.DefaultBranch(ctx); err != nil {
			return nil, err
		}
	}
	err = c.retry(ctx, func() (err error) {
		if pull, err = c.FindPull(ctx, p.Head); pull != nil || err != nil {
			return err
		}
		body := fields{"head": p.Head, "base": p.Base, "title": p.Title, "body": p.Body, "draft": p.Draft}
		_, err = c.once(ctx, http.MethodPost, c.at("/pulls"), body, &pull)
		return err
	})
	switch {
	case err == nil:
		return pull, nil
	case says(err, "No commits between"):
		return nil, nil
	case says(err, "A pull request already exists"):
		// Another machine was quicker, or the list lagged behind a try whose reply was lost.
		if pull, _ := c.FindPull(ctx, p.Head); pull != nil { // else the first error says more
			return pull, nil
		}
	case says(err, "Draft pull requests are not supported") && p.Draft:
		p.Draft = false
		return c.OpenPull(ctx, p)
	case says(err, "PullRequest.base is invalid"):
		if base, _ := c.DefaultBranch(ctx); base != "" && base != p.Base { // else the first error says more
			p.Base = base
			return c.OpenPull(ctx, p)
		}
	}
	return nil, err
}

func says(err error, words string) bool {
	return hasStatus(err, http.StatusUnprocessableEntity) && strings.Contains(err.Error(), words)
}

// SetBody replaces a pull request's description.
func (c *Client) SetBody(ctx context.Context, p *Pull, body string) error {
	return c.send(ctx, http.MethodPatch, c.at("/pulls/%d", p.Number), fields{"body": body}, nil)
}

const (
	markReady = `mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { clientMutationId } }`
	markDraft = `mutation($id: ID!) { convertPullRequestToDraft(input: {pullRequestId: $id}) { clientMutationId } }`
)

// SetDraft makes a pull request a draft, or ready for review.
func (c *Client) SetDraft(ctx context.Context, p *Pull, draft bool) error {
	if p.Draft == draft {
		return nil
	}
	mutation := markReady
	if draft {
		mutation = markDraft
	}
	_, err := graphQL[struct{}](ctx, c, mutation, fields{"id": p.NodeID})
	return err
}
