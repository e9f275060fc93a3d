package github

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"
)

type issue struct {
	authored
	Number, Comments   int
	Title, Body, State string
	HTML               string    `json:"body_html"`
	StateReason        string    `json:"state_reason"`
	NodeID             string    `json:"node_id"`
	RepositoryURL      string    `json:"repository_url"`
	HTMLURL            string    `json:"html_url"`
	UpdatedAt          time.Time `json:"updated_at"`
	PullRequest        *struct{} `json:"pull_request"`
	Dependencies       *struct {
		BlockedBy int `json:"total_blocked_by"`
	} `json:"issue_dependencies_summary"`
	SubIssues struct{ Total int } `json:"sub_issues_summary"`
}

func (is issue) id() string { return strconv.Itoa(is.Number) }

// idFrom is the issue's id in the plan that another is in: its number, or its address if it is in another repository.
func (is issue) idFrom(other issue) string {
	if is.RepositoryURL != other.RepositoryURL {
		return is.HTMLURL
	}
	return is.id()
}

// issues fetches those that the filter selects, oldest first.
func (c *Client) issues(ctx context.Context, f Filter) ([]issue, error) {
	if len(f.Issues) == 0 {
		return c.matchingIssues(ctx, f)
	}
	var issues []issue
	for _, number := range f.numbers() {
		is, err := c.namedIssue(ctx, number)
		if err != nil {
			return nil, err
		}
		issues = append(issues, is)
	}
	return issues, nil
}

func (c *Client) namedIssue(ctx context.Context, number int) (issue, error) {
	var is issue
	if err := c.get(ctx, c.repoURL("/issues/%d", number), &is); err != nil {
		return is, c.explainMissing(ctx, err, fmt.Sprintf("issue #%d", number))
	}
	if is.PullRequest != nil {
		return is, fmt.Errorf("#%d is a pull request: give --issue the number of an issue", number)
	}
	if is.Number != number {
		return is, fmt.Errorf("#%d was transferred to %s: work on it there", number, is.HTMLURL)
	}
	return is, nil
}

func (c *Client) matchingIssues(ctx context.Context, f Filter) ([]issue, error) {
	query, err := c.query(ctx, f)
	if err != nil {
		return nil, err
	}
	listed, err := listAll[issue](ctx, c, c.repoURL("/issues"), query)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(listed, func(is issue) bool { return is.PullRequest != nil }), nil
}
