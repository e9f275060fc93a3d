package github

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ralph/plan"
)

// commentsBudget bounds, in bytes, what an issue's discussion adds to each prompt.
const commentsBudget = 16 << 10

type issue struct {
	authored
	Number, Comments   int
	Title, Body, State string
	StateReason        string    `json:"state_reason"`
	NodeID             string    `json:"node_id"`
	RepositoryURL      string    `json:"repository_url"`
	HTMLURL            string    `json:"html_url"`
	UpdatedAt          time.Time `json:"updated_at"`
	PullRequest        *struct{} `json:"pull_request"`
	Dependencies       *struct {
		BlockedBy int `json:"total_blocked_by"`
	} `json:"issue_dependencies_summary"`
}

// Plan reads the issues that the filter selects, oldest first. Its notices say what
// was left out. A plan without tasks is no error. The tasks' ids are the issues' numbers.
func (c *Client) Plan(ctx context.Context, f Filter) (*plan.Plan, error) {
	issues, err := c.issues(ctx, f)
	if err != nil {
		return nil, err
	}
	r := reading{Client: c, filter: f, remarks: map[string][]string{}}
	for _, is := range issues {
		if err := r.add(ctx, is); err != nil {
			return nil, err
		}
	}
	r.holdBlocked()
	p, err := plan.Assemble(plan.GitHub, f.name(), r.tasks)
	if err != nil {
		return nil, fmt.Errorf("the issues of %s: %w", c.fullName(), err)
	}
	if p.Notices = r.notices(); len(issues) == 0 {
		p.Notices = append(p.Notices, fmt.Sprintf("%s has no open issue that matches.", c.fullName()))
	}
	return p, nil
}

func (c *Client) issues(ctx context.Context, f Filter) (issues []issue, err error) {
	for _, n := range f.numbers() {
		var is issue
		if err := c.get(ctx, c.at("/issues/%d", n), &is); err != nil {
			return nil, c.missing(ctx, err, fmt.Sprintf("issue #%d", n))
		}
		if is.PullRequest != nil {
			return nil, fmt.Errorf("#%d is a pull request: give --issue the number of an issue", n)
		}
		if is.Number != n {
			return nil, fmt.Errorf("#%d was transferred to %s: work on it there", n, is.HTMLURL)
		}
		issues = append(issues, is)
	}
	if len(issues) > 0 {
		return issues, nil
	}
	query, err := c.query(ctx, f)
	if err != nil {
		return nil, err
	}
	issues, err = list[issue](ctx, c, c.at("/issues"), query)
	// An issue that is reopened while the pages are read pushes another onto two of them.
	seen := map[int]bool{}
	return slices.DeleteFunc(issues, func(is issue) bool {
		again := seen[is.Number]
		seen[is.Number] = true
		return again || is.PullRequest != nil
	}), err
}

// reading is a plan while its issues are read.
type reading struct {
	*Client
	filter Filter
	tasks  []plan.Task
	// remarks are the issues that each notice is about, and order is the notices'.
	remarks map[string][]string
	order   []string
	// noDependencies is set on meeting an Enterprise Server from before blocked-by links.
	noDependencies bool
}

func (r *reading) remark(id, text string) {
	if r.remarks[text] == nil {
		r.order = append(r.order, text)
	}
	r.remarks[text] = append(r.remarks[text], "#"+id)
}

func (r *reading) notices() (notices []string) {
	const named = 20
	for _, text := range r.order {
		ids := r.remarks[text]
		if len(ids) > named {
			ids = append(ids[:named], fmt.Sprintf("and %d more", len(ids)-named))
		}
		notices = append(notices, strings.Join(ids, ", ")+": "+text+".")
	}
	for _, has := range r.access {
		if has == untold {
			return append(notices, "This token may not ask who has write access, so only the repository's owner counts as having it.")
		}
	}
	return notices
}

// hidden is text that whoever chose a stranger's issue did not see on its page.
var hidden = regexp.MustCompile(`(?s)<!--.*?(?:-->|$)|[\x{E0000}-\x{E007F}]`)

