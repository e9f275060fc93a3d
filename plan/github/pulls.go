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
func (p Pull) FromFork() bool { return p.Head.Repo.ID != p.Base.Repo.ID }

// ClosesIssues reports whether merging it closes the issues that it names, which GitHub does only for the default branch.
func (p Pull) ClosesIssues() bool { return p.Base.Ref == p.Base.Repo.DefaultBranch }

// Side is a pull request's head or base.
type Side struct {
	Ref, SHA string
	Repo     struct {
		ID            int64
		DefaultBranch string `json:"default_branch"`
	}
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
	pulls, err := listAll[Pull](ctx, c, c.repoURL("/pulls"), url.Values{"state": {"open"}})
	return slices.DeleteFunc(pulls, Pull.FromFork), err
}

// FindPull returns the open pull request of a head, or nil.
func (c *Client) FindPull(ctx context.Context, head string) (*Pull, error) {
	pulls, err := listAll[Pull](ctx, c, c.repoURL("/pulls"), url.Values{"state": {"open"}, "head": {head}})
	if err != nil {
		return nil, err
	}
	// GitHub drops a head filter that it cannot resolve, and lists them all.
	_, branch, _ := strings.Cut(head, ":")
	for i := range pulls {
		if pulls[i].Head.Ref == branch {
			return &pulls[i], nil
		}
	}
	return nil, nil
}

// OpenPull opens a pull request, unless its head has one. It is nil if the base has all of the head's commits.
func (c *Client) OpenPull(ctx context.Context, p Proposal) (*Pull, error) {
	if p.Base == "" {
		base, err := c.DefaultBranch(ctx)
		if err != nil {
			return nil, err
		}
		p.Base = base
	}
	var pull *Pull
	err := c.retry(ctx, func() error {
		var err error
		pull, err = c.findOrCreatePull(ctx, p)
		return err
	})
	if err != nil {
		return c.recoverFromRefusedPull(ctx, p, err)
	}
	return pull, nil
}

// findOrCreatePull looks first, because an earlier try may have arrived although its reply was lost.
func (c *Client) findOrCreatePull(ctx context.Context, p Proposal) (*Pull, error) {
	pull, err := c.FindPull(ctx, p.Head)
	if pull != nil || err != nil {
		return pull, err
	}
	body := fields{"head": p.Head, "base": p.Base, "title": p.Title, "body": p.Body, "draft": p.Draft}
	_, err = c.sendOnce(ctx, http.MethodPost, c.repoURL("/pulls"), body, &pull)
	return pull, err
}

// recoverFromRefusedPull gets round the refusals that have a way round. If a
// request on that way fails, it returns the refusal, which says more.
func (c *Client) recoverFromRefusedPull(ctx context.Context, p Proposal, refusal error) (*Pull, error) {
	switch {
	case isInvalidBecause(refusal, "No commits between"):
		return nil, nil
	case isInvalidBecause(refusal, "A pull request already exists"):
		// Another machine was quicker, or the list lagged behind a try whose reply was lost.
		if pull, _ := c.FindPull(ctx, p.Head); pull != nil {
			return pull, nil
		}
	case isInvalidBecause(refusal, "Draft pull requests are not supported") && p.Draft:
		p.Draft = false
		return c.OpenPull(ctx, p)
	case isInvalidBecause(refusal, "PullRequest.base is invalid"):
		if base, _ := c.DefaultBranch(ctx); base != "" && base != p.Base {
			p.Base = base
			return c.OpenPull(ctx, p)
		}
	}
	return nil, refusal
}

func isInvalidBecause(err error, words string) bool {
	return hasStatus(err, http.StatusUnprocessableEntity) && strings.Contains(err.Error(), words)
}

// SetBody replaces a pull request's description.
func (c *Client) SetBody(ctx context.Context, p *Pull, body string) error {
	return c.send(ctx, http.MethodPatch, c.repoURL("/pulls/%d", p.Number), fields{"body": body}, nil)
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
