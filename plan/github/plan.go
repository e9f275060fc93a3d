package github

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ralph/plan"
)

// commentsBudget bounds, in bytes, what an issue's discussion adds to each prompt.
const commentsBudget = 16 << 10

// hiddenText is what a person who chose a stranger's issue did not see on its page.
var hiddenText = regexp.MustCompile(`(?s)<!--.*?(?:-->|$)|[\x{E0000}-\x{E007F}]`)

// Plan reads the issues that the filter selects, oldest first. Its notices say what
// was left out. A plan without tasks is no error. The tasks' ids are the issues' numbers.
func (c *Client) Plan(ctx context.Context, f Filter) (*plan.Plan, error) {
	issues, err := c.issues(ctx, f)
	if err != nil {
		return nil, err
	}
	builder := planBuilder{client: c, filter: f}
	for _, is := range issues {
		if err := builder.addIssue(ctx, is); err != nil {
			return nil, err
		}
	}
	builder.dropBlockedTasks()
	p, err := plan.Assemble(plan.GitHub, f.name(), builder.tasks)
	if err != nil {
		return nil, fmt.Errorf("the issues of %s: %w", c.fullName(), err)
	}
	p.Notices = builder.notices.lines()
	if c.accessIsHidden() {
		p.Notices = append(p.Notices, "This token may not ask who has write access, so only the repository's owner counts as having it.")
	}
	if len(issues) == 0 {
		p.Notices = append(p.Notices, fmt.Sprintf("%s has no open issue that matches.", c.fullName()))
	}
	return p, nil
}

// planBuilder turns issues into tasks.
type planBuilder struct {
	client  *Client
	filter  Filter
	tasks   []plan.Task
	notices issueNotices
	// noDependencies is set on meeting an Enterprise Server from before blocked-by links.
	noDependencies bool
}

func (b *planBuilder) addIssue(ctx context.Context, is issue) error {
	byWriter, err := b.client.hasWriteAccess(ctx, is.authored)
	if err != nil {
		return err
	}
	if !byWriter {
		admitted, err := b.admitStrangersIssue(ctx, is)
		if err != nil || !admitted {
			return err
		}
		is.Body = hiddenText.ReplaceAllString(is.Body, "")
	}
	discussion, err := b.discussion(ctx, is)
	if err != nil {
		return err
	}
	task := plan.Task{
		ID:       is.id(),
		Title:    is.Title,
		Body:     fmt.Sprintf("Issue #%d: %s\n\n%s%s", is.Number, is.Title, strings.TrimSpace(is.Body), discussion),
		Criteria: plan.CriteriaIn(is.Body),
	}
	if reason := b.whyDone(is); reason != "" {
		task.Done = true
		b.notices.add(is.id(), reason)
	} else {
		task.DependsOn, err = b.blockers(ctx, is)
		if err != nil {
			return err
		}
	}
	b.tasks = append(b.tasks, task)
	return nil
}

// admitStrangersIssue reports whether an issue by someone without write access may be worked on.
func (b *planBuilder) admitStrangersIssue(ctx context.Context, is issue) (bool, error) {
	objection, err := b.client.objection(ctx, is, b.filter)
	if err != nil {
		return false, err
	}
	// To name an issue is to choose it. But a workflow names one some time after
	// a person labelled it, and that choice must not pass to a text they never saw.
	isNamed := len(b.filter.Issues) > 0
	if objection == "" || objection == notChosen && isNamed {
		return true, nil
	}
	b.notices.add(is.id(), "left out, because "+objection)
	return false, nil
}

// whyDone is "" for an issue that needs work.
func (b *planBuilder) whyDone(is issue) string {
	if is.State == "closed" {
		return "closed already"
	}
	work, finished := b.filter.Finished[is.Number]
	asksForMore := work.Delivered && is.StateReason == "reopened"
	if finished && !asksForMore {
		return "finished, and waiting " + work.Where
	}
	return ""
}

// discussion is the newest comments by people with write access that fit the budget, oldest first.
func (b *planBuilder) discussion(ctx context.Context, is issue) (string, error) {
	if is.Comments == 0 {
		return "", nil
	}
	comments, err := b.client.comments(ctx, is.Number)
	if err != nil {
		return "", err
	}
	var text string
	var hasStrangers, isTooLong bool
	for _, comment := range slices.Backward(comments) {
		if comment.isReport() {
			continue
		}
		byWriter, err := b.client.hasWriteAccess(ctx, comment.authored)
		if err != nil {
			return "", err
		}
		quoted := fmt.Sprintf("\n\nComment by %s:\n\n%s", comment.User.Login, strings.TrimSpace(comment.Body))
		switch {
		case !byWriter:
			hasStrangers = true
		case len(quoted)+len(text) > commentsBudget:
			isTooLong = true
		default:
			text = quoted + text
		}
	}
	if hasStrangers {
		b.notices.add(is.id(), "comments by people without write access are left out")
	}
	if isTooLong {
		b.notices.add(is.id(), fmt.Sprintf("only the newest comments that fit in %d KB are taken", commentsBudget>>10))
	}
	return text, nil
}

// blockers are the open issues that block this one: a number, or an address if it is in another repository.
func (b *planBuilder) blockers(ctx context.Context, is issue) ([]string, error) {
	if b.noDependencies || is.Dependencies != nil && is.Dependencies.BlockedBy == 0 {
		return nil, nil
	}
	blockers, err := listAll[issue](ctx, b.client, b.client.repoURL("/issues/%d/dependencies/blocked_by", is.Number), nil)
	if is.Dependencies == nil && hasStatus(err, http.StatusNotFound) {
		b.noDependencies = true
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, blocker := range blockers {
		if blocker.State == "closed" {
			continue
		}
		if blocker.RepositoryURL == is.RepositoryURL {
			ids = append(ids, blocker.id())
		} else {
			ids = append(ids, blocker.HTMLURL)
		}
	}
	return ids, nil
}

// dropBlockedTasks leaves out each task that needs work which this run neither has nor will do.
func (b *planBuilder) dropBlockedTasks() {
	available := map[string]bool{}
	for _, task := range b.tasks {
		// The id was made from a number.
		number, _ := strconv.Atoi(task.ID)
		available[task.ID] = !task.Done || b.filter.Finished[number].Here
	}
	// A task that is dropped may block one that was kept, so this repeats until all are kept.
	for {
		var kept []plan.Task
		for _, task := range b.tasks {
			blocker := firstUnavailable(task.DependsOn, available)
			if blocker == "" {
				kept = append(kept, task)
				continue
			}
			available[task.ID] = false
			b.notices.add(task.ID, "left out while blocked by "+blocker+", whose work this run does not have")
		}
		if len(kept) == len(b.tasks) {
			return
		}
		b.tasks = kept
	}
}

// firstUnavailable names a blocker as a notice does, or returns "" if all are available.
func firstUnavailable(ids []string, available map[string]bool) string {
	for _, id := range ids {
		if available[id] {
			continue
		}
		if strings.Contains(id, "/") {
			return id
		}
		return "#" + id
	}
	return ""
}
