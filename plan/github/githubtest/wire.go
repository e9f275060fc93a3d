package githubtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const nodePrefix = "node-"

type object map[string]any

// with gives each of the names the same value. Most of what GitHub requires in a reply matters to no test.
func (o object) with(value any, names string) object {
	for name := range strings.FieldsSeq(names) {
		o[name] = value
	}
	return o
}

// resourceJSON has the fields that nearly all of GitHub's objects have, and a NAME_url for each of the links.
func (s *Server) resourceJSON(id int64, path, links string, o object) object {
	o["id"] = id
	o["node_id"] = fmt.Sprint(nodePrefix, id)
	for name := range strings.FieldsSeq(links) {
		o[name+"_url"] = s.URL + path + "/" + name
	}
	return o.with(s.URL+path, "url html_url")
}

func renderAll[T any](items []T, render func(T) object) []object {
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i] = render(item)
	}
	return objects
}

func (s *Server) userJSON(login string) object {
	return s.resourceJSON(1, "/"+login, "avatar events followers following gists organizations received_events repos starred subscriptions",
		object{"login": login, "type": "User", "site_admin": false, "gravatar_id": ""})
}

func (s *Server) selfJSON() object {
	return s.userJSON(Writer).with("public", "user_view_type").with(epoch, "created_at updated_at").
		with(nil, "bio blog company email hireable location name").with(0, "followers following public_gists public_repos")
}

func association(login string) string {
	return cmp.Or(map[string]string{Owner: "OWNER", Writer: "COLLABORATOR", Reader: "COLLABORATOR"}[login], "NONE")
}

func (s *Server) repoJSON(owner string) object {
	const links = `archive assignees blobs branches clone collaborators comments commits compare contents contributors deployments
		downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages merges
		milestones notifications pulls releases ssh stargazers statuses subscribers subscription svn tags teams trees`
	id := int64(1)
	if owner != Owner {
		id++
	}
	return s.resourceJSON(id, "/"+owner+"/repo", links, object{
		"name": "repo", "full_name": owner + "/repo", "owner": s.userJSON(owner), "default_branch": DefaultBranch, "fork": owner != Owner, "has_issues": true,
	}).with(false, "private archived disabled has_projects has_wiki has_pages has_discussions has_downloads").
		with(nil, "description homepage language license mirror_url").with(epoch, "created_at updated_at pushed_at").
		with(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count subscribers_count")
}

func (s *Server) labelJSON(name string) object {
	id := int64(indexOfName(s.labels, name) + 1)
	return s.resourceJSON(id, fmt.Sprint("/labels/", id), "", object{"name": name, "color": "ededed", "default": false, "description": ""}).with(nil, "archived_at archived_by")
}

func (s *Server) milestoneJSON(title string) object {
	number := int64(slices.Index(s.milestones, title) + 1)
	return s.resourceJSON(number, fmt.Sprint("/milestones/", number), "labels", object{"number": number, "title": title, "state": "open"}).
		with(0, "open_issues closed_issues").with(nil, "creator description due_on closed_at").with(epoch, "created_at updated_at")
}

func (is *Issue) state() string {
	if is.Closed {
		return "closed"
	}
	return "open"
}

// topicJSON is what an issue and a pull request share.
func (s *Server) topicJSON(is *Issue, kind, links string) object {
	o := s.resourceJSON(int64(is.Number), fmt.Sprintf("/%s/%s/%d", Repo, kind, is.Number), links, object{
		"number": is.Number, "title": is.Title, "state": is.state(), "locked": is.Locked, "comments": len(is.Comments),
		"user": s.userJSON(is.Author), "author_association": association(is.Author), "labels": renderAll(is.Labels, s.labelJSON),
		"created_at": is.created, "updated_at": is.updated,
	}).with(nil, "body assignee milestone closed_at")
	if is.Body != "" {
		o["body"] = is.Body
	}
	if is.Assignee != "" {
		o["assignee"] = s.userJSON(is.Assignee)
	}
	if is.Milestone != "" {
		o["milestone"] = s.milestoneJSON(is.Milestone)
	}
	return o
}

func (s *Server) issueJSON(is *Issue) object {
	o := s.topicJSON(is, "issues", "comments events labels").with(s.URL+"/repos/"+Repo, "repository_url")
	if is.Head != "" {
		o["pull_request"] = object{}.with(o["url"], "url html_url diff_url patch_url")
	}
	if is.reopened && !is.Closed {
		o["state_reason"] = "reopened"
	}
	if !slices.Contains(s.quirks, NoDependencies) {
		open := slices.DeleteFunc(slices.Clone(is.BlockedBy), func(n int) bool { return s.issues[n-1].Closed })
		o["issue_dependencies_summary"] = object{"blocked_by": len(open), "total_blocked_by": len(is.BlockedBy)}.with(0, "blocking total_blocking")
		o["sub_issues_summary"] = object{"total": len(is.SubIssues)}.with(0, "completed percent_completed")
	}
	return o
}

func (s *Server) pullJSON(is *Issue) object {
	side := func(owner, branch string) object {
		return object{"label": owner + ":" + branch, "ref": branch, "sha": s.tip(branch), "repo": s.repoJSON(owner), "user": s.userJSON(owner)}
	}
	o := s.topicJSON(is, "pull", "comments commits diff issue patch review_comment review_comments statuses")
	o["head"] = side(is.headOwner(), is.Head)
	o["base"] = side(Owner, is.Base)
	o["draft"] = is.Draft
	o["mergeable_state"] = "unknown"
	o["_links"] = object{}.with(object{"href": o["url"]}, "comments commits statuses html issue review_comments review_comment self")
	return o.with(nil, "merge_commit_sha merged_at merged_by mergeable auto_merge").
		with(false, "merged maintainer_can_modify").with(0, "additions deletions changed_files commits review_comments")
}

func (s *Server) commentJSON(c Comment) object {
	return s.resourceJSON(c.ID, fmt.Sprint("/comments/", c.ID), "issue", object{
		"body": c.Body, "user": s.userJSON(c.Author), "author_association": association(c.Author),
	}).with(epoch, "created_at updated_at")
}

func (s *Server) eventJSON(h issueEvent) object {
	o := s.resourceJSON(h.at.Unix(), "/events", "", object{"event": h.kind, "actor": s.userJSON(h.actor), "created_at": h.at}).with(nil, "commit_id commit_url performed_via_github_app")
	switch h.kind {
	case "labeled":
		o["label"] = object{"name": h.subject, "color": "ededed"}
	case "renamed":
		o["rename"] = object{"from": "", "to": h.subject}
	case "assigned":
		o["assigner"] = s.userJSON(h.actor)
		o["assignee"] = s.userJSON(h.subject)
	}
	return o
}
