package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Filter says which issues are the plan.
type Filter struct {
	// Label may be several, with commas between: an issue must have them all.
	Label string
	// Milestone is a title or a number.
	Milestone, Assignee string
	// Issues were named by the user. They take the place of the filters above.
	Issues []int
	// Finished are the issues that are still open although their work is done.
	Finished map[int]Work
}

// Work is where a finished issue's commits are.
type Work struct {
	// Where completes "it is finished, and waits …".
	Where string
	// Here says that the run will have those commits to build on.
	Here bool
	// Delivered says that its pull request is no longer open, so an issue that was reopened asks for more.
	Delivered bool
}

// Key is a stable name for the plan, by which its run is found again.
func (c *Client) Key(f Filter) string {
	query := f.keyValues()
	if len(query) == 0 {
		return c.Name()
	}
	return c.Name() + "?" + query.Encode()
}

// keyValues is the filter in a form that does not depend on order or letter case.
func (f Filter) keyValues() url.Values {
	query := url.Values{}
	if len(f.Issues) > 0 {
		for _, n := range f.numbers() {
			query.Add("issue", strconv.Itoa(n))
		}
		return query
	}
	filters := map[string]string{"label": strings.Join(f.labels(), ","), "milestone": f.Milestone, "assignee": f.Assignee}
	for name, value := range filters {
		if value != "" {
			query.Set(name, strings.ToLower(value))
		}
	}
	return query
}

// numbers are the named issues in order, each once.
func (f Filter) numbers() []int { return slices.Compact(slices.Sorted(slices.Values(f.Issues))) }

func (f Filter) labels() []string {
	var labels []string
	for piece := range strings.SplitSeq(f.Label, ",") {
		if label := strings.TrimSpace(piece); label != "" {
			labels = append(labels, label)
		}
	}
	slices.Sort(labels)
	return labels
}

// name is what the plan is called, and so its branch.
func (f Filter) name() string {
	switch numbers := f.numbers(); len(numbers) {
	case 0:
		words := slices.Concat([]string{"issues"}, f.labels(), []string{f.Milestone, f.Assignee})
		return strings.Join(words, " ")
	case 1:
		return fmt.Sprint("issue ", numbers[0])
	default:
		return "issues " + strings.Trim(fmt.Sprint(numbers), "[]")
	}
}

// query is the filter in GitHub's terms. GitHub answers an unknown label with
// an empty list, which would look like a plan with nothing left to do.
func (c *Client) query(ctx context.Context, f Filter) (url.Values, error) {
	query := url.Values{"state": {"open"}, "sort": {"created"}, "direction": {"asc"}}
	for _, label := range f.labels() {
		if err := c.get(ctx, c.repoURL("/labels/%s", url.PathEscape(label)), nil); err != nil {
			return nil, c.explainMissing(ctx, err, fmt.Sprintf("label %q", label))
		}
		query.Set("labels", strings.Join(f.labels(), ","))
	}
	if f.Milestone != "" {
		number, err := c.milestoneNumber(ctx, f.Milestone)
		if err != nil {
			return nil, err
		}
		query.Set("milestone", number)
	}
	if f.Assignee != "" {
		query.Set("assignee", f.Assignee)
	}
	return query, nil
}

// explainMissing tells a thing that the repository lacks from a repository that cannot be seen: both are 404.
func (c *Client) explainMissing(ctx context.Context, err error, thing string) error {
	if !hasStatus(err, http.StatusNotFound) {
		return err
	}
	if _, err := c.DefaultBranch(ctx); err != nil {
		return err
	}
	return fmt.Errorf("%s has no %s: check how it is written", c.fullName(), thing)
}

type milestone struct {
	Number int
	Title  string
}

// milestoneNumber turns a title or a number into what the list of issues takes. A title wins over a number.
func (c *Client) milestoneNumber(ctx context.Context, name string) (string, error) {
	if name == "*" || name == "none" {
		return name, nil
	}
	milestones, err := listAll[milestone](ctx, c, c.repoURL("/milestones"), url.Values{"state": {"all"}})
	if err != nil {
		return "", err
	}
	for _, m := range milestones {
		if strings.EqualFold(m.Title, name) {
			return strconv.Itoa(m.Number), nil
		}
	}
	if slices.ContainsFunc(milestones, func(m milestone) bool { return strconv.Itoa(m.Number) == name }) {
		return name, nil
	}
	return "", fmt.Errorf("%s has no milestone %q: give its title or its number", c.fullName(), name)
}
