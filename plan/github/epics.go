package github

import (
	"context"

	"ralph/plan"
)

// isEpic is true of an open issue that has sub-issues. A server from before sub-issues sends no summary.
func (is issue) isEpic() bool { return is.SubIssues.Total > 0 && is.State != "closed" }

// addSubIssues adds an epic's open sub-issues in the epic's own order, whatever the filter says of them.
func (b *planBuilder) addSubIssues(ctx context.Context, epic issue) error {
	subIssues, err := listAll[issue](ctx, b.client, b.client.repoURL("/issues/%d/sub_issues", epic.Number), nil)
	if err != nil {
		return err
	}
	hasOpen := false
	for _, sub := range subIssues {
		if sub.State == "closed" {
			continue
		}
		hasOpen = true
		id := sub.idFrom(epic)
		b.parents[id] = epic.id()
		if id != sub.id() {
			b.notice(id, "left out, because it is in another repository")
			b.addUnavailable(id)
			continue
		}
		if err := b.addIssue(ctx, sub); err != nil {
			return err
		}
	}
	if !hasOpen {
		b.notice(epic.id(), "all its sub-issues are closed, so close it or give it another")
	} else {
		b.notice(epic.id(), "an epic, whose open sub-issues are the tasks")
	}
	return nil
}

// addUnavailable adds an issue that is not worked on, so that whatever waits for its epic goes on waiting.
func (b *planBuilder) addUnavailable(id string) {
	b.items = append(b.items, plan.Item{Task: plan.Task{ID: id}, Unavailable: true})
}
