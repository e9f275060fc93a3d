package publish

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/event"
	"ralph/plan/github"
	gh "ralph/plan/github/githubtest"
)

const workBranch = "ralph/work"

// scenario is a run told by its events, with real commits, a bare remote and a GitHub that has two issues.
type scenario struct {
	t         *testing.T
	hub       *gh.Server
	bare      string
	options   Options
	publisher *Publisher
	// now moves only with the scenario's own events. By the real clock, the time
	// in the receipt could change between two Syncs.
	now time.Time
	// head is the commit that is checked out, as of the last commit or start of a run.
	head  string
	state event.State
}

func autoPush(s *config.Settings) { s.AutoPush = true }
func byPull(s *config.Settings)   { s.PR = true }

// gitConfig spares git the work that only a repository which lasts has use for.
const gitConfig = `
[user]
name = Test
email = test@example.com
[core]
fsync = none
[maintenance]
auto = false
[receive]
autogc = false
`

// TestMain hides the user's own git settings, and seeds the property tests unless a seed is given.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "publish")
	must(err)
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "gitconfig")
	must(os.WriteFile(path, []byte(gitConfig), 0o600))
	must(os.Setenv("GIT_CONFIG_GLOBAL", path))
	must(os.Setenv("GIT_CONFIG_NOSYSTEM", "1"))
	must(flag.Set("rapid.seed", "1"))
	m.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// environment is held while a test connects, which is the only time that GitHub's variables are read.
var environment sync.Mutex

// connect returns a client of the scenario's own GitHub, whatever other tests run meanwhile.
func (s *scenario) connect() (*github.Client, error) {
	environment.Lock()
	defer environment.Unlock()
	for _, variable := range s.hub.Env() {
		name, value, _ := strings.Cut(variable, "=")
		must(os.Setenv(name, value))
	}
	return Connect(s.options.Repo, s.options.Settings)
}

// newScenario makes the repository and its GitHub, and starts a run with the settings changed as given.
func newScenario(t *testing.T, settings ...func(*config.Settings)) *scenario {
	t.Helper()
	s := &scenario{t: t, hub: gh.New(t), now: time.Date(2026, 3, 14, 12, 0, 0, 0, time.UTC)}
	s.hub.Add(gh.Issue{Title: "First"})
	s.hub.Add(gh.Issue{Title: "Second"})
	s.options = Options{Repo: &gitops.Repo{Root: t.TempDir()}, Settings: config.Defaults(), Emit: s.emit}
	s.git("init", "--quiet", "--initial-branch", gh.DefaultBranch)
	s.commit("Start")
	s.bare = s.hub.Host(s.options.Repo.Root)
	s.git("switch", "--quiet", "--create", workBranch)

	var err error
	s.options.Repo, err = gitops.Open(s.options.Repo.Root)
	succeed(t, err)
	t.Cleanup(s.options.Repo.Close)
	s.options.Memory = filepath.Join(s.options.Repo.GitDir, "ralph", "published.json")
	s.options.Settings.GithubRepo = gh.Repo
	for _, set := range settings {
		set(&s.options.Settings)
	}
	s.openRun("run-1")
	return s
}

// openRun starts a run, or resumes it, as a new process does.
func (s *scenario) openRun(run string) {
	s.t.Helper()
	var err error
	s.options.GitHub, err = s.connect()
	succeed(s.t, err)
	s.publisher, err = New(s.options)
	succeed(s.t, err)
	s.head = s.git("rev-parse", "HEAD")
	if run != s.state.Run.Run {
		s.state = event.State{}
	}
	s.apply("", event.RunStarted{
		Run: run, Branch: s.git("branch", "--show-current"), Base: s.head, BaseBranch: gh.DefaultBranch,
		Plan: "issues", Format: "github", NoCommit: !s.options.Settings.AutoCommit,
	})
	p, err := List(s.t.Context(), s.options)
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

func (s *scenario) git(args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = s.options.Repo.Root
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *scenario) commit(subject string) string {
	s.git("commit", "--quiet", "--allow-empty", "--message", subject)
	s.head = s.git("rev-parse", "HEAD")
	return s.head
}

func (s *scenario) emit(e event.Event) {
	e.Time = s.now
	s.state.Apply(e)
}

func (s *scenario) apply(task string, bodies ...event.Body) {
	for _, body := range bodies {
		s.now = s.now.Add(time.Second)
		s.emit(event.Event{Task: task, Body: body})
	}
}

func (s *scenario) checkpoint(kind event.CheckpointKind, task string) {
	c := s.state.Place(event.Checkpoint{Kind: kind, Task: task, Commit: s.head, Head: s.head, Tip: s.head}, s.now)
	s.apply(task, event.Checkpointed{Checkpoint: c})
}

func (s *scenario) start(task string) {
	s.apply(task, event.TaskStarted{Attempt: 1}, event.IterationStarted{Iteration: 1})
}

func (s *scenario) finish(task, summary string) {
	s.start(task)
	s.apply(task, event.Claimed{Summary: summary})
	if s.options.Settings.AutoCommit {
		s.commit(fmt.Sprint("Finish ", task, " at ", len(s.state.Checkpoints)))
	}
	s.checkpoint(event.AtTask, task)
	s.apply(task, event.TaskEnded{Status: event.Done})
}

func (s *scenario) end(exit event.Exit) { s.apply("", event.RunEnded{Exit: exit, Reason: "the end"}) }

// rollBack goes to a checkpoint by a new commit, as Ralph does once the old ones are pushed.
func (s *scenario) rollBack(to int) {
	s.apply("", event.RolledBack{To: to, Head: s.commit("Roll back")})
}

// sync publishes, and fails if a second Sync then has anything to send.
func (s *scenario) sync() {
	s.t.Helper()
	succeed(s.t, s.publisher.Sync(s.t.Context(), &s.state))
	s.hub.Requests()
	succeed(s.t, s.publisher.Sync(s.t.Context(), &s.state))
	equal(s.t, s.hub.Requests(), nil)
}

func (s *scenario) syncFails(parts ...string) {
	s.t.Helper()
	contains(s.t, fmt.Sprint(s.publisher.Sync(s.t.Context(), &s.state)), parts...)
}

// checkIssue fails unless an issue is closed or not, has no label, and has one comment, with these words.
func (s *scenario) checkIssue(n int, closed bool, words ...string) {
	s.t.Helper()
	is := s.hub.Issue(n)
	if is.Closed != closed || len(is.Labels) > 0 || len(is.Comments) != 1 {
		s.t.Fatalf("#%d: closed %v (want %v), labels %v, comments %v", n, is.Closed, closed, is.Labels, is.Comments)
	}
	contains(s.t, is.Comments[0].Body, words...)
}

func (s *scenario) pull() gh.Issue {
	s.t.Helper()
	pulls := s.hub.Pulls()
	equal(s.t, len(pulls), 1)
	return pulls[0]
}

// openIssues lists the issues that a new run would work on.
func (s *scenario) openIssues() []string {
	s.t.Helper()
	s.hub.Requests()
	p, err := List(s.t.Context(), s.options)
	succeed(s.t, err)
	equal(s.t, s.hub.Writes(), nil)
	var ids []string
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
