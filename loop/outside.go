package loop

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"ralph/loop/agent/copilot"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/proc"
	"ralph/loop/publish"
)

// outside is who else hears of the run: the user's hooks, the remote and GitHub. None of them holds up a task.
type outside struct {
	options   publish.Options
	publisher *publish.Publisher
	hooks     queue
	syncs     queue
}

// queue runs functions one after another, in the background.
type queue struct {
	mu   sync.Mutex
	last chan struct{}
}

func (q *queue) add(do func()) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	before, done := q.last, make(chan struct{})
	q.last = done
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		do()
	}()
	return done
}

func (q *queue) wait() { <-q.add(func() {}) }

const hookTimeout = time.Minute

func publishing(o Options, source journal.Source, connect bool) (p publish.Options, err error) {
	p = publish.Options{Repo: o.Repo, Settings: o.Settings, Memory: Store(o.Repo).File("published.json")}
	if issues := source.GitHub; issues != nil {
		s := &p.Settings
		s.GithubRepo, s.GithubLabel, s.GithubMilestone, s.GithubAssignee, p.Issues = issues.Repo, issues.Label, issues.Milestone, issues.Assignee, issues.Numbers
	}
	if connect {
		p.GitHub, err = publish.Connect(o.Repo, p.Settings)
	}
	return p, err
}

// connect finds the remote and GitHub, if the run needs them.
func (r *Run) connect() error {
	r.outside.syncs.wait()
	o, err := publishing(r.options, r.options.Source, r.options.Source.GitHub != nil || r.settings.PR)
	if err != nil {
		return err
	}
	if o.GitHub != nil {
		r.secrets.Add(o.GitHub.Token())
	}
	o.Emit = func(e event.Event) { r.emit(e.Task, e.Body) }
	r.outside.options = o
	r.outside.publisher, err = publish.New(o)
	return err
}

// notice passes an event on to those outside. It runs inside the recorder.
func (r *Run) notice(e event.Event) {
	hooks, hook, news := r.settings.Hooks, "", true
	switch body := e.Body.(type) {
	case event.RunStarted:
		hook = hooks.RunStart
	case event.RunEnded:
		hook = hooks.RunEnd
	case event.TaskEnded:
		hook = map[event.Status]string{event.Done: hooks.TaskDone, event.Failed: hooks.TaskFailed}[body.Status]
	case event.TaskStarted, event.RolledBack:
	case event.Held, event.Asked:
		hook, news = hooks.Waiting, false
	case event.PhaseChanged:
		if news = false; body.Phase == event.PhaseApproval {
			hook = hooks.Waiting
		}
	default:
		return
	}
	if hook != "" && r.clock.IsZero() {
		r.outside.hooks.add(func() { r.runHook(hook, e) })
	}
	if publisher := r.outside.publisher; news && publisher != nil {
		r.outside.syncs.add(func() { r.publish(publisher) })
	}
}

func (r *Run) runHook(command string, e event.Event) {
	ctx, cancel := context.WithTimeout(context.Background(), hookTimeout)
	defer cancel()
	line, err := e.MarshalJSON()
	var output bytes.Buffer
	cmd := proc.Shell(ctx, command)
	cmd.Dir, cmd.Env = r.repo.Root, proc.Environ(copilot.Credentials)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(line, '\n')), &output, &output
	if err = cmp.Or(err, proc.Run(cmd)); err != nil {
		r.warn("", fmt.Sprintf("The hook `%s` failed (%v). %s", command, cmp.Or(ctx.Err(), err), check.Trim(output.String())))
	}
}

func (r *Run) publish(publisher *publish.Publisher) {
	s := r.State()
	// It goes on after an interrupt, to take labels off. Each push and request has a limit of its own.
	if err := publisher.Sync(context.Background(), &s); err != nil && r.first(err.Error()) {
		r.warn("", "Not published yet; Ralph tries again after each task and at the next start: "+err.Error())
	}
}
