// Package github is Ralph's door to GitHub's API: issues as a plan, and the labels,
// comments and pull requests that report on it. It decides whose text may reach
// the agent, and no write of its own happens twice. Of Ralph's packages it imports only plan.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/cli/go-gh/v2/pkg/ssh"
)

const requestTimeout = 30 * time.Second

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
	r, err := parseRepository(repo)
	if err != nil {
		return nil, err
	}
	c := &Client{repo: r, sleep: sleep, access: map[string]access{}}
	if err := c.locate(); err != nil {
		return nil, err
	}
	c.http, err = api.NewHTTPClient(api.ClientOptions{
		Host: c.api.Hostname(), AuthToken: c.token, Timeout: requestTimeout, CheckRedirect: c.mayFollow,
		Headers:      map[string]string{"Accept": "application/vnd.github+json", "User-Agent": "ralph"},
		LogIgnoreEnv: true, // GH_DEBUG would write across the screen
	})
	return c, err
}

// Token is the credential in use, so that it can be masked.
func (c *Client) Token() string { return c.token }

// Name is the repository as Connect takes it: "host/owner/name".
func (c *Client) Name() string { return strings.ToLower(c.repo.Host + "/" + c.fullName()) }

func (c *Client) fullName() string { return c.repo.Owner + "/" + c.repo.Name }

var (
	namePart = regexp.MustCompile(`^\.*[\w-][\w.-]*$`)
	hostName = regexp.MustCompile(`^\w[\w.-]*$`)
	scpLike  = regexp.MustCompile(`^((?:[\w.-]+@)?[\w.-]{2,}):/?([^/].*)$`)
	userInfo = regexp.MustCompile(`//[^/]*@`)
)

func parseRepository(text string) (repository.Repository, error) {
	address := scpLike.ReplaceAllString(text, "ssh://$1/$2")
	if u, err := url.Parse(address); err == nil && u.Scheme == "ssh" && hostName.MatchString(u.Hostname()) {
		// People with two accounts give github.com another name in ~/.ssh/config.
		address = ssh.NewTranslator().Translate(u).String()
	}
	r, err := repository.Parse(address)
	if err != nil || !hostName.MatchString(r.Host) || !namePart.MatchString(r.Owner) || !namePart.MatchString(r.Name) {
		return r, fmt.Errorf("%q does not name a GitHub repository: pass --repo OWNER/NAME", userInfo.ReplaceAllString(text, "//"))
	}
	r.Host = auth.NormalizeHostname(r.Host)
	return r, nil
}

// locate sets the API's address, and the token that belongs to that address.
func (c *Client) locate() (err error) {
	host, address := c.repo.Host, "https://api."+c.repo.Host
	if auth.IsEnterprise(host) {
		address = "https://" + host + "/api/v3"
	}
	named := os.Getenv("GITHUB_API_URL")
	c.api, err = url.Parse(strings.TrimRight(cmp.Or(named, address), "/"))
	if err != nil || c.api.Host == "" || c.api.Scheme != "https" && (c.api.Scheme != "http" || !isLoopback(c.api.Hostname())) {
		return errors.New("GITHUB_API_URL is not an https address, so no token is sent there: correct it or unset it")
	}
	if named != "" {
		host = auth.NormalizeHostname(c.api.Hostname())
		// Actions hands out its token under these names on Enterprise hosts too.
		c.token = cmp.Or(os.Getenv("GH_TOKEN"), os.Getenv("GITHUB_TOKEN"))
	}
	if c.token == "" {
		c.token, _ = auth.TokenForHost(host)
	}
	if c.token != "" {
		return nil
	}
	variable := "GH_TOKEN"
	if named == "" && auth.IsEnterprise(host) {
		variable = "GH_ENTERPRISE_TOKEN"
	}
	return fmt.Errorf("there is no GitHub token for %s: run `gh auth login --hostname %[1]s`, or set %s", host, variable)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func (c *Client) isAPI(u *url.URL) bool { return u.Scheme == c.api.Scheme && u.Host == c.api.Host }

// mayFollow lets a renamed repository be found. Go would turn a write that is
// answered with 301 into a read, and take that for the write's success.
func (c *Client) mayFollow(next *http.Request, via []*http.Request) error {
	if len(via) > 5 || next.Method != via[0].Method || !c.isAPI(next.URL) {
		return http.ErrUseLastResponse
	}
	return nil
}

// at is the address of something in the repository.
func (c *Client) at(format string, args ...any) string {
	return c.api.String() + "/repos/" + c.fullName() + fmt.Sprintf(format, args...)
}

// DefaultBranch asks for the repository's default branch.
func (c *Client) DefaultBranch(ctx context.Context) (string, error) {
	var repo struct {
		DefaultBranch string `json:"default_branch"`
	}
	err := c.get(ctx, c.at(""), &repo)
	return repo.DefaultBranch, err
}
