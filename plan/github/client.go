// Package github is Ralph's door to GitHub's API: issues as a plan, and the labels,
// comments and pull requests that report on it. It decides whose text may reach
// the agent, and no write of its own happens twice. Of Ralph's packages it imports only plan.
package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
	"github.com/cli/go-gh/v2/pkg/repository"
)

const (
	requestTimeout = 30 * time.Second
	maxRedirects   = 5
)

// Client speaks to one repository. One goroutine uses it at a time, which is also what GitHub asks for.
type Client struct {
	// Waiting, if set, is told when a request has to wait for a rate limit.
	Waiting func(time.Duration)

	repo  repository.Repository
	api   *url.URL
	token string
	http  *http.Client
	sleep func(context.Context, time.Duration) error

	limitedUntil time.Time
	access       map[string]access
}

// Connect finds the API and the token of a repository, which is "owner/name",
// "host/owner/name" or a remote's URL. It sends no request.
func Connect(repo string) (*Client, error) {
	parsed, err := parseRepository(repo)
	if err != nil {
		return nil, err
	}
	address, token, err := locateAPI(parsed.Host)
	if err != nil {
		return nil, err
	}
	return newClient(parsed, address, token, "application/vnd.github+json")
}

// newClient returns a client that asks for replies of that media type.
func newClient(repo repository.Repository, address *url.URL, token, mediaType string) (*Client, error) {
	var err error
	c := &Client{repo: repo, api: address, token: token, sleep: sleep, access: map[string]access{}}
	c.http, err = api.NewHTTPClient(api.ClientOptions{
		Host:          address.Hostname(),
		AuthToken:     token,
		Timeout:       requestTimeout,
		CheckRedirect: c.mayFollow,
		Headers:       map[string]string{"Accept": mediaType, "User-Agent": "ralph"},
		// GH_DEBUG would write across the screen.
		LogIgnoreEnv: true,
	})
	return c, err
}

// Token is the credential in use, so that it can be masked.
func (c *Client) Token() string { return c.token }

// Name is the repository as Connect takes it: "host/owner/name".
func (c *Client) Name() string { return strings.ToLower(c.repo.Host + "/" + c.fullName()) }

func (c *Client) fullName() string { return c.repo.Owner + "/" + c.repo.Name }

func (c *Client) isAPI(u *url.URL) bool { return u.Scheme == c.api.Scheme && u.Host == c.api.Host }

// mayFollow lets a renamed repository be found. Go would turn a write that is
// answered with 301 into a read, and take that for the write's success.
func (c *Client) mayFollow(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || next.Method != via[0].Method || !c.isAPI(next.URL) {
		return http.ErrUseLastResponse
	}
	return nil
}

// repoURL is the address of something in the repository.
func (c *Client) repoURL(format string, args ...any) string {
	return c.api.String() + "/repos/" + c.fullName() + fmt.Sprintf(format, args...)
}

// DefaultBranch asks for the repository's default branch.
func (c *Client) DefaultBranch(ctx context.Context) (string, error) {
	var repo struct {
		DefaultBranch string `json:"default_branch"`
	}
	err := c.get(ctx, c.repoURL(""), &repo)
	return repo.DefaultBranch, err
}
