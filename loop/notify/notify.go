// Package notify tells those outside the run what has happened in it: the user's hooks, the remote and GitHub.
// None of them holds up a task. It imports config, loop/check, loop/event, loop/publish, loop/proc and loop/recorder.
package notify

import (
	"context"
	"sync/atomic"

	"ralph/config"
	"ralph/loop/event"
	"ralph/loop/publish"
	"ralph/loop/recorder"
)

// Notifier is safe for concurrent use.
type Notifier struct {
	hooks     hooks
	recorder  *recorder.Recorder
	publisher atomic.Pointer[publish.Publisher] // nil if the run publishes nothing

	hookQueue, publishQueue queue
}

// New returns a notifier that runs the hooks in dir, with that environment.
func New(commands config.Hooks, dir string, env []string, rec *recorder.Recorder) *Notifier {
	return &Notifier{hooks: hooks{commands: commands, dir: dir, env: env}, recorder: rec}
}

// Connect sets where the run is published from now on, and reports whether the options call for any publishing.
func (n *Notifier) Connect(options publish.Options) (bool, error) {
	n.publishQueue.wait()
	options.Emit = func(e event.Event) { n.recorder.Emit(e.Task, e.Body) }
	publisher, err := publish.New(options)
	n.publisher.Store(publisher)
	return publisher != nil, err
}

// OnEvent is a listener for the recorder. It only queues what is to be done.
func (n *Notifier) OnEvent(e event.Event, backdated bool) {
	if command := n.hooks.commandFor(e.Body); command != "" && !backdated {
		n.hookQueue.add(func() {
			if err := n.hooks.run(command, e); err != nil {
				n.recorder.Warn("", "The hook `"+command+"` failed "+err.Error())
			}
		})
	}
	if publisher := n.publisher.Load(); publisher != nil && changesWhatIsPublished(e.Body) {
		n.publishQueue.add(func() { n.publish(publisher) })
	}
}

func changesWhatIsPublished(body event.Body) bool {
	switch body.(type) {
	case event.RunStarted, event.RunEnded, event.TaskStarted, event.TaskEnded, event.RolledBack, event.TakeBackEnded:
		return true
	}
	return false
}

func (n *Notifier) publish(publisher *publish.Publisher) {
	state := n.recorder.State()
	// It goes on after an interrupt, to take labels off. Each push and each request has a time limit of its own.
	err := publisher.Sync(context.Background(), &state)
	if err != nil && n.recorder.FirstTime(err.Error()) {
		n.recorder.Warn("", "Not published yet; Ralph tries again after each task and at the next start: "+err.Error())
	}
}

// PublishNow makes the remote and GitHub true to a state, if anything is published at all.
func (n *Notifier) PublishNow(ctx context.Context, state *event.State) error {
	if publisher := n.publisher.Load(); publisher != nil {
		return publisher.Sync(ctx, state)
	}
	return nil
}

// Wait returns once all that has been queued is done.
func (n *Notifier) Wait() {
	n.hookQueue.wait()
	n.publishQueue.wait()
}
