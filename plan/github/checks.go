package github

import (
	"context"
	"fmt"
	"strings"
)

// FailedCheck is a check run or a commit status that has failed.
type FailedCheck struct {
	Name string
	// Output is what it says of the failure, and URL where its log is. Either may be "".
	Output, URL string
}

type checkRun struct {
	ID               int64
	Name, Conclusion string
	URL              string `json:"html_url"`
	Output           struct {
		Title, Summary, Text string
		Annotations          int `json:"annotations_count"`
	}
}

type checkRunsPage struct {
	Runs []checkRun `json:"check_runs"`
}

type annotation struct {
	Path, Message string
	Line          int `json:"start_line"`
}

type statusesPage struct {
	Statuses []struct {
		State, Context, Description string
		URL                         string `json:"target_url"`
	}
}

// FailedCheckRuns lists the check runs whose latest result on a commit is a failure. One that was cancelled says nothing of the code.
func (c *Client) FailedCheckRuns(ctx context.Context, commit string) ([]FailedCheck, error) {
	pages, err := allPages[checkRunsPage](ctx, c, c.repoURL("/commits/%s/check-runs", commit), nil)
	if err != nil {
		return nil, err
	}
	var failed []FailedCheck
	for _, page := range pages {
		for _, run := range page.Runs {
			if run.Conclusion != "failure" && run.Conclusion != "timed_out" {
				continue
			}
			output, err := c.outputOf(ctx, run)
			if err != nil {
				return nil, err
			}
			failed = append(failed, FailedCheck{Name: run.Name, Output: output, URL: run.URL})
		}
	}
	return failed, nil
}

// outputOf starts with the annotations, which point at lines and are all that an Actions job leaves outside its log.
func (c *Client) outputOf(ctx context.Context, run checkRun) (string, error) {
	var lines []string
	if run.Output.Annotations > 0 {
		annotations, err := listAll[annotation](ctx, c, c.repoURL("/check-runs/%d/annotations", run.ID), nil)
		if err != nil {
			return "", err
		}
		for _, a := range annotations {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", a.Path, a.Line, a.Message))
		}
	}
	lines = append(lines, run.Output.Title, run.Output.Summary, run.Output.Text)
	return strings.TrimSpace(strings.Join(lines, "\n")), nil
}

// FailedStatuses is FailedCheckRuns for the services that report through commit statuses.
func (c *Client) FailedStatuses(ctx context.Context, commit string) ([]FailedCheck, error) {
	pages, err := allPages[statusesPage](ctx, c, c.repoURL("/commits/%s/status", commit), nil)
	var failed []FailedCheck
	for _, page := range pages {
		for _, status := range page.Statuses {
			if status.State == "failure" || status.State == "error" {
				failed = append(failed, FailedCheck{Name: status.Context, Output: status.Description, URL: status.URL})
			}
		}
	}
	return failed, err
}
