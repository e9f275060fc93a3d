package control

import (
	"context"
	"errors"
	"net/rpc"
	"sync"
	"sync/atomic"
	"time"

	"ralph/loop/event"
	"ralph/loop/mailbox"
)

// ErrLost says that a run's process does not answer, or has gone without closing the run.
var ErrLost = errors.New("the run's process does not answer")

// ErrSilent says that a run's process is there, and does not greet a client.
var ErrSilent = errors.New("the run's process is silent")

// greetingPatience is how long a client waits to be greeted. The system takes a connection even for a process that is suspended.
var greetingPatience = 10 * time.Second

// Client reaches a run in another process. It is safe for concurrent use.
type Client struct {
	rpc     *rpc.Client
	outbox  *mailbox.Box[event.Command]
	flushed chan struct{} // closed once the outbox is closed and empty
	closing sync.Once
	closed  chan struct{}
	events  chan []event.Event
	lost    atomic.Bool
}

// Dial connects to the socket of a run. The caller closes the client.
func Dial(ctx context.Context, socket string) (*Client, error) {
	c, err := dialUngreeted(socket)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, greetingPatience, ErrSilent)
	defer cancel()
	if _, err := call[None](ctx, c, "Greet", None{}); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func dialUngreeted(socket string) (*Client, error) {
	connection, err := rpc.Dial("unix", socket)
	if err != nil {
		return nil, ErrLost
	}
	c := &Client{
		rpc:     connection,
		outbox:  mailbox.New[event.Command](),
		flushed: make(chan struct{}),
		closed:  make(chan struct{}),
		events:  make(chan []event.Event),
	}
	go c.sendInOrder()
	return c, nil
}

// Close leaves the run, once it has the commands that were sent.
func (c *Client) Close() {
	c.closing.Do(func() {
		c.outbox.Close()
		<-c.flushed
		close(c.closed)
		_ = c.rpc.Close() // It fails only if the other end was first.
	})
}

func call[Result, Argument any](ctx context.Context, c *Client, method string, argument Argument) (Result, error) {
	var result, none Result
	pending := c.rpc.Go(serviceName+"."+method, argument, &result, nil)
	select {
	case <-pending.Done:
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
	if _, isRunsOwn := errors.AsType[rpc.ServerError](pending.Error); pending.Error != nil && !isRunsOwn {
		return none, ErrLost
	}
	return result, pending.Error
}

// Subscribe starts the events, and returns what they build on. It is called once.
func (c *Client) Subscribe(ctx context.Context, wanted Subscription) (Snapshot, error) {
	snapshot, err := call[Snapshot](ctx, c, "Subscribe", wanted)
	if err == nil {
		go c.receive()
	}
	return snapshot, err
}

// receive asks for more only when the last events have been taken, so that the server knows how far behind the reader is.
func (c *Client) receive() {
	defer close(c.events)
	for last := false; !last; {
		batch, err := call[Batch](context.Background(), c, "Next", None{})
		if err != nil {
			c.lost.Store(true)
			return
		}
		last = batch.Last
		select {
		case c.events <- batch.Events:
		case <-c.closed:
			return
		}
	}
}

// Events delivers what happens in the run, in order. It is closed with the subscription.
func (c *Client) Events() <-chan []event.Event { return c.events }

// IsLost reports whether the events have ended because the connection broke.
func (c *Client) IsLost() bool { return c.lost.Load() }

// Send gives the run a command, and never blocks. A refusal comes as a notice among the events.
func (c *Client) Send(command event.Command) { c.outbox.Post(command) }

func (c *Client) sendInOrder() {
	defer close(c.flushed)
	for range c.outbox.Arrived() {
		commands, closed := c.outbox.Take()
		for _, command := range commands {
			_, _ = call[None](context.Background(), c, "Send", Order{command}) // The events end if the connection has broken.
		}
		if closed {
			return
		}
	}
}

// Do gives the run a command, and returns why that is refused.
func (c *Client) Do(ctx context.Context, command event.Command) error {
	_, err := call[None](ctx, c, "Do", Order{command})
	return err
}

// Obey is Do that returns only once the run's state shows the command.
func (c *Client) Obey(ctx context.Context, command event.Command) error {
	_, err := call[None](ctx, c, "Obey", Order{command})
	return err
}

// Settle returns once the run's state shows all the commands that it has taken.
func (c *Client) Settle(ctx context.Context) error {
	_, err := call[None](ctx, c, "Settle", None{})
	return err
}

// Diff is the unified diff of a checkpoint, a task or the run.
func (c *Client) Diff(ctx context.Context, scope event.Scope) (string, error) {
	return call[string](ctx, c, "Diff", scope)
}

// Preview lists what a rollback to the checkpoint would change.
func (c *Client) Preview(ctx context.Context, checkpoint int) ([]event.FileChange, error) {
	return call[[]event.FileChange](ctx, c, "Preview", checkpoint)
}

// SourceFile reads one file of a task's work.
func (c *Client) SourceFile(ctx context.Context, task, path string) (event.SourceFile, error) {
	return call[event.SourceFile](ctx, c, "SourceFile", event.SourceFile{Task: task, Path: path})
}

// DraftEdit is the amendment that gives a file its new text.
func (c *Client) DraftEdit(ctx context.Context, edited event.SourceFile) (event.Amendment, error) {
	return call[event.Amendment](ctx, c, "DraftEdit", edited)
}

// DraftDrop is the amendment that takes a hunk or a file out of a task's diff.
func (c *Client) DraftDrop(ctx context.Context, drop event.Drop) (event.Amendment, error) {
	return call[event.Amendment](ctx, c, "DraftDrop", drop)
}

// Transcript reads a task's events, or with "" the run's own.
func (c *Client) Transcript(task string) ([]event.Event, error) {
	return call[[]event.Event](context.Background(), c, "Transcript", task)
}

// Progress is the text of PROGRESS.md.
func (c *Client) Progress() (string, error) {
	return call[string](context.Background(), c, "Progress", None{})
}

// Models lists the models that SetModel may name.
func (c *Client) Models(ctx context.Context) ([]event.Model, error) {
	return call[[]event.Model](ctx, c, "Models", None{})
}
