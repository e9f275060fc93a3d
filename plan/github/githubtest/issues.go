package githubtest

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

func (s *Server) getLabel(c call) reply {
	if i := indexOfName(s.labels, c.PathValue("name")); i >= 0 {
		return ok(s.labelJSON(s.labels[i]))
	}
	return notFound
}

func (s *Server) permission(c call) reply {
	if slices.Contains(s.quirks, HiddenPermissions) {
		return problem(http.StatusForbidden, "Must have push access to view collaborator permission.")
	}
	login := c.PathValue("username")
	role := cmp.Or(map[string]string{Owner: "admin", Writer: "write"}[login], "read")
	return ok(object{"permission": role, "role_name": role, "user": nil})
}

// listed applies what lists of issues and of pull requests share: they are of the open ones, newest first.
func (s *Server) listed(c call, wanted func(*Issue) bool) (found []*Issue) {
	state := cmp.Or(c.FormValue("state"), "open")
	for _, is := range s.issues {
		if !is.Deleted && (state == "all" || state == is.state()) && wanted(is) {
			found = append(found, is)
		}
	}
	if c.FormValue("direction") != "asc" {
		slices.Reverse(found)
	}
	return found
}

func (s *Server) listIssues(c call) reply {
	milestone := c.FormValue("milestone")
	if n, _ := strconv.Atoi(milestone); n >= 1 && n <= len(s.milestones) {
		milestone = s.milestones[n-1]
	} else if !slices.Contains([]string{"", "*", "none"}, milestone) {
		return invalid(object{"resource": "Issue", "field": "milestone", "code": "invalid"})
	}
	wanted := func(is *Issue) bool {
		return passesFilter(milestone, is.Milestone) &&
			passesFilter(c.FormValue("assignee"), is.Assignee) &&
			is.hasLabels(c.FormValue("labels"))
	}
	return page(s, c, s.listed(c, wanted), s.issueJSON)
}

// passesFilter follows GitHub, where "*" asks for any value and "none" for none.
func passesFilter(filter, value string) bool {
	switch filter {
	case "":
		return true
	case "*":
		return value != ""
	default:
		return strings.EqualFold(filter, cmp.Or(value, "none"))
	}
}

func (is *Issue) hasLabels(commaSeparated string) bool {
	for label := range strings.SplitSeq(commaSeparated, ",") {
		if label != "" && indexOfName(is.Labels, label) < 0 {
			return false
		}
	}
	return true
}

func (s *Server) setState(c call, is *Issue) reply {
	closed := c.input.State == "closed"
	if is.Closed && !closed {
		is.reopened = true
	}
	is.Closed = closed
	return ok(s.issueJSON(is))
}

func (s *Server) blockers(c call, is *Issue) reply {
	if slices.Contains(s.quirks, NoDependencies) {
		return notFound
	}
	return s.pageOfIssues(c, is.BlockedBy)
}

func (s *Server) pageOfIssues(c call, numbers []int) reply {
	return page(s, c, numbers, func(n int) object { return s.issueJSON(s.issues[n-1]) })
}

func (s *Server) addLabels(c call, is *Issue) reply {
	for _, label := range c.input.Labels {
		s.label(is, Writer, label)
	}
	return ok(renderAll(is.Labels, s.labelJSON))
}

func (s *Server) removeLabel(c call, is *Issue) reply {
	i := indexOfName(is.Labels, c.PathValue("name"))
	if i < 0 {
		return problem(http.StatusNotFound, "Label does not exist")
	}
	is.Labels = slices.Delete(is.Labels, i, i+1)
	return ok(renderAll(is.Labels, s.labelJSON))
}

func (s *Server) addComment(c call, is *Issue) reply {
	switch {
	case is.Locked:
		return problem(http.StatusForbidden, "Unable to create comment because issue is locked.")
	case c.isTooLong():
		return tooLong
	}
	created := s.comment(is, Writer, c.input.Body)
	return reply{status: http.StatusCreated, body: s.commentJSON(created)}
}

func (s *Server) editComment(c call) reply {
	if c.isTooLong() {
		return tooLong
	}
	for _, is := range s.issues {
		for i := range is.Comments {
			if comment := &is.Comments[i]; !is.Deleted && strconv.FormatInt(comment.ID, 10) == c.PathValue("comment_id") {
				comment.Body = c.input.Body
				return ok(s.commentJSON(*comment))
			}
		}
	}
	return notFound
}
