package github

import (
	"context"
	"maps"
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

// access is what someone may do in the repository.
type access int

const (
	readAccess access = iota
	writeAccess
	// hiddenAccess is the access of anyone, to a token that may not ask.
	hiddenAccess
)

// hasWriteAccess asks GitHub once for each person, since author_association does not tell: a MEMBER
// or a COLLABORATOR may only read, and a private member who writes shows as neither.
func (c *Client) hasWriteAccess(ctx context.Context, a authored) (bool, error) {
	login := a.User.Login
	if a.Association == "OWNER" {
		return true, nil
	}
	if login == "" {
		return false, nil
	}
	if _, known := c.access[login]; !known {
		granted, err := c.fetchAccess(ctx, login)
		if err != nil {
			return false, err
		}
		c.access[login] = granted
	}
	return c.access[login] == writeAccess, nil
}

func (c *Client) fetchAccess(ctx context.Context, login string) (access, error) {
	var reply struct{ Permission string }
	err := c.get(ctx, c.repoURL("/collaborators/%s/permission", url.PathEscape(login)), &reply)
	switch {
	case hasStatus(err, http.StatusForbidden):
		return hiddenAccess, nil
	case hasStatus(err, http.StatusNotFound):
		return readAccess, nil
	case err != nil:
		return readAccess, err
	case reply.Permission == "admin", reply.Permission == "write":
		return writeAccess, nil
	default:
		return readAccess, nil
	}
}

// HiddenAccessNotice is what the user is told when AccessIsHidden.
const HiddenAccessNotice = "This token may not ask who has write access, so only the repository's owner counts as having it."

// AccessIsHidden says that GitHub has refused to tell someone's access.
func (c *Client) AccessIsHidden() bool {
	return slices.Contains(slices.Collect(maps.Values(c.access)), hiddenAccess)
}

type issueEvent struct {
	Event                     string
	Actor, Assigner, Assignee user
	Label                     struct{ Name string }
	CreatedAt                 time.Time `json:"created_at"`
}

// chooser is who, by this event, put the issue within the filter. It is empty for any other event.
func (e issueEvent) chooser(f Filter) user {
	switch e.Event {
	case "labeled":
		if slices.ContainsFunc(f.labels(), func(label string) bool { return strings.EqualFold(label, e.Label.Name) }) {
			return e.Actor
		}
	case "assigned":
		if f.Assignee == "*" || f.Assignee != "" && strings.EqualFold(f.Assignee, e.Assignee.Login) {
			return e.Assigner
		}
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
	events, err := listAll[issueEvent](ctx, c, c.repoURL("/issues/%d/events", is.Number), nil)
	if err != nil {
		return "", err
	}
	chosen, err := c.lastChosen(ctx, events, f)
	if err != nil {
		return "", err
	}
	if chosen.IsZero() {
		return notChosen, nil
	}
	edits, err := c.editsSince(ctx, is, events, chosen)
	if err != nil {
		return "", err
	}
	for _, e := range edits {
		byWriter, err := c.hasWriteAccess(ctx, authored{User: e.Editor})
		if err != nil {
			return "", err
		}
		if !byWriter {
			return editedSince, nil
		}
	}
	return "", nil
}

// lastChosen is when someone with write access last put the issue within the filter, or the zero time.
func (c *Client) lastChosen(ctx context.Context, events []issueEvent, f Filter) (time.Time, error) {
	var chosen time.Time
	for _, e := range events {
		byWriter, err := c.hasWriteAccess(ctx, authored{User: e.chooser(f)})
		if err != nil {
			return time.Time{}, err
		}
		if byWriter {
			chosen = e.CreatedAt
		}
	}
	return chosen, nil
}

// editsSince returns the changes to the title, and the last change to the body, from a time on.
func (c *Client) editsSince(ctx context.Context, is issue, events []issueEvent, since time.Time) ([]edit, error) {
	var edits []edit
	for _, e := range events {
		if e.Event == "renamed" {
			edits = append(edits, edit{LastEditedAt: e.CreatedAt, Editor: e.Actor})
		}
	}
	if is.UpdatedAt.After(since) {
		last, err := graphQL[struct{ Node edit }](ctx, c, lastEdit, fields{"id": is.NodeID})
		if err != nil {
			return nil, err
		}
		edits = append(edits, last.Node)
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return e.LastEditedAt.Before(since) }), nil
}

const lastEdit = `query($id: ID!) { node(id: $id) { ... on Issue { lastEditedAt editor { login } } } }`

type edit struct {
	LastEditedAt time.Time
	Editor       user
}
