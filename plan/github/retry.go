package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
)

const (
	tries      = 4
	firstPause = 200 * time.Millisecond
	// GitHub asks for a minute, and then for longer, after a secondary limit that names no time.
	secondaryPause = time.Minute
	// A limit that lasts longer is reported, so that nobody sits before a silent screen.
	longestWait = 2 * time.Minute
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

// attempt is one failed request: it has an answer, or else a cause.
type attempt struct {
	request *http.Request
	answer  *api.HTTPError
	cause   error
}

func (a *attempt) Error() string { return a.request.Method + " " + a.request.URL.Path }

// retry repeats a step while its request meets an outage or a short rate limit.
// A step that creates something first looks whether its last try did.
func (c *Client) retry(ctx context.Context, step func() error) error {
	for try := 0; ; try++ {
		if err := c.awaitLimit(ctx); err != nil {
			return err
		}
		err := step()
		failed, ok := errors.AsType[*attempt](err)
		if !ok {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		wait, limited := failed.rateLimit(try)
		switch last := try == tries-1; {
		case limited:
			if c.limitedUntil = time.Now().Add(wait); last {
				return c.limitError()
			}
		case last, failed.answer != nil && failed.answer.StatusCode < http.StatusInternalServerError:
			return c.explain(failed)
		default:
			if err := c.sleep(ctx, firstPause<<try); err != nil {
				return err
			}
		}
	}
}

// awaitLimit sends nothing into a known limit, for which GitHub may ban a token.
func (c *Client) awaitLimit(ctx context.Context) error {
	wait := time.Until(c.limitedUntil)
	if wait <= 0 {
		return nil
	}
	if wait > longestWait {
		return c.limitError()
	}
	if c.Waiting != nil {
		c.Waiting(wait)
	}
	if err := c.sleep(ctx, wait); err != nil {
		return err
	}
	c.limitedUntil = time.Time{}
	return nil
}

func (c *Client) limitError() error {
	return &Error{http.StatusTooManyRequests, "GitHub's rate limit is reached: try again after " + c.limitedUntil.Add(time.Minute).Format("15:04")}
}

// rateLimit reads the signs in the order that GitHub's documentation gives.
func (a *attempt) rateLimit(try int) (wait time.Duration, limited bool) {
	if a.answer == nil || a.answer.StatusCode != http.StatusForbidden && a.answer.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	header := a.answer.Headers
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		// The reset is by GitHub's clock, which need not agree with ours.
		now, err := http.ParseTime(header.Get("Date"))
		if err != nil {
			now = time.Now()
		}
		return max(time.Unix(reset, 0).Sub(now), 0) + time.Second, true
	}
	return secondaryPause << try, a.answer.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(a.answer.Message), "rate limit")
}

func (c *Client) explain(a *attempt) error {
	if a.answer == nil {
		return &Error{0, fmt.Sprintf("cannot reach GitHub at %s (%v): check the network, and try again", c.api.Host, errors.Unwrap(a.cause))}
	}
	var advice string
	switch status := a.answer.StatusCode; {
	case status == http.StatusUnauthorized:
		advice = "the token is wrong or has expired; run `gh auth login`, or set a new GH_TOKEN"
	case status == http.StatusForbidden:
		advice = "give the token write access to the contents, issues and pull requests of " + c.fullName()
	case status == http.StatusNotFound:
		advice = "check the name, and that the token can see " + c.fullName()
	case status == http.StatusGone, status < http.StatusBadRequest:
		advice = "it was moved, deleted or turned off; look it up on GitHub"
	case status >= http.StatusInternalServerError:
		advice = "try again later"
	default:
		advice = "put that right, and try again"
	}
	said := strings.ReplaceAll(a.answer.Message, "\n", "; ")
	return &Error{a.answer.StatusCode, fmt.Sprintf("GitHub answered %d (%s) to %v: %s", a.answer.StatusCode, said, a, advice)}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
