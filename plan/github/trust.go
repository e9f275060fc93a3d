package github

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

type user struct{ Login, Type string }

// authored is who wrote an issue or a comment. User is empty for a deleted account.
type authored struct {
	User        user
	Association string `json:"author_association"`
}

type access int

const (
	reads access = iota + 1
	writes
	// untold is the access of anyone, to a token that may not ask.
	untold
)

// accessOf asks GitHub, since author_association does not tell: a MEMBER or a
// COLLABORATOR may only read, and a private member who writes shows as neither.
func (c *Client) accessOf(ctx context.Context, a authored) (access, error) {
	login := a.User.Login
	switch {
	case a.Association == "OWNER":
		return writes, nil
	case login == "":
		return reads, nil
	case c.access[login] != 0:
		return c.access[login], nil
	}
	var reply struct{ Permission string }
	switch err := c.get(ctx, c.at("/collaborators/%s/permission", url.PathEscape(login)), &reply); {
	case hasStatus(err, http.StatusForbidden):
		c.access[login] = untold
	case err != nil && !hasStatus(err, http.StatusNotFound):
		return 0, err
	case reply.Permission == "admin", reply.Permission == "write":
		c.access[login] = writes
	default:
		c.access[login] = reads
	}
	return c.access[login], nil
}

type issueEvent struct {
	Event                     string
	Actor, Assigner, Assignee user
	Label                     struct{ Name string }
	CreatedAt                 time.Time `json:"created_at"`
}

// chooser is who, by this event, put the issue within the filter.
func (e issueEvent) chooser(f Filter) user {
	switch {
	case e.Event == "labeled" && slices.ContainsFunc(f.labels(), func(l string) bool { return strings.EqualFold(l, e.Label.Name) }):
		return e.Actor
	case e.Event == "assigned" && f.Assignee != "" && (f.Assignee == "*" || strings.EqualFold(f.Assignee, e.Assignee.Login)):
		return e.Assigner
	}
	return user{}
}

// Why a stranger's issue is left out.
const (
	notChosen   = "the author has no write access, and nobody who has chose it by the filter's label or assignee. To work on one, read it and pass --issue N"
	editedSince = "the text was changed after it was chosen, by someone without write access. Read it, then label or assign it again"
)

// objection says why a stranger's issue may not be worked on, or "" if it may. To carry
// the label is not enough: an issue template lets anybody set one.
func (c *Client) objection(ctx context.Context, is issue, f Filter) (string, error) {
	if f.Label == "" && f.Assignee == "" {
		return notChosen, nil
	}
	events, err := list[issueEvent](ctx, c, c.at("/issues/%d/events", is.Number), nil)
	if err != nil {
		return "", err
	}
	var chosen time.Time
	var edits []edit
	for _, e := range events {
		if e.Event == "renamed" {
			edits = append(edits, edit{e.CreatedAt, e.Actor})
		}
		has, err := c.accessOf(ctx, authored{User: e.chooser(f)})
		if err != nil {
			return "", err
		}
		if has == writes {
			chosen = e.CreatedAt
		}
	}
	if chosen.IsZero() {
		return notChosen, nil
	}
	if is.UpdatedAt.After(chosen) {
		last, err := graphQL[struct{ Node edit }](ctx, c, lastEdit, fields{"id": is.NodeID})
		if err != nil {
			return "", err
		}
		edits = append(edits, last.Node)
	}
	for _, e := range edits {
		if e.LastEditedAt.Before(chosen) {
			continue
		}
		if has, err := c.accessOf(ctx, authored{User: e.Editor}); has != writes {
			return editedSince, err
		}
	}
	return "", nil
}

const lastEdit = `query($id: ID!) { node(id: $id) { ... on Issue { lastEditedAt editor { login } } } }`

type edit struct {
	LastEditedAt time.Time
	Editor       user
}
