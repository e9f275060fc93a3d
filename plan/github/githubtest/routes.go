package githubtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// bodyLimit is in characters.
const bodyLimit = 65536

type call struct {
	*http.Request
	input struct {
		Title, Body, State, Head, Base, Query string
		Draft                                 bool
		Labels                                []string
		Variables                             struct{ ID string }
	}
}

type reply struct {
	status int
	body   any
	next   string
}

func (r reply) json() []byte {
	data, _ := json.Marshal(r.body) // it holds only maps, slices and scalars
	return data
}

type handler func(call) reply

func ok(body any) reply { return reply{status: http.StatusOK, body: body} }

func problem(status int, message string) reply {
	return reply{status: status, body: object{"message": message, "documentation_url": "https://docs.github.com/rest"}}
}

func invalid(detail object) reply {
	r := problem(http.StatusUnprocessableEntity, "Validation Failed")
	r.body.(object)["errors"] = []object{detail}
	return r
}

func refuse(resource, message string) reply {
	return invalid(object{"resource": resource, "code": "custom", "message": message})
}

var (
	notFound = problem(http.StatusNotFound, "Not Found")
	tooLong  = refuse("Issue", "body is too long (maximum is 65536 characters)")
)

func (c call) isTooLong() bool { return utf8.RuneCountInString(c.input.Body) > bodyLimit }

// routes are written as GitHub's description names its paths, so that it can be looked up by them.
func (s *Server) routes() map[string]handler {
	const repo, issue = " /repos/{owner}/{repo}", " /repos/{owner}/{repo}/issues/{issue_number}"
	return map[string]handler{
		"GET /user":                     func(call) reply { return ok(s.selfJSON()) },
		"POST /graphql":                 s.graphQL,
		"GET" + repo:                    func(call) reply { return ok(s.repoJSON(Owner)) },
		"GET" + repo + "/labels/{name}": s.getLabel,
		"GET" + repo + "/milestones":    func(c call) reply { return page(s, c, s.milestones, s.milestoneJSON) },
		"GET" + repo + "/collaborators/{username}/permission": s.permission,

		"GET" + repo + "/issues":                         s.listIssues,
		"GET" + issue:                                    s.on(func(_ call, is *Issue) reply { return ok(s.issueJSON(is)) }),
		"PATCH" + issue:                                  s.on(s.setState),
		"GET" + issue + "/events":                        s.on(func(c call, is *Issue) reply { return page(s, c, is.events, s.eventJSON) }),
		"GET" + issue + "/dependencies/blocked_by":       s.on(s.blockers),
		"POST" + issue + "/labels":                       s.on(s.addLabels),
		"DELETE" + issue + "/labels/{name}":              s.on(s.removeLabel),
		"GET" + issue + "/comments":                      s.on(func(c call, is *Issue) reply { return page(s, c, is.Comments, s.commentJSON) }),
		"POST" + issue + "/comments":                     s.on(s.addComment),
		"PATCH" + repo + "/issues/comments/{comment_id}": s.editComment,

		"GET" + repo + "/pulls":                 s.listPulls,
		"POST" + repo + "/pulls":                s.openPull,
		"PATCH" + repo + "/pulls/{pull_number}": s.editPull,
	}
}

func page[T any](s *Server, c call, all []T, render func(T) object) reply {
	query := c.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	number, _ := strconv.Atoi(query.Get("page"))
	size, number = min(cmp.Or(size, 30), 100), max(number, 1)
	out := ok(each(all[min((number-1)*size, len(all)):min(number*size, len(all))], render))
	if number*size < len(all) {
		query.Set("page", strconv.Itoa(number+1))
		out.next = s.URL + c.URL.Path + "?" + query.Encode()
	}
	return out
}

func (s *Server) numbered(text string) *Issue {
	if n, _ := strconv.Atoi(text); n >= 1 && n <= len(s.issues) {
		return s.issues[n-1]
	}
	return nil
}

func (s *Server) on(answer func(call, *Issue) reply) handler {
	return func(c call) reply {
		switch is := s.numbered(c.PathValue("issue_number")); {
		case is == nil:
			return notFound
		case is.Deleted:
			return problem(http.StatusGone, "This issue was deleted")
		default:
			return answer(c, is)
		}
	}
}

func (s *Server) getLabel(c call) reply {
	if i := find(s.labels, c.PathValue("name")); i >= 0 {
		return ok(s.labelJSON(s.labels[i]))
	}
	return notFound
}

func (s *Server) permission(c call) reply {
	if s.has(HiddenPermissions) {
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
	matches := func(filter, value string) bool {
		return filter == "" || filter == "*" && value != "" || strings.EqualFold(filter, cmp.Or(value, "none"))
	}
	milestone := c.FormValue("milestone")
	if n, _ := strconv.Atoi(milestone); n >= 1 && n <= len(s.milestones) {
		milestone = s.milestones[n-1]
	} else if !slices.Contains([]string{"", "*", "none"}, milestone) {
		return invalid(object{"resource": "Issue", "field": "milestone", "code": "invalid"})
	}
	return page(s, c, s.listed(c, func(is *Issue) bool {
		lacks := func(label string) bool { return label != "" && find(is.Labels, label) < 0 }
		return matches(milestone, is.Milestone) && matches(c.FormValue("assignee"), is.Assignee) &&
			!slices.ContainsFunc(strings.Split(c.FormValue("labels"), ","), lacks)
	}), s.issueJSON)
}

func (s *Server) setState(c call, is *Issue) reply {
	closed := c.input.State == "closed"
	is.Closed, is.reopened = closed, is.reopened || is.Closed && !closed
	return ok(s.issueJSON(is))
}

func (s *Server) blockers(c call, is *Issue) reply {
	if s.has(NoDependencies) {
		return notFound
	}
	return page(s, c, is.BlockedBy, func(n int) object { return s.issueJSON(s.issues[n-1]) })
}

func (s *Server) addLabels(c call, is *Issue) reply {
	for _, label := range c.input.Labels {
		s.label(is, Writer, label)
	}
	return ok(each(is.Labels, s.labelJSON))
}

func (s *Server) removeLabel(c call, is *Issue) reply {
	i := find(is.Labels, c.PathValue("name"))
	if i < 0 {
		return problem(http.StatusNotFound, "Label does not exist")
	}
	is.Labels = slices.Delete(is.Labels, i, i+1)
	return ok(each(is.Labels, s.labelJSON))
}

func (s *Server) addComment(c call, is *Issue) reply {
	switch {
	case is.Locked:
		return problem(http.StatusForbidden, "Unable to create comment because issue is locked.")
	case c.isTooLong():
		return tooLong
	}
	return reply{status: http.StatusCreated, body: s.commentJSON(s.comment(is, Writer, c.input.Body))}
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
