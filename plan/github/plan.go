package github

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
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
	builder := planBuilder{client: c, filter: f, seen: map[int]bool{}, parents: map[string]string{}}
	for _, is := range issues {
		if err := builder.addIssue(ctx, is); err != nil {
			return nil, err
		}
	}
	p, err := plan.Assemble(plan.GitHub, f.name(), builder.tasks())
	if err != nil {
		return nil, fmt.Errorf("the issues of %s: %w", c.fullName(), err)
	}
	p.Notices = builder.notices.Lines()
	if c.AccessIsHidden() {
		p.Notices = append(p.Notices, HiddenAccessNotice)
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
	items   []plan.Item
	notices plan.ItemNotices
	seen    map[int]bool
	// parents has the epic of each sub-issue, by their ids.
	parents map[string]string
	// noDependencies is set on meeting an Enterprise Server from before blocked-by links.
	noDependencies bool
}

// addIssue passes over an issue that it has seen. That may have come through its epic, or
// on two pages, if another was reopened while they were read.
func (b *planBuilder) addIssue(ctx context.Context, is issue) error {
	if b.seen[is.Number] {
		return nil
	}
	b.seen[is.Number] = true
	byWriter, err := b.client.hasWriteAccess(ctx, is.authored)
	if err != nil {
		return err
	}
	if !byWriter {
		admitted, err := b.admitStrangersIssue(ctx, is)
		if err != nil || !admitted {
			b.addUnavailable(is.id())
			return err
		}
		is.Body = hiddenText.ReplaceAllString(is.Body, "")
	}
	item, err := b.itemOf(ctx, is)
	if err != nil {
		return err
	}
	b.items = append(b.items, item)
	if item.IsEpic {
		return b.addSubIssues(ctx, is)
	}
	return nil
}

func (b *planBuilder) itemOf(ctx context.Context, is issue) (plan.Item, error) {
	discussion, err := b.discussion(ctx, is)
	if err != nil {
		return plan.Item{}, err
	}
	item := plan.Item{Task: plan.Task{
		ID:       is.id(),
		Title:    is.Title,
		Body:     fmt.Sprintf("Issue #%d: %s\n\n%s%s", is.Number, is.Title, strings.TrimSpace(is.Body), discussion),
		Criteria: plan.CriteriaIn(is.Body),
	}}
	if reason := b.whyDone(is); reason != "" {
		item.Done = true
		item.Unavailable = !b.filter.Finished[is.Number].Here
		b.notice(is.id(), reason)
		return item, nil
	}
	item.IsEpic = is.isEpic()
	item.DependsOn, err = b.blockers(ctx, is)
	return item, err
}

// admitStrangersIssue reports whether an issue by someone without write access may be worked on.
func (b *planBuilder) admitStrangersIssue(ctx context.Context, is issue) (bool, error) {
	objection, err := b.client.objection(ctx, is, b.filter)
	if err != nil {
		return false, err
	}
	// To name an issue is to choose it. But a workflow names one some time after
	// a person labelled it, and that choice must not pass to a text they never saw.
	isNamed := slices.Contains(b.filter.Issues, is.Number)
	if objection == "" || objection == notChosen && isNamed {
		return true, nil
	}
	b.notice(is.id(), "left out, because "+objection)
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
		b.notice(is.id(), "comments by people without write access are left out")
	}
	if isTooLong {
		b.notice(is.id(), fmt.Sprintf("only the newest comments that fit in %d KB are taken", commentsBudget>>10))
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
		if blocker.State != "closed" {
			ids = append(ids, blocker.idFrom(is))
		}
	}
	return ids, nil
}

// tasks leaves out each one that needs work which this run neither has nor will do.
func (b *planBuilder) tasks() []plan.Task {
	// An issue may be older than its epic, so its parent is known only now.
	for i := range b.items {
		b.items[i].Parent = b.parents[b.items[i].ID]
	}
	tasks, blocked := plan.TasksOf(b.items)
	for _, task := range blocked {
		b.notices.AddBlocked(nameOf(task.ID), nameOf(task.By))
	}
	return tasks
}

func (b *planBuilder) notice(id, text string) { b.notices.Add(nameOf(id), text) }

// nameOf is an id as a notice has it.
func nameOf(id string) string {
	if strings.Contains(id, "/") {
		return id
	}
	return "#" + id
}
