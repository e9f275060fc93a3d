package github

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/api"
)

// Error is a request that failed for good. Its text names the cause and the next step.
type Error struct {
	// Status is GitHub's answer, or 0 if it gave none. Any rate limit is 429.
	Status int
	text   string
}

func (e *Error) Error() string { return e.text }

func hasStatus(err error, statuses ...int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(statuses, e.Status)
}

// Gone reports whether the error is about an issue that was deleted or transferred.
func Gone(err error) bool { return hasStatus(err, http.StatusGone, http.StatusMovedPermanently) }

// Refused reports whether GitHub turned down only this request, so that others are worth sending.
func Refused(err error) bool {
	return hasStatus(err, http.StatusForbidden, http.StatusNotFound, http.StatusUnprocessableEntity)
}

// failedRequest is one try that failed. It has an answer, or else a cause.
type failedRequest struct {
	request *http.Request
	answer  *api.HTTPError
	cause   error
}

func (f *failedRequest) Error() string { return f.request.Method + " " + f.request.URL.Path }

// explain turns the last failed request into the error that the user sees.
func (c *Client) explain(failed *failedRequest) error {
	if failed.answer == nil {
		return &Error{text: fmt.Sprintf("cannot reach GitHub at %s (%v): check the network, and try again", c.api.Host, errors.Unwrap(failed.cause))}
	}
	status := failed.answer.StatusCode
	message := strings.ReplaceAll(failed.answer.Message, "\n", "; ")
	text := fmt.Sprintf("GitHub answered %d (%s) to %v: %s", status, message, failed, c.adviceOn(status))
	return &Error{Status: status, text: text}
}

func (c *Client) adviceOn(status int) string {
	switch {
	case status == http.StatusUnauthorized:
		return "the token is wrong or has expired; run `gh auth login`, or set a new GH_TOKEN"
	case status == http.StatusForbidden:
		return "give the token write access to the contents, issues and pull requests of " + c.fullName()
	case status == http.StatusNotFound:
		return "check the name, and that the token can see " + c.fullName()
	case status == http.StatusGone, status < http.StatusBadRequest:
		return "it was moved, deleted or turned off; look it up on GitHub"
	case status >= http.StatusInternalServerError:
		return "try again later"
	default:
		return "put that right, and try again"
	}
}
