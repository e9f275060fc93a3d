package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/api"
)

// fields is a request's JSON body.
type fields map[string]any

// sendOnce sends one request, and decodes the reply into reply unless that is nil.
func (c *Client) sendOnce(ctx context.Context, method, address string, body fields, reply any) (http.Header, error) {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &payload)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, &failedRequest{request: request, cause: err}
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		answer, _ := errors.AsType[*api.HTTPError](api.HandleHTTPError(response))
		return nil, &failedRequest{request: request, answer: answer}
	}
	if reply != nil {
		if err := json.NewDecoder(response.Body).Decode(reply); err != nil {
			return nil, &failedRequest{request: request, cause: fmt.Errorf("its reply is cut short or is not JSON: %w", err)}
		}
	}
	return response.Header, nil
}

// send is for requests that do no harm if they arrive twice.
func (c *Client) send(ctx context.Context, method, address string, body fields, reply any) error {
	return c.retry(ctx, func() error {
		_, err := c.sendOnce(ctx, method, address, body, reply)
		return err
	})
}

func (c *Client) get(ctx context.Context, address string, reply any) error {
	return c.send(ctx, http.MethodGet, address, nil, reply)
}

var nextLink = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

// listAll reads a list whose pages are arrays.
func listAll[T any](ctx context.Context, c *Client, address string, query url.Values) ([]T, error) {
	pages, err := allPages[[]T](ctx, c, address, query)
	return slices.Concat(pages...), err
}

// allPages reads every page. Only the Link header ends a list: a page can be empty and not be the last.
func allPages[T any](ctx context.Context, c *Client, address string, query url.Values) ([]T, error) {
	address += "?" + strings.TrimPrefix(query.Encode()+"&per_page=100", "&")
	var all []T
	visited := map[string]bool{}
	for {
		page, next, err := readPage[T](ctx, c, address)
		if err != nil {
			return nil, err
		}
		all = append(all, page)
		if next == "" {
			return all, nil
		}
		visited[address] = true
		// Another host would be sent the token, and a page that came before would never end the list.
		nextURL, err := url.Parse(next)
		if err != nil || !c.isAPI(nextURL) || visited[next] {
			return nil, fmt.Errorf("%s gave %q as its next page, which Ralph does not follow: check GITHUB_API_URL and any proxy", c.api.Host, next)
		}
		address = next
	}
}

// readPage returns one page, and the address of the next or "".
func readPage[T any](ctx context.Context, c *Client, address string) (page T, next string, err error) {
	var header http.Header
	err = c.retry(ctx, func() error {
		var err error
		header, err = c.sendOnce(ctx, http.MethodGet, address, nil, &page)
		return err
	})
	if err != nil {
		return page, "", err
	}
	if link := nextLink.FindStringSubmatch(header.Get("Link")); link != nil {
		next = link[1]
	}
	return page, next, nil
}

// graphQL is for the few things that the REST API lacks.
func graphQL[T any](ctx context.Context, c *Client, query string, variables fields) (T, error) {
	var reply struct {
		Data   T
		Errors []struct{ Type, Message string }
	}
	address := strings.TrimSuffix(c.api.String(), "/v3") + "/graphql"
	err := c.send(ctx, http.MethodPost, address, fields{"query": query, "variables": variables}, &reply)
	if err != nil || len(reply.Errors) == 0 {
		return reply.Data, err
	}
	// GraphQL has a limit of its own, and reports even that with status 200.
	if strings.HasPrefix(reply.Errors[0].Type, "RATE_LIMIT") {
		return reply.Data, &Error{http.StatusTooManyRequests, "GitHub's rate limit for GraphQL is reached: try again within the hour"}
	}
	return reply.Data, &Error{http.StatusUnprocessableEntity, "GitHub refused: " + reply.Errors[0].Message}
}
