package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ralph/plan"
)

// Attachments fetches the images that were uploaded to issues. It is safe for concurrent use.
//
// The address in an issue's Markdown opens a private repository's upload only to a browser that is signed in. The issue
// as the API renders it has a signed address in its place, which lasts some minutes. So no download carries the token.
type Attachments struct {
	downloads *http.Client

	mu       sync.Mutex
	rendered *Client // its replies have body_html
}

// Attachments returns those of the client's repository. They have a client of their own.
func (c *Client) Attachments() (*Attachments, error) {
	rendered, err := newClient(c.repo, c.api, c.token, "application/vnd.github.full+json")
	if err != nil {
		return nil, err
	}
	a := &Attachments{rendered: rendered}
	a.downloads = &http.Client{Timeout: requestTimeout, CheckRedirect: a.mayFollow}
	return a, nil
}

var errElsewhere = errors.New("it is not an upload to GitHub, and no other address is fetched")

// Open begins the download of an image that an issue, or a comment on it, has at that address.
func (a *Attachments) Open(ctx context.Context, number int, address string) (io.ReadCloser, error) {
	location, err := url.Parse(address)
	if err != nil || !isUpload(a.rendered.api, location) {
		return nil, errElsewhere
	}
	location, err = a.signed(ctx, number, location)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil, errElsewhere
	}
	response, err := a.downloads.Do(request)
	if err != nil {
		// The error itself quotes the address, whose signature is a credential.
		return nil, fmt.Errorf("its download failed: %w", errors.Unwrap(err))
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("its download was answered with %s", response.Status)
	}
	return response.Body, nil
}

func (a *Attachments) mayFollow(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || !isUpload(a.rendered.api, next.URL) {
		return errElsewhere
	}
	// Go would tell the next host the signed address.
	next.Header.Del("Referer")
	return nil
}

// uploadID is in the file's name of an upload's plain address and of its signed one.
var uploadID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// signed returns the address that GitHub renders for an upload, or else the plain one.
func (a *Attachments) signed(ctx context.Context, number int, plain *url.URL) (*url.URL, error) {
	id := uploadID.FindString(path.Base(plain.Path))
	if id == "" {
		return plain, nil
	}
	addresses, err := a.renderedImages(ctx, number)
	if err != nil {
		return nil, err
	}
	for _, address := range addresses {
		location, err := url.Parse(address)
		if err == nil && isUpload(a.rendered.api, location) && strings.Contains(path.Base(location.Path), id) {
			return location, nil
		}
	}
	return plain, nil
}

// renderedImages lists the images of an issue, and of the comments on it by people with write access.
func (a *Attachments) renderedImages(ctx context.Context, number int) ([]string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	is, err := a.rendered.namedIssue(ctx, number)
	if err != nil {
		return nil, err
	}
	addresses := plan.ImagesInHTML(is.HTML)
	if is.Comments == 0 {
		return addresses, nil
	}
	comments, err := a.rendered.comments(ctx, number)
	if err != nil {
		return nil, err
	}
	for _, comment := range comments {
		byWriter, err := a.rendered.hasWriteAccess(ctx, comment.authored)
		if err != nil {
			return nil, err
		}
		if byWriter {
			addresses = append(addresses, plan.ImagesInHTML(comment.HTML)...)
		}
	}
	return addresses, nil
}

var (
	// uploadHosts serve nothing but the uploads to github.com.
	uploadHosts = []string{"private-user-images.githubusercontent.com", "user-images.githubusercontent.com"}
	// uploadPath is where a server's own host has them, in the present form and in two older ones.
	uploadPath = regexp.MustCompile(`^/(user-attachments/assets|storage/user|[^/]+/[^/]+/assets/\d+)/`)
)

// isUpload reports whether an address is one at which the server with that API keeps uploads.
func isUpload(api, address *url.URL) bool {
	if address.Scheme != api.Scheme || address.User != nil || path.Clean(address.Path) != address.Path {
		return false
	}
	server := strings.TrimPrefix(api.Host, "api.")
	switch {
	case address.Host == server:
		return uploadPath.MatchString(address.Path)
	case server == "github.com":
		return slices.Contains(uploadHosts, address.Host)
	}
	// An Enterprise Server that isolates its subdomains has them here.
	return address.Host == "media."+server
}
