package github

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/cli/go-gh/v2/pkg/ssh"
)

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

// locateAPI returns the address of a host's API, and the token that belongs to that address.
func locateAPI(host string) (address *url.URL, token string, err error) {
	if named := os.Getenv("GITHUB_API_URL"); named != "" {
		return locateNamedAPI(named)
	}
	text, variable := "https://api."+host, "GH_TOKEN"
	if auth.IsEnterprise(host) {
		text, variable = "https://"+host+"/api/v3", "GH_ENTERPRISE_TOKEN"
	}
	address, err = parseAPIAddress(text)
	if err != nil {
		return nil, "", err
	}
	token, err = tokenForHost(host, variable)
	return address, token, err
}

func locateNamedAPI(text string) (address *url.URL, token string, err error) {
	address, err = parseAPIAddress(text)
	if err != nil {
		return nil, "", err
	}
	// Actions hands out its token under these names on Enterprise hosts too.
	for _, variable := range []string{"GH_TOKEN", "GITHUB_TOKEN"} {
		if token := os.Getenv(variable); token != "" {
			return address, token, nil
		}
	}
	token, err = tokenForHost(auth.NormalizeHostname(address.Hostname()), "GH_TOKEN")
	return address, token, err
}

func parseAPIAddress(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || !isSafeForToken(address) {
		return nil, errors.New("GITHUB_API_URL is not an https address, so no token is sent there: correct it or unset it")
	}
	return address, nil
}

// isSafeForToken allows plain HTTP only to this machine, where nobody can listen in.
func isSafeForToken(address *url.URL) bool {
	if address.Scheme == "https" {
		return address.Host != ""
	}
	host := address.Hostname()
	return address.Scheme == "http" && (host == "localhost" || net.ParseIP(host).IsLoopback())
}

// tokenForHost asks gh's own sources. variable is the one that the error advises to set.
func tokenForHost(host, variable string) (string, error) {
	token, _ := auth.TokenForHost(host)
	if token == "" {
		return "", fmt.Errorf("there is no GitHub token for %s: run `gh auth login --hostname %[1]s`, or set %s", host, variable)
	}
	return token, nil
}
