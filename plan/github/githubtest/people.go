package githubtest

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Issue is an issue, or the part of a pull request that is like one.
type Issue struct {
	Number      int
	Title, Body string
	// Author is Owner unless it is given. The labels and the assignee that an issue is added with are the author's doing.
	Author               string
	Labels               []string
	Milestone, Assignee  string
	BlockedBy, SubIssues []int
	Comments             []Comment
	Closed               bool
	Locked, Deleted      bool

	// Head and Base are a pull request's branches.
	Head, Base string
	Draft      bool
	// Fork says that Head is in the author's own copy of the repository.
	Fork    bool
	Threads []Thread

	events                   []issueEvent
	created, updated, edited time.Time
	editor                   string
	reopened                 bool
}

// Comment is a comment on an issue.
type Comment struct {
	ID           int64
	Author, Body string
}

type issueEvent struct {
	kind, actor, subject string
	at                   time.Time
}

// Add opens an issue, or with a Head a pull request, and returns its number. It creates the labels and the milestone.
func (s *Server) Add(is Issue) int {
	defer s.lock()()
	return s.add(is).Number
}

func (s *Server) add(given Issue) *Issue {
	is := &given
	is.Number = len(s.issues) + 1
	is.Author = cmp.Or(is.Author, Owner)
	is.created = s.tick()
	is.updated = is.created
	// These are added one by one, so that each leaves its event.
	labels := is.Labels
	comments := is.Comments
	is.Labels = nil
	is.Comments = nil
	for _, label := range labels {
		s.label(is, is.Author, label)
	}
	for _, c := range comments {
		s.comment(is, c.Author, c.Body)
	}
	if is.Assignee != "" {
		s.addEvent(is, "assigned", is.Author, is.Assignee)
	}
	if is.Milestone != "" && !slices.Contains(s.milestones, is.Milestone) {
		s.milestones = append(s.milestones, is.Milestone)
	}
	s.issues = append(s.issues, is)
	return is
}

// Issue is a copy of an issue or a pull request as it stands.
func (s *Server) Issue(number int) Issue {
	defer s.lock()()
	return s.issues[number-1].clone()
}

func (is *Issue) clone() Issue {
	c := *is
	c.Labels = slices.Clone(is.Labels)
	c.Comments = slices.Clone(is.Comments)
	c.Threads = slices.Clone(is.Threads)
	return c
}

// Pulls are copies of all pull requests, oldest first.
func (s *Server) Pulls() (pulls []Issue) {
	defer s.lock()()
	for _, is := range s.issues {
		if is.Head != "" {
			pulls = append(pulls, is.clone())
		}
	}
	return pulls
}

// Change alters an issue or a pull request, and leaves no trace of who did.
func (s *Server) Change(number int, change func(*Issue)) {
	defer s.lock()()
	is := s.issues[number-1]
	wasClosed := is.Closed
	change(is)
	is.reopened = is.reopened || wasClosed && !is.Closed
}

// Label has someone put a label on an issue.
func (s *Server) Label(number int, by, label string) {
	s.Change(number, func(is *Issue) { s.label(is, by, label) })
}

// Assign has someone assign an issue.
func (s *Server) Assign(number int, by, to string) {
	s.Change(number, func(is *Issue) {
		is.Assignee = to
		s.addEvent(is, "assigned", by, to)
	})
}

// Edit has someone rewrite an issue's body.
func (s *Server) Edit(number int, by, body string) {
	s.Change(number, func(is *Issue) {
		is.Body = body
		is.editor = by
		is.edited = s.tick()
		is.updated = is.edited
	})
}

// Rename has someone rewrite an issue's title.
func (s *Server) Rename(number int, by, title string) {
	s.Change(number, func(is *Issue) {
		is.Title = title
		s.addEvent(is, "renamed", by, title)
	})
}

// Comment has someone comment on an issue.
func (s *Server) Comment(number int, by, body string) {
	s.Change(number, func(is *Issue) { s.comment(is, by, body) })
}

func (s *Server) comment(is *Issue, by, body string) Comment {
	is.updated = s.tick()
	c := Comment{ID: s.ticks, Author: cmp.Or(by, Owner), Body: body}
	is.Comments = append(is.Comments, c)
	return c
}

func (s *Server) label(is *Issue, by, label string) {
	if indexOfName(s.labels, label) < 0 {
		s.labels = append(s.labels, label)
	}
	if indexOfName(is.Labels, label) < 0 {
		is.Labels = append(is.Labels, label)
	}
	s.addEvent(is, "labeled", by, label)
}

func (s *Server) addEvent(is *Issue, kind, actor, subject string) {
	is.updated = s.tick()
	is.events = append(is.events, issueEvent{kind, actor, subject, is.updated})
}

// indexOfName ignores letter case, as GitHub does. It is -1 for a name that is missing.
func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}
