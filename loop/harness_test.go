package loop_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/agent/agenttest"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

func TestMain(m *testing.M) { looptest.Main(m) }

// These are the words that the scenarios are told in.
type (
	files   = looptest.Files
	request = rehearsal.Request
	reply   = rehearsal.Reply
)

const (
	absent     = looptest.Absent
	credential = looptest.Credential
)

var (
	shell     = rehearsal.Shell
	finish    = rehearsal.Finish
	judge     = rehearsal.Judge
	say       = looptest.Say
	giveUp    = looptest.GiveUp
	script    = looptest.Script
	costing   = looptest.Costing
	hang      = looptest.Hang
	diligent  = looptest.Diligent
	checklist = looptest.Checklist
	numbered  = looptest.Numbered
)

func equal[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	looptest.Equal(tb, got, want)
}

// world is a user whose Ralph runs in the test's own process, with a scripted agent and real git.
type world struct {
	*looptest.World
	source journal.Source
	// inPlace adds --in-place to every command.
	inPlace bool
	// adjust changes what no flag of the settings does.
	adjust func(*loop.Options)
	// failGit is gitops.Repo.Intercept.
	failGit func(args []string) error
}

// scenario plays a story beside other tests, in a repository with these files on main. Its clock is
// synctest's: time passes only when all of Ralph is waiting for it, and then at once.
func scenario(t *testing.T, committed files, story func(*world)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { story(newWorld(t, committed)) })
}

// scenarioInPlace is scenario for a user whose agent works in their checkout.
func scenarioInPlace(t *testing.T, committed files, story func(*world)) {
	t.Helper()
	scenario(t, committed, func(w *world) {
		w.inPlace = true
		story(w)
	})
}

// scenarioBothWays plays a story that has to hold wherever the agent works.
func scenarioBothWays(t *testing.T, committed files, story func(*world)) {
	t.Helper()
	t.Parallel()
	t.Run("in a workspace", func(t *testing.T) { scenario(t, committed, story) })
	t.Run("in place", func(t *testing.T) { scenarioInPlace(t, committed, story) })
}

func newWorld(tb testing.TB, committed files) *world {
	tb.Helper()
	return &world{World: looptest.NewWorld(tb, committed, nil), source: journal.Source{Paths: []string{"PLAN.md"}}}
}

// plan is a repository that has only a checklist of these tasks.
func plan(tasks ...string) files { return files{"PLAN.md": checklist(tasks...)} }

func (w *world) openRepo() *gitops.Repo {
	w.Helper()
	repo, err := gitops.Open(w.Dir)
	w.Must(err)
	w.Cleanup(repo.Close)
	return repo
}

// options are those of a command line with these flags: the settings', --yes and --redo.
func (w *world) options(flags []string) loop.Options {
	w.Helper()
	o := loop.Options{Repo: w.openRepo(), Source: w.source, ProcessTag: "RALPH_PROCESS_TAG=" + rand.Text()}
	o.Repo.Intercept = w.failGit
	if dir, _ := o.Repo.Rel(w.Dir); dir != "." {
		o.Dir = dir
	}
	set := pflag.NewFlagSet("run", pflag.ContinueOnError)
	config.AddFlags(set)
	set.BoolVar(&o.Yes, "yes", false, "")
	set.BoolVar(&o.Redo, "redo", false, "")
	w.Must(set.Parse(flags))
	if w.inPlace {
		w.Must(set.Set("in-place", "true"))
	}
	settings, err := config.Load(o.Repo.Root, set)
	w.Must(err)
	o.Settings = settings
	o.Agent = func(context.Context, *config.Settings) (agent.Agent, error) {
		return &agenttest.Agent{Script: w.Answer, Account: w.Account}, nil
	}
	if w.adjust != nil {
		w.adjust(&o)
	}
	return o
}

// run runs the plan unattended to its end, which has to have that exit code. It returns all that Ralph said.
func (w *world) run(exit event.Exit, flags ...string) string {
	w.Helper()
	got, said := w.runToEnd(flags...)
	if got != exit {
		w.Fatalf("exit %d, want %d\n%s", got, exit, said)
	}
	return said
}

func (w *world) runToEnd(flags ...string) (event.Exit, string) {
	w.Helper()
	run, err := loop.Start(w.Context(), w.options(flags))
	if _, finished := errors.AsType[*loop.Finished](err); finished {
		return event.ExitDone, "Nothing to do: " + err.Error()
	}
	if err != nil {
		return event.ExitSetup, err.Error()
	}
	s := w.follow(run, true)
	<-s.closed
	return run.State().End.Exit, s.said()
}