func (r *reading) add(ctx context.Context, is issue) error {
	id := strconv.Itoa(is.Number)
	author, err := r.accessOf(ctx, is.authored)
	if err != nil {
		return err
	}
	if author != writes {
		is.Body = hidden.ReplaceAllString(is.Body, "")
		objection, err := r.objection(ctx, is, r.filter)
		if err != nil {
			return err
		}
		// To name an issue is to choose it. But a workflow names one some time after
		// a person labelled it, and that choice must not pass to a text they never saw.
		if objection == editedSince || objection != "" && len(r.filter.Issues) == 0 {
			r.remark(id, "left out, because "+objection)
			return nil
		}
	}
	discussion, err := r.discussion(ctx, is)
	if err != nil {
		return err
	}
	t := plan.Task{ID: id, Title: is.Title, Criteria: plan.CriteriaIn(is.Body)}
	t.Body = fmt.Sprintf("Issue #%d: %s\n\n%s%s", is.Number, is.Title, strings.TrimSpace(is.Body), discussion)
	if work, finished := r.filter.Finished[is.Number]; is.State == "closed" {
		t.Done = true
		r.remark(id, "closed already")
	} else if finished && (!work.Delivered || is.StateReason != "reopened") {
		t.Done = true
		r.remark(id, "finished, and waiting "+work.Where)
	} else if t.DependsOn, err = r.blockers(ctx, is); err != nil {
		return err
	}
	r.tasks = append(r.tasks, t)
	return nil
}

// discussion is the newest comments by people with write access that fit the budget, oldest first.
func (r *reading) discussion(ctx context.Context, is issue) (text string, err error) {
	if is.Comments == 0 {
		return "", nil
	}
	comments, err := r.comments(ctx, is.Number)
	if err != nil {
		return "", err
	}
	var strangers, long bool
	for _, comment := range slices.Backward(comments) {
		if comment.isReport() {
			continue
		}
		author, err := r.accessOf(ctx, comment.authored)
		if err != nil {
			return "", err
		}
		switch entry := fmt.Sprintf("\n\nComment by %s:\n\n%s", comment.User.Login, strings.TrimSpace(comment.Body)); {
		case author != writes:
			strangers = true
		case len(entry)+len(text) > commentsBudget:
			long = true
		default:
			text = entry + text
		}
	}
	if strangers {
		r.remark(strconv.Itoa(is.Number), "comments by people without write access are left out")
	}
	if long {
		r.remark(strconv.Itoa(is.Number), fmt.Sprintf("only the newest comments that fit in %d KB are taken", commentsBudget>>10))
	}
	return text, nil
}

// blockers are the open issues that block this one: a number, or an address if it is in another repository.
func (r *reading) blockers(ctx context.Context, is issue) (ids []string, err error) {
	if r.noDependencies || is.Dependencies != nil && is.Dependencies.BlockedBy == 0 {
		return nil, nil
	}
	blockers, err := list[issue](ctx, r.Client, r.at("/issues/%d/dependencies/blocked_by", is.Number), nil)
	if r.noDependencies = is.Dependencies == nil && hasStatus(err, http.StatusNotFound); r.noDependencies {
		return nil, nil
	}
	for _, b := range blockers {
		switch {
		case b.State == "closed":
		case b.RepositoryURL == is.RepositoryURL:
			ids = append(ids, strconv.Itoa(b.Number))
		default:
			ids = append(ids, b.HTMLURL)
		}
	}
	return ids, err
}

// holdBlocked leaves out each task that needs work which this run neither has nor will do.
func (r *reading) holdBlocked() {
	available := map[string]bool{}
	for _, t := range r.tasks {
		n, _ := strconv.Atoi(t.ID) // it was made from a number
		available[t.ID] = !t.Done || r.filter.Finished[n].Here
	}
	for before := -1; before != len(r.tasks); {
		before = len(r.tasks)
		r.tasks = slices.DeleteFunc(r.tasks, func(t plan.Task) bool {
			i := slices.IndexFunc(t.DependsOn, func(id string) bool { return !available[id] })
			if i < 0 {
				return false
			}
			blocker := t.DependsOn[i]
			if !strings.Contains(blocker, "/") {
				blocker = "#" + blocker
			}
			available[t.ID] = false
			r.remark(t.ID, "left out while blocked by "+blocker+", whose work this run does not have")
			return true
		})
	}
}
