package githubtest

import (
	"net/http"
	"strconv"
)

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
		"GET" + issue:                                    s.forIssue(func(_ call, is *Issue) reply { return ok(s.issueJSON(is)) }),
		"PATCH" + issue:                                  s.forIssue(s.setState),
		"GET" + issue + "/events":                        s.forIssue(func(c call, is *Issue) reply { return page(s, c, is.events, s.eventJSON) }),
		"GET" + issue + "/dependencies/blocked_by":       s.forIssue(s.blockers),
		"GET" + issue + "/sub_issues":                    s.forIssue(func(c call, is *Issue) reply { return s.pageOfIssues(c, is.SubIssues) }),
		"POST" + issue + "/labels":                       s.forIssue(s.addLabels),
		"DELETE" + issue + "/labels/{name}":              s.forIssue(s.removeLabel),
		"GET" + issue + "/comments":                      s.forIssue(func(c call, is *Issue) reply { return page(s, c, is.Comments, s.commentJSON) }),
		"POST" + issue + "/comments":                     s.forIssue(s.addComment),
		"PATCH" + repo + "/issues/comments/{comment_id}": s.editComment,

		"GET" + repo + "/pulls":                 s.listPulls,
		"POST" + repo + "/pulls":                s.openPull,
		"PATCH" + repo + "/pulls/{pull_number}": s.forPull(s.editPull),

		"GET" + repo + "/pulls/{pull_number}/comments":                       s.forPull(s.listReviewComments),
		"POST" + repo + "/pulls/{pull_number}/comments/{comment_id}/replies": s.forPull(s.answerThread),
		"GET" + repo + "/commits/{ref}/check-runs":                           s.listCheckRuns,
		"GET" + repo + "/commits/{ref}/status":                               s.combinedStatus,
		"GET" + repo + "/check-runs/{check_run_id}/annotations":              s.listAnnotations,
	}
}

// issueByNumber returns nil if there is none.
func (s *Server) issueByNumber(text string) *Issue {
	if n, _ := strconv.Atoi(text); n >= 1 && n <= len(s.issues) {
		return s.issues[n-1]
	}
	return nil
}

// forIssue makes a handler that looks up the issue in the request's path first.
func (s *Server) forIssue(answer func(call, *Issue) reply) handler {
	return func(c call) reply {
		is := s.issueByNumber(c.PathValue("issue_number"))
		switch {
		case is == nil:
			return notFound
		case is.Deleted:
			return problem(http.StatusGone, "This issue was deleted")
		default:
			return answer(c, is)
		}
	}
}