// watch starts a run that a person attends, and returns once it waits for them or for the clock.
// They have seen the project's checks before.
func (w *world) watch(flags ...string) *session {
	w.Helper()
	w.Write(files{".git/ralph/checks-offered": ""})
	return w.watchFirstRun(flags...)
}

// watchFirstRun is watch for a person who may not have seen the project's checks yet.
func (w *world) watchFirstRun(flags ...string) *session {
	w.Helper()
	o := w.options(flags)
	o.Confirm = func(context.Context, string, string) (bool, error) { return true, nil }
	run, err := loop.Start(w.Context(), o)
	w.Must(err)
	s := w.follow(run, false)
	synctest.Wait()
	return s
}

// session is a run whose events are being read.
type session struct {
	*loop.Run
	closed chan struct{}

	mu     sync.Mutex
	events []event.Event
}

func (w *world) follow(run *loop.Run, stopAtEnd bool) *session {
	s := &session{Run: run, closed: make(chan struct{})}
	go func() {
		defer close(s.closed)
		for batch := range run.Events() {
			s.mu.Lock()
			s.events = append(s.events, batch...)
			s.mu.Unlock()
			for _, e := range batch {
				if _, ended := e.Body.(event.RunEnded); ended && stopAtEnd {
					run.Send(event.Stop{})
				}
			}
		}
	}()
	w.Cleanup(s.stop)
	return s
}

// do gives commands in one burst, and returns once the run waits again.
func (s *session) do(commands ...event.Command) {
	for _, command := range commands {
		s.Send(command)
	}
	synctest.Wait()
}

func (s *session) stop() {
	s.Send(event.Stop{})
	<-s.closed
}

// answer answers the one open question.
func (s *session) answer(choice int) {
	s.do(event.Answer{ID: s.State().Questions[0].ID, Choice: choice})
}

func (s *session) task(id string) event.Task {
	state := s.State()
	return *state.Task(id)
}

// said is every event so far, one a line.
func (s *session) said() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var text strings.Builder
	for _, e := range s.events {
		fmt.Fprintf(&text, "%s %s %+v\n", e.Task, e.Body.Type(), e.Body)
	}
	return text.String()
}

// state is that of the last run, as it is stored.
func (w *world) state() *event.State {
	w.Helper()
	return new(w.lastRun().State)
}

func (w *world) lastRun() loop.Found {
	w.Helper()
	found, err := loop.Find(w.openRepo(), "")
	w.Must(err)
	return found
}

// approve gives a task of the stored run its yes, and returns once the run has ended again.
func (w *world) approve(task string, flags ...string) (event.Exit, string) {
	w.Helper()
	found := w.lastRun()
	run, err := loop.Open(w.options(flags), found.Run)
	w.Must(err)
	s := w.follow(run, false)
	w.Must(run.Do(event.Approve{Task: task, Tree: found.State.Task(task).Tree}))
	run.SetWatched(false)
	<-s.closed
	return run.State().End.Exit, s.said()
}

// statuses are the tasks' own, with spaces between.
func (w *world) statuses() string {
	w.Helper()
	var statuses []string
	for _, t := range w.state().Tasks {
		statuses = append(statuses, string(t.Status))
	}
	return strings.Join(statuses, " ")
}

// rewind gives the stored run a rollback or an undo, and returns all that Ralph said.
func (w *world) rewind(command event.Command, flags ...string) string {
	w.Helper()
	run, err := loop.Open(w.options(flags), w.lastRun().Run)
	w.Must(err)
	s := w.follow(run, false)
	run.Send(command)
	s.stop()
	return s.said()
}

// rollBack goes so many checkpoints back, which has to work.
func (w *world) rollBack(steps int, flags ...string) string {
	w.Helper()
	return w.rollBackTo(w.state().Back(steps).N, flags...)
}

func (w *world) rollBackTo(n int, flags ...string) string {
	w.Helper()
	said := w.rewind(event.Rollback{To: n}, flags...)
	w.Has(said, "rolled_back")
	return said
}

func (w *world) undo() {
	w.Helper()
	w.Has(w.rewind(event.Undo{}), "rolled_back")
}

// kept is all that Ralph keeps for good: the descriptions, and the text of every file.
func (w *world) kept() string {
	w.Helper()
	listed, err := gitops.ShelfOf(w.openRepo()).List()
	w.Must(err)
	var text strings.Builder
	for _, each := range listed {
		text.WriteString(each.What + "\n")
		if each.Path != "" {
			text.WriteString(w.Exec("grep", "-r", "", each.Path) + "\n")
		} else {
			text.WriteString(w.Git("grep", "-h", "", each.Name) + "\n")
		}
	}
	return text.String()
}
