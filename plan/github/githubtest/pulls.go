package githubtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const noDrafts = "Draft pull requests are not supported in this repository."

func (is *Issue) headOwner() string {
	if is.Fork {
		return is.Author
	}
	return Owner
}

func (is *Issue) headLabel() string { return is.headOwner() + ":" + is.Head }

func (s *Server) listPulls(c call) reply {
	head := c.FormValue("head")
	// GitHub ignores a head that lacks its owner.
	ignoresHead := !strings.Contains(head, ":")
	wanted := func(is *Issue) bool { return is.Head != "" && (ignoresHead || head == is.headLabel()) }
	return page(s, c, s.listed(c, wanted), s.pullJSON)
}

func (s *Server) openPull(c call) reply {
	const resource = "PullRequest"
	in := c.input
	pull := Issue{Title: in.Title, Body: in.Body, Author: Writer, Head: strings.TrimPrefix(in.Head, Owner+":"), Base: in.Base, Draft: in.Draft}
	hosted := s.bare != ""
	switch {
	case hosted && s.tip(pull.Head) == "":
		return invalid(object{"resource": resource, "field": "head", "code": "invalid"})
	case pull.Base != DefaultBranch && s.tip(pull.Base) == "":
		return invalid(object{"resource": resource, "field": "base", "code": "invalid"})
	case s.git("rev-list", "--count", pull.Base+".."+pull.Head) == "0":
		return refuse(resource, fmt.Sprintf("No commits between %s and %s", pull.Base, pull.Head))
	case slices.ContainsFunc(s.issues, func(is *Issue) bool { return !is.Closed && is.headLabel() == pull.headLabel() }):
		return refuse(resource, "A pull request already exists for "+pull.headLabel()+".")
	case pull.Draft && slices.Contains(s.quirks, NoDrafts):
		return refuse(resource, noDrafts)
	case c.isTooLong():
		return tooLong
	}
	return reply{status: http.StatusCreated, body: s.pullJSON(s.add(pull))}
}

func (s *Server) editPull(c call, pull *Issue) reply {
	if c.isTooLong() {
		return tooLong
	}
	pull.Body = c.input.Body
	return ok(s.pullJSON(pull))
}

// graphQL knows four operations, by their names. Like GitHub it answers an error with status 200.
func (s *Server) graphQL(c call) reply {
	failure := func(message string) reply { return ok(object{"errors": []object{{"message": message}}}) }
	asks := func(name string) bool { return strings.Contains(c.input.Query, name) }
	is := s.issueByNumber(strings.TrimPrefix(c.input.Variables.ID, nodePrefix))
	switch {
	case is == nil:
		return failure("Could not resolve to a node with the global id of '" + c.input.Variables.ID + "'")
	case asks("reviewThreads"):
		return ok(object{"data": object{"node": object{"reviewThreads": threadsJSON(is, c.input.Variables.After)}}})
	case asks("lastEditedAt") && is.editor == "":
		return ok(object{"data": object{"node": object{"lastEditedAt": nil, "editor": nil}}})
	case asks("lastEditedAt"):
		return ok(object{"data": object{"node": object{"lastEditedAt": is.edited, "editor": object{"login": is.editor}}}})
	case asks("convertPullRequestToDraft") && slices.Contains(s.quirks, NoDrafts):
		return failure(noDrafts)
	case asks("convertPullRequestToDraft"), asks("markPullRequestReadyForReview"):
		is.Draft = asks("convertPullRequestToDraft")
		return ok(object{"data": object{}})
	}
	s.t.Errorf("the test's GitHub has no answer to %s", c.input.Query)
	return failure("unknown operation")
}
