package publish

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/event"
	gh "ralph/plan/github/githubtest"
)

const work = "ralph/work"

// story is a run told by its events, with real commits, a bare remote and a GitHub that has two issues.
type story struct {
	t     *testing.T
	hub   *gh.Server
	bare  string
	o     Options
	p     *Publisher
	state event.State
}

func autoPush(s *config.Settings) { s.AutoPush = true }
func byPull(s *config.Settings)   { s.PR = true }

func begin(t *testing.T, settings ...func(*config.Settings)) *story {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	s := &story{t: t, hub: gh.New(t)}
	s.hub.Setenv()
	s.hub.Add(gh.Issue{Title: "First"})
	s.hub.Add(gh.Issue{Title: "Second"})
	s.o = Options{Repo: &gitops.Repo{Root: t.TempDir()}, Settings: config.Defaults(), Emit: s.state.Apply}
	s.git("init", "--quiet", "--initial-branch", gh.DefaultBranch)
	s.commit("Start")
	s.bare = s.hub.Host(s.o.Repo.Root)
	s.git("switch", "--quiet", "--create", work)

	var err error
	s.o.Repo, err = gitops.Open(s.o.Repo.Root)
	succeed(t, err)
	t.Cleanup(s.o.Repo.Close)
	s.o.Memory = filepath.Join(s.o.Repo.GitDir, "ralph", "published.json")
	s.o.Settings.GithubRepo = gh.Repo
	for _, set := range settings {
		set(&s.o.Settings)
	}
	s.open("run-1")
	return s
}

// open starts a run, or resumes it, as a new process does.
func (s *story) open(run string) {
	s.t.Helper()
	var err error
	s.o.GitHub, err = Connect(s.o.Repo, s.o.Settings)
	succeed(s.t, err)
	s.p, err = New(s.o)
	succeed(s.t, err)
	if run != s.state.Run.Run {
		s.state = event.State{}
	}
	s.apply("", event.RunStarted{
		Run: run, Branch: s.git("branch", "--show-current"), Base: s.git("rev-parse", "HEAD"), BaseBranch: gh.DefaultBranch,
		Plan: "issues", Format: "github", NoCommit: !s.o.Settings.AutoCommit,
	})
	p, err := Issues(s.t.Context(), s.o)
	succeed(s.t, err)
	var specs []event.TaskSpec
	for _, t := range p.Tasks {
		specs = append(specs, event.TaskSpec{ID: t.ID, Title: t.Title, Marked: t.Done})
	}
	s.apply("", event.PlanLoaded{Tasks: specs})
	if s.state.Current == 0 {
		s.checkpoint(event.AtStart, "")
	}
}

func (s *story) git(args ...string) string {
	s.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", s.o.Repo.Root, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *story) commit(subject string) string {
	s.git("commit", "--quiet", "--allow-empty", "--message", subject)
	return s.git("rev-parse", "HEAD")
}

func (s *story) apply(task string, bodies ...event.Body) {
	for _, body := range bodies {
		s.state.Apply(event.Event{Time: time.Now(), Task: task, Body: body})
	}
}

func (s *story) checkpoint(kind event.CheckpointKind, task string) {
	head := s.git("rev-parse", "HEAD")
	c := s.state.Place(event.Checkpoint{Kind: kind, Task: task, Commit: head, Head: head, Tip: head}, time.Now())
	s.apply(task, event.Checkpointed{Checkpoint: c})
}

func (s *story) start(task string) {
	s.apply(task, event.TaskStarted{Attempt: 1}, event.IterationStarted{Iteration: 1})
}

func (s *story) finish(task, summary string) {
	s.start(task)
	s.apply(task, event.Claimed{Summary: summary})
	if s.o.Settings.AutoCommit {
		s.commit(fmt.Sprint("Finish ", task, " at ", len(s.state.Checkpoints)))
	}
	s.checkpoint(event.AtTask, task)
	s.apply(task, event.TaskEnded{Status: event.Done})
}

func (s *story) end(exit event.Exit) { s.apply("", event.RunEnded{Exit: exit, Reason: "the end"}) }

// rollBack goes to a checkpoint by a new commit, as Ralph does once the old ones are pushed.
func (s *story) rollBack(to int) {
	s.apply("", event.RolledBack{To: to, Head: s.commit("Roll back")})
}

// sync also holds that a second Sync has nothing to send.
func (s *story) sync() {
	s.t.Helper()
	succeed(s.t, s.p.Sync(s.t.Context(), &s.state))
	s.hub.Requests()
	succeed(s.t, s.p.Sync(s.t.Context(), &s.state))
	equal(s.t, s.hub.Requests(), nil)
}

func (s *story) syncFails(parts ...string) {
	s.t.Helper()
	contains(s.t, fmt.Sprint(s.p.Sync(s.t.Context(), &s.state)), parts...)
}

// issue holds that an issue is closed or not, has no label, and has one comment, with these words.
func (s *story) issue(n int, closed bool, words ...string) {
	s.t.Helper()
	is := s.hub.Issue(n)
	if is.Closed != closed || len(is.Labels) > 0 || len(is.Comments) != 1 {
		s.t.Fatalf("#%d: closed %v (want %v), labels %v, comments %v", n, is.Closed, closed, is.Labels, is.Comments)
	}
	contains(s.t, is.Comments[0].Body, words...)
}

func (s *story) pull() gh.Issue {
	s.t.Helper()
	pulls := s.hub.Pulls()
	equal(s.t, len(pulls), 1)
	return pulls[0]
}

// toDo lists the issues that a new run would work on.
func (s *story) toDo() (ids []string) {
	s.t.Helper()
	s.hub.Requests()
	p, err := Issues(s.t.Context(), s.o)
	succeed(s.t, err)
	equal(s.t, s.hub.Writes(), nil)
	for _, t := range p.Tasks {
		if t.Open() {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.2000q", part, text)
		}
	}
}
