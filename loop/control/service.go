package control

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"ralph/loop/event"
)

// service answers one connection. Its methods have the form that net/rpc asks for.
type service struct {
	// ctx ends when the client has gone.
	ctx  context.Context
	run  Run
	hub  *hub
	feed atomic.Pointer[feed]
}

// Greet tells a client that it is admitted.
func (*service) Greet(None, *None) error { return nil }

func (s *service) Subscribe(wanted Subscription, snapshot *Snapshot) error {
	subscribed := s.hub.subscribe(wanted)
	s.feed.Store(subscribed)
	context.AfterFunc(s.ctx, func() { s.hub.unsubscribe(subscribed) })
	*snapshot = subscribed.snapshot
	snapshot.PlanFile = s.run.PlanFile()
	return nil
}

func (s *service) Next(_ None, batch *Batch) error {
	subscribed := s.feed.Load()
	if subscribed == nil {
		return errors.New("there is no subscription")
	}
	*batch = s.hub.next(subscribed)
	return nil
}

func (s *service) Send(order Order, _ *None) error {
	s.run.Send(order.Command)
	return nil
}

func (s *service) Do(order Order, _ *None) error { return s.run.Do(order.Command) }

func (s *service) Obey(order Order, _ *None) error { return s.run.Obey(s.ctx, order.Command) }

func (s *service) Settle(None, *None) error {
	s.run.Settle(s.ctx)
	return nil
}

func (s *service) Diff(scope event.Scope, diff *string) (err error) {
	defer reportPanic(&err)
	*diff, err = s.run.Diff(s.ctx, scope)
	return err
}

func (s *service) Preview(checkpoint int, changes *[]event.FileChange) (err error) {
	defer reportPanic(&err)
	*changes, err = s.run.Preview(s.ctx, checkpoint)
	return err
}

func (s *service) SourceFile(wanted event.SourceFile, file *event.SourceFile) (err error) {
	defer reportPanic(&err)
	*file, err = s.run.SourceFile(s.ctx, wanted.Task, wanted.Path)
	return err
}

func (s *service) DraftEdit(edited event.SourceFile, amendment *event.Amendment) (err error) {
	defer reportPanic(&err)
	*amendment, err = s.run.DraftEdit(s.ctx, edited)
	return err
}

func (s *service) DraftDrop(drop event.Drop, amendment *event.Amendment) (err error) {
	defer reportPanic(&err)
	*amendment, err = s.run.DraftDrop(s.ctx, drop)
	return err
}

func (s *service) Transcript(task string, events *[]event.Event) (err error) {
	defer reportPanic(&err)
	*events, err = s.run.Transcript(task)
	return err
}

func (s *service) Progress(_ None, text *string) (err error) {
	defer reportPanic(&err)
	*text, err = s.run.Progress()
	return err
}

func (s *service) Models(_ None, models *[]event.Model) (err error) {
	defer reportPanic(&err)
	*models, err = s.run.Models(s.ctx)
	return err
}

// reportPanic keeps a fault in what one terminal has asked to see from ending the run.
func reportPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a fault in Ralph itself: %v\n%s", cause, debug.Stack())
	}
}

// refusal answers a connection that is not admitted. It has no method that could reach the run.
type refusal struct{ reason error }

func (r *refusal) Greet(None, *None) error { return r.reason }
