package github

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxTries   = 4
	firstPause = 200 * time.Millisecond
	// GitHub asks for a minute, and then for longer, after a secondary limit that names no time.
	secondaryPause = time.Minute
	// A limit that lasts longer is reported, so that nobody sits before a silent screen.
	longestWait = 2 * time.Minute
)

// retry repeats a step while its request meets an outage or a short rate limit.
// A step that creates something first looks whether its last try did.
func (c *Client) retry(ctx context.Context, step func() error) error {
	for try := 0; ; try++ {
		if err := c.awaitLimit(ctx); err != nil {
			return err
		}
		err := step()
		failed, isRequestError := errors.AsType[*failedRequest](err)
		if !isRequestError {
			return err
		}
		if err := c.prepareNextTry(ctx, failed, try); err != nil {
			return err
		}
	}
}

// prepareNextTry notes a rate limit or sits out a pause. It returns an error if there is to be no other try.
func (c *Client) prepareNextTry(ctx context.Context, failed *failedRequest, try int) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	wasLast := try == maxTries-1
	if wait, limited := failed.rateLimit(try); limited {
		c.limitedUntil = time.Now().Add(wait)
		if wasLast {
			return c.limitError()
		}
		return nil
	}
	isOutage := failed.answer == nil || failed.answer.StatusCode >= http.StatusInternalServerError
	if wasLast || !isOutage {
		return c.explain(failed)
	}
	return c.sleep(ctx, firstPause<<try)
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
	// The time is shown without its seconds, so it is rounded up.
	clock := c.limitedUntil.Add(time.Minute).Format("15:04")
	return &Error{Status: http.StatusTooManyRequests, text: "GitHub's rate limit is reached: try again after " + clock}
}

// rateLimit reads the signs in the order that GitHub's documentation gives.
func (f *failedRequest) rateLimit(try int) (wait time.Duration, limited bool) {
	if f.answer == nil {
		return 0, false
	}
	status := f.answer.StatusCode
	if status != http.StatusForbidden && status != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.Atoi(f.answer.Headers.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if wait, exhausted := untilQuotaResets(f.answer.Headers); exhausted {
		return wait, true
	}
	limited = status == http.StatusTooManyRequests || strings.Contains(strings.ToLower(f.answer.Message), "rate limit")
	return secondaryPause << try, limited
}

func untilQuotaResets(header http.Header) (wait time.Duration, exhausted bool) {
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil || header.Get("X-RateLimit-Remaining") != "0" {
		return 0, false
	}
	// The reset is by GitHub's clock, which need not agree with ours.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(time.Unix(reset, 0).Sub(now), 0) + time.Second, true
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
