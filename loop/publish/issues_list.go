package publish

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"ralph/loop/tracker"
	"ralph/plan"
	"ralph/plan/github"
)

var closesLine = regexp.MustCompile(`(?m)^Closes #(\d+)\r?$`)

// List reads the plan from GitHub. An open issue is done if its work waits for a
// push, or in a pull request that Ralph opened from any machine. It writes nothing.
func (t issueTracker) List(ctx context.Context) (*plan.Plan, error) {
	o := t.options
	o.announceWaits()
	m, err := loadMemory(o.Memory)
	if err != nil {
		return nil, err
	}
	pulls, err := o.GitHub.Pulls(ctx)
	// A token for issues alone sees no pull requests, and a missing repository is better told by Plan.
	if err != nil && !github.Refused(err) {
		return nil, err
	}
	status, err := o.Repo.Status()
	if err != nil {
		return nil, err
	}
	search := finishedWorkSearch{options: o, memory: m, head: status.Head, found: map[int]github.Work{}}
	for _, pull := range pulls {
		search.addPull(pull)
	}
	for id, r := range m.Tasks[t.Name()] {
		// The id was made from a number.
		number, _ := strconv.Atoi(id)
		search.addRecorded(number, r)
	}
	filter := o.Filter()
	filter.Finished = search.found
	return o.GitHub.Plan(ctx, filter)
}

// finishedWorkSearch finds the issues that are still open although their work is done.
type finishedWorkSearch struct {
	options Options
	memory  *memory
	// head is the commit that is checked out.
	head  string
	found map[int]github.Work
}

func (s finishedWorkSearch) contains(tip, commit string) bool {
	return tip != "" && commit != "" && s.options.Repo.IsAncestor(commit, tip)
}

func (s finishedWorkSearch) addPull(pull github.Pull) {
	recorded := s.memory.Tasks[s.options.GitHub.Name()]
	for _, number := range closedBy(pull.Body) {
		// After a rollback the pull request may lag behind, and then the memory knows better.
		r := recorded[strconv.Itoa(number)]
		if r != nil && r.Outcome != tracker.Done && s.memory.Runs[r.Run].Name == pull.Head.Ref {
			continue
		}
		s.found[number] = github.Work{
			Where: fmt.Sprintf("in pull request #%d", pull.Number),
			Here:  s.contains(s.head, pull.Head.SHA),
		}
	}
}

// addRecorded adds an issue that a run here has finished, if that work still exists.
func (s finishedWorkSearch) addRecorded(number int, r *record) {
	// One that Ralph closed and that is open again was reopened by a person, who wants more.
	if r.Outcome != tracker.Done || r.Closed == tracker.Yes {
		return
	}
	b := s.memory.Runs[r.Run]
	tip := s.options.Repo.Tip(b.Name)
	inHead := s.contains(s.head, r.Commit)
	isUncommitted := r.Commit == "" && tip != ""
	if !inHead && !isUncommitted && !s.contains(tip, r.Commit) {
		return
	}
	work, inPull := s.found[number]
	if !inPull {
		work.Where = "on the branch " + b.Name
		work.Delivered = r.Pushed && b.Pull.Head == b.Pushed && !b.Fork
	}
	// The same plan goes on on its own branch, wherever HEAD is now.
	work.Here = inHead || r.Plan == s.options.planKey()
	s.found[number] = work
}

// closedBy lists the issues that the receipt in a pull request's body has as finished.
func closedBy(body string) []int {
	var numbers []int
	_, text, _ := strings.Cut(body, receiptStart)
	text, _, _ = strings.Cut(text, receiptEnd)
	for _, match := range closesLine.FindAllStringSubmatch(text, -1) {
		if n, err := strconv.Atoi(match[1]); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
