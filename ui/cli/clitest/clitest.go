// Package clitest is what the tests of Ralph's commands share, whether they call cli.Main or start the binary:
// a user who types command lines. It builds on loop/looptest. Only tests import it.
package clitest

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/plan"
	"ralph/plan/github/githubtest"
)

// Patience is how long anything is waited for. No test depends on being quick.
const Patience = 2 * time.Minute

// Result is how a command ended.
type Result struct {
	Args     []string
	Code     int
	Out, Err string
}

// User types command lines in a world. Its methods fail the test on an error.
type User struct {
	*looptest.World
	// Run runs one command line to its end.
	Run func(args ...string) Result
}

// Expect fails the test unless a command ended with the code, and returns all that it printed.
func (u *User) Expect(code int, result Result) string {
	u.Helper()
	output := result.Out + result.Err
	if result.Code != code || strings.Contains(output, "DATA RACE") {
		u.Fatalf("ralph %s: exit %d, want %d\n%s", strings.Join(result.Args, " "), result.Code, code, output)
	}
	return output
}

// Ralph runs a command that has to end with the code, and returns all that it printed.
func (u *User) Ralph(code int, args ...string) string {
	u.Helper()
	return u.Expect(code, u.Run(args...))
}

// Report is the contract of `status --json` and `--dry-run --json`, written out apart from the code that prints it.
type Report struct {
	Branch, Format, State string
	Tokens                struct{ Input, Cached, Output int }
	Tasks                 []struct {
		ID, Title, Status, Body string
		Unverified              bool
	}
	Checkpoints, Undone []struct{ Commit, Subject string }
}

// Report runs a command that has to succeed and print one report.
func (u *User) Report(args ...string) Report {
	u.Helper()
	result := u.Run(args...)
	u.Expect(0, result)
	var report Report
	u.Must(json.Unmarshal([]byte(result.Out), &report))
	return report
}

// Status is the report on the last run.
func (u *User) Status() Report {
	u.Helper()
	return u.Report("status", "--json")
}

// Statuses are those of the last run's tasks, with spaces between.
func (u *User) Statuses() string {
	u.Helper()
	var statuses []string
	for _, task := range u.Status().Tasks {
		statuses = append(statuses, task.Status)
	}
	return strings.Join(statuses, " ")
}

// Await waits until something has happened.
func (u *User) Await(what string, happened func() bool) {
	u.Helper()
	deadline := time.Now().Add(Patience)
	for !happened() {
		if time.Now().After(deadline) {
			u.Fatalf("waited in vain for %s", what)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// AwaitFile waits until a file is there.
func (u *User) AwaitFile(name string) {
	u.Helper()
	u.Await(name, func() bool { return u.Read(name) != looptest.Absent })
}

// Planner makes every session of the planner go through these turns.
func (u *User) Planner(turns ...rehearsal.Reply) {
	u.Cast(event.Planner, func(r rehearsal.Request) rehearsal.Reply { return r.Play(turns...) })
}

// GitHub gives the repository a GitHub with these issues, each labelled ralph, and returns the environment that leads there.
func (u *User) GitHub(titles ...string) (*githubtest.Server, []string) {
	hub := githubtest.New(u.TB)
	hub.Host(u.Root)
	for _, title := range titles {
		hub.Add(githubtest.Issue{Title: title, Labels: []string{"ralph"}})
	}
	return hub, append(hub.Env(), "RALPH_GITHUB_REPO="+githubtest.Repo)
}

// Standing is an issue in short: open or closed, its labels, and how many comments it has.
func Standing(hub *githubtest.Server, number int) string {
	issue := hub.Issue(number)
	state := "open"
	if issue.Closed {
		state = "closed"
	}
	return fmt.Sprintf("%s %v %d", state, issue.Labels, len(issue.Comments))
}

// RunPlan is the command line that runs PLAN.md, with more flags.
func RunPlan(flags ...string) []string { return append([]string{"run", "--file", "PLAN.md"}, flags...) }

// Drafted is a sound plan of these tasks.
func Drafted(titles ...string) plan.Draft {
	draft := plan.Draft{ProjectName: "Shop", BranchName: "ralph/shop"}
	for i, title := range titles {
		draft.UserStories = append(draft.UserStories, plan.Story{
			ID: fmt.Sprintf("US-%03d", i+1), Title: title, Description: "Build it.",
			AcceptanceCriteria: []string{looptest.FileOf(title) + " exists"}, Priority: i + 1,
		})
	}
	return draft
}

// Submit hands in a plan of these tasks.
func Submit(titles ...string) rehearsal.Reply {
	return rehearsal.Use("submit_plan", Drafted(titles...))
}

// ThreeQuestions is a planner's interview.
var ThreeQuestions = rehearsal.Use("ask_questions", map[string][]event.Inquiry{"questions": {
	{Question: "Which store?", Options: []string{"SQLite", "Files"}},
	{Question: "Which users?", Options: []string{"Staff", "Guests", "Everybody"}},
	{Question: "Which look?", Options: []string{"Plain", "Bright"}},
}})
